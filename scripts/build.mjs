// Builds dist/. `node scripts/build.mjs node cli` runs only the named steps.

import { execFileSync } from 'node:child_process';
import { readFileSync, rmSync } from 'node:fs';
import { build } from 'esbuild';
import { buildCommand } from './build-command.mjs';
import { buildSite, buildViewer } from './build-viewer.mjs';
import { buildCodecs } from './codecs.mjs';
import { bytesAsBase64Plugin } from './embedded-bytes.mjs';
import { generate } from './generate.mjs';
import { buildKernels } from './kernels.mjs';
import { writeLicenses } from './licenses.mjs';
import { writeSceneSchema } from './scene-schema.mjs';

const { dependencies, peerDependencies } = JSON.parse(readFileSync('package.json', 'utf8'));
const external = [...Object.keys({ ...dependencies, ...peerDependencies }), '#codecs/*'];
const shared = { bundle: true, format: 'esm', splitting: true, target: 'es2023', logLevel: 'warning' };

// A user's bundler takes a shared chunk whole. As entry points, these get chunks of their own, so that a page with a
// box and a node does not also get the other shapes, animation or the CPU's image passes.
const keptApart = {
  'parts/flat': 'src/scene/shapes/flat.ts',
  'parts/node': 'src/scene/node.ts',
  'parts/gpu': 'src/gpu/backend.ts',
  'parts/frame': 'src/frame/builder.ts',
  'parts/raycast': 'src/probe/raycast.ts',
  'parts/animation': 'src/scene/keyframes.ts',
};

function bundle(outdir, options) {
  rmSync(outdir, { recursive: true, force: true });
  return build({ ...shared, outdir, ...options });
}

const steps = {
  node: () =>
    bundle('dist/node', {
      entryPoints: { index: 'src/node/index.ts', 'batch-worker': 'src/node/batch/worker.ts' },
      platform: 'node',
      plugins: [bytesAsBase64Plugin],
      external,
    }),
  cli: () => buildCommand('dist/cli', external),
  browser: () =>
    bundle('dist/browser', {
      entryPoints: { index: 'src/browser/index.ts', ...keptApart },
      platform: 'browser',
    }),
  viewer: () => buildViewer(),
  schema: () => writeSceneSchema('dist/scene.schema.json'),
  licenses: () => writeLicenses('dist/LICENSES.md'),
  types: () => execFileSync(process.execPath, ['node_modules/typescript/bin/tsc', '--noCheck'], { stdio: 'inherit' }),
  site: () => buildSite('site'),
};

await buildCodecs();
await generate();
await buildKernels();
const asked = process.argv.slice(2);
for (const name of asked.length > 0 ? asked : Object.keys(steps)) await steps[name]();
