// Writes what the CPU backend needs built: the structs for AssemblyScript, the compiled fixed stages, and the worker's script.

import { mkdirSync, readdirSync, statSync, writeFileSync } from 'node:fs';
import { buildSync } from 'esbuild';
import { compileAssemblyScript } from './assemblyscript.mjs';

const FOLDER = 'src/cpu/generated';
const STRUCTS_FOLDER = 'src/cpu/assembly/generated';
const INPUT_FOLDERS = ['src/cpu', 'src/cpu/assembly', 'src/frame', 'src/shading', 'src/scene', 'scripts'];
const PRIMITIVES = ['f32', 'i32', 'u32', 'usize', 'v128'];

function bundle(entry, options) {
  return buildSync({ entryPoints: [entry], bundle: true, write: false, target: 'es2023', ...options }).outputFiles[0]
    .text;
}

function importSource(entry) {
  return import(`data:text/javascript,${encodeURIComponent(bundle(entry, { format: 'esm' }))}`);
}

function constant(name, value) {
  return `  @inline static readonly ${name}: i32 = ${value};`;
}

function field(name, kind, offset) {
  const self = 'changetype<usize>(this)';
  const lines = [constant(`${name}Offset`, offset)];
  if (typeof kind === 'number') {
    return [...lines, constant(`${name}Bytes`, kind), `  @inline get ${name}(): usize { return ${self} + ${offset}; }`];
  }
  const stored = PRIMITIVES.includes(kind) ? kind : 'usize';
  return [
    ...lines,
    `  @inline get ${name}(): ${kind} { return changetype<${kind}>(load<${stored}>(${self}, ${offset})); }`,
    `  @inline set ${name}(value: ${kind}) { store<${stored}>(${self}, changetype<${stored}>(value), ${offset}); }`,
  ];
}

function structClass(name, { fields, at, bytes }) {
  const members = Object.entries(fields).flatMap(([key, kind]) => field(key, kind, at[key]));
  return [`@unmanaged export class ${name} {`, constant('BYTES', bytes), ...members, '}'].join('\n');
}

/** A layout of floats, seen as a struct. */
function asStruct({ sizes, at, floats }) {
  const mapValues = (object, change) =>
    Object.fromEntries(Object.entries(object).map(([key, value]) => [key, change(value)]));
  return {
    fields: mapValues(sizes, (size) => (size === 1 ? 'f32' : size * 4)),
    at: mapValues(at, (i) => i * 4),
    bytes: floats * 4,
  };
}

async function writeStructs() {
  const { FRAME, INSTANCE, LIGHT } = await importSource('src/shading/layouts.ts');
  const records = { FrameRecord: FRAME, InstanceRecord: INSTANCE, LightRecord: LIGHT };
  const declarations = [
    ...Object.entries(await importSource('src/cpu/structs.ts')).map(([name, value]) =>
      typeof value === 'number' ? `export const ${name}: i32 = ${value};` : structClass(name, value),
    ),
    ...Object.entries(records).map(([name, layout]) => structClass(name, asStruct(layout))),
  ];
  writeFileSync(`${STRUCTS_FOLDER}/structs.ts`, `${declarations.join('\n')}\n`);
}

async function compileStages() {
  const shared = '--importTable --importMemory --noExportMemory --sharedMemory --initialMemory 1 --maximumMemory 65536';
  // The warnings are about 64-bit memory, and about functions that the module does not export.
  const flags = `--enable simd,threads ${shared} --disableWarning 112,201`.split(' ');
  const wasm = await compileAssemblyScript('src/cpu/assembly/index.ts', flags);
  // A string of numbers compresses well, and `JSON.parse` reads it faster than any loop in a cold process.
  const source = `export const STAGES_WASM: Uint8Array<ArrayBuffer> = new Uint8Array(JSON.parse('[${wasm}]'));\n`;
  writeFileSync(`${FOLDER}/stages.ts`, source);
}

function isUpToDate() {
  const made = statSync(`${FOLDER}/worker.ts`, { throwIfNoEntry: false })?.mtimeMs ?? 0;
  const sources = INPUT_FOLDERS.flatMap((folder) => readdirSync(folder).map((name) => `${folder}/${name}`));
  return sources.every((path) => path.endsWith('/generated') || statSync(path).mtimeMs < made);
}

export async function generate() {
  if (isUpToDate()) return;
  for (const folder of [FOLDER, STRUCTS_FOLDER]) mkdirSync(folder, { recursive: true });
  await writeStructs();
  await compileStages();
  const source = bundle('src/cpu/worker.ts', { format: 'iife', globalName: 'catchlightWorker', minify: true });
  writeFileSync(`${FOLDER}/worker.ts`, `export const WORKER_SOURCE: string = ${JSON.stringify(source)};\n`);
}
