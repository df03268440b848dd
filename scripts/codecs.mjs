// Builds dist/codecs: each of glTF's decoders as one module with its WebAssembly inside. Such a module asks nothing of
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

export function buildCodecs() {
  return build({
    entryPoints: ['basis', 'draco', 'meshopt'].map((name) => `src/formats/gltf/codecs/${name}.ts`),
    outdir: 'dist/codecs',
    bundle: true,
    minify: true,
    format: 'esm',
    target: 'es2023',
    loader: { '.wasm': 'binary' },
    // With these hidden, Emscripten's loaders do not go looking for files.
    define: Object.fromEntries(NODE_GLOBALS.map((name) => [name, 'undefined'])),
    plugins: [exportBasis],
    legalComments: 'inline',
    logLevel: 'error',
  });
}
