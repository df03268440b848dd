// Builds dist/codecs: each borrowed codec as one module, with any WebAssembly inside. Such a module asks nothing of
// its surroundings, so it runs unchanged in Node, under a bundler and from another origin.
import { readFile } from 'node:fs/promises';
import { build } from 'esbuild';

const NODE_GLOBALS = ['process', 'globalThis.process', 'require', '__dirname', '__filename'];

/** The Basis transcoder is a classic script, in a package whose files count as modules. */
const exportBasis = {
  name: 'export-basis',
  setup: (bundler) =>
    bundler.onLoad({ filter: /basis_transcoder\.js$/ }, async ({ path }) => ({
      contents: `let module, exports, define;\n${await readFile(path, 'utf8')}\nexport default BASIS;`,
    })),
};

/** All that the EXR loader's `parse` needs of three.js. The real base class would bring textures and downloading. */
const THREE_FOR_EXR = `
  import { fromHalfFloat, toHalfFloat } from 'three/src/extras/DataUtils.js';
  export * from 'three/src/constants.js';
  export const DataUtils = { fromHalfFloat, toHalfFloat };
  export class DataTextureLoader {}`;

const littleOfThree = {
  name: 'little-of-three',
  setup(bundler) {
    bundler.onResolve({ filter: /^three$/ }, ({ path }) => ({ path, namespace: 'little' }));
    bundler.onLoad({ filter: /^/, namespace: 'little' }, () => ({ contents: THREE_FOR_EXR, resolveDir: '.' }));
  },
};

/** On damaged Huffman codes the EXR loader returns a false that nothing reads, and then never ends. */
const stopExrOnDamage = {
  name: 'stop-exr-on-damage',
  setup: (bundler) =>
    bundler.onLoad({ filter: /EXRLoader\.js$/ }, async ({ path }) => ({
      contents: (await readFile(path, 'utf8')).replaceAll('return false;', "throw new Error('damaged');"),
    })),
};

export function buildCodecs() {
  return build({
    entryPoints: ['basis', 'draco', 'exr', 'meshopt', 'mikktspace'].map((name) => `src/formats/codecs/${name}.ts`),
    outdir: 'dist/codecs',
    bundle: true,
    minify: true,
    format: 'esm',
    target: 'es2023',
    // The package's `exports` do not list its WebAssembly.
    alias: { 'mikktspace.wasm': './node_modules/mikktspace/dist/module/mikktspace_module_bg.wasm' },
    loader: { '.wasm': 'binary' },
    // With these hidden, Emscripten's loaders do not go looking for files.
    define: Object.fromEntries(NODE_GLOBALS.map((name) => [name, 'undefined'])),
    plugins: [exportBasis, littleOfThree, stopExrOnDamage],
    legalComments: 'inline',
    logLevel: 'error',
  });
}
