// Writes what the CPU backend needs built: the structs for AssemblyScript, the compiled fixed stages, and the worker's script.

import { mkdirSync, readdirSync, statSync, writeFileSync } from 'node:fs';
import { buildSync } from 'esbuild';
import { compileAssemblyScript } from './assemblyscript.mjs';

const FOLDER = 'src/cpu/generated';
const SOURCE_FOLDERS = ['cpu', 'cpu/assembly', 'rays', 'rays/assembly', 'frame', 'shading', 'shading/paths', 'scene'];
const INPUT_FOLDERS = [...SOURCE_FOLDERS.map((folder) => `src/${folder}`), 'scripts'];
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

/** A record of words, seen as a struct. */
function wordsAsStruct({ kinds, at, words }) {
  const struct = asStruct({ sizes: kinds, at, floats: words });
  for (const name in kinds) if (kinds[name] === 'int') struct.fields[name] = 'i32';
  return struct;
}

/** Writes a folder's own numbers and structs, and some further ones, for its AssemblyScript. */
async function writeStructs(folder, further) {
  const declarations = Object.entries({ ...(await importSource(`${folder}/structs.ts`)), ...further }).map(
    ([name, value]) => (typeof value === 'number' ? `export const ${name}: i32 = ${value};` : structClass(name, value)),
  );
  mkdirSync(`${folder}/assembly/generated`, { recursive: true });
  writeFileSync(`${folder}/assembly/generated/structs.ts`, `${declarations.join('\n')}\n`);
}

async function generateRasteriser() {
  const { FRAME, INSTANCE, LIGHT } = await importSource('src/shading/layouts.ts');
  await writeStructs('src/cpu', {
    FrameRecord: asStruct(FRAME),
    InstanceRecord: asStruct(INSTANCE),
    LightRecord: asStruct(LIGHT),
  });
  await compileStages('src/cpu', 'STAGES_WASM');
}

async function generateRays() {
  const { RAY, PATH, SHADOW_RAY, SAMPLE, FILM, RAY_INSTANCE, SOURCES } =
    await importSource('src/shading/paths/records.ts');
  const records = {
    Ray: RAY,
    Path: PATH,
    ShadowRay: SHADOW_RAY,
    Sample: SAMPLE,
    Film: FILM,
    RayInstance: RAY_INSTANCE,
  };
  const structs = Object.entries(records).map(([name, record]) => [name, wordsAsStruct(record)]);
  await writeStructs('src/rays', { ...Object.fromEntries(structs), SOURCE_COUNT: SOURCES.length });
  await compileStages('src/rays', 'RAYS_WASM');
}

async function compileStages(folder, name) {
  const shared = '--importTable --importMemory --noExportMemory --sharedMemory --initialMemory 1 --maximumMemory 65536';
  // The warnings are about 64-bit memory, and about functions that the module does not export.
  const flags = `--enable simd,threads ${shared} --disableWarning 112,201`.split(' ');
  const wasm = await compileAssemblyScript(`${folder}/assembly/index.ts`, flags);
  // A string of numbers compresses well, and `JSON.parse` reads it faster than any loop in a cold process.
  const source = `export const ${name}: Uint8Array<ArrayBuffer> = new Uint8Array(JSON.parse('[${wasm}]'));\n`;
  mkdirSync(`${folder}/generated`, { recursive: true });
  writeFileSync(`${folder}/generated/stages.ts`, source);
}

function isUpToDate() {
  const made = statSync(`${FOLDER}/worker.ts`, { throwIfNoEntry: false })?.mtimeMs ?? 0;
  const sources = INPUT_FOLDERS.flatMap((folder) => readdirSync(folder).map((name) => `${folder}/${name}`));
  return sources.every((path) => path.endsWith('/generated') || statSync(path).mtimeMs < made);
}

export async function generate() {
  if (isUpToDate()) return;
  await generateRasteriser();
  await generateRays();
  const source = bundle('src/cpu/worker.ts', { format: 'iife', globalName: 'catchlightWorker', minify: true });
  writeFileSync(`${FOLDER}/worker.ts`, `export const WORKER_SOURCE: string = ${JSON.stringify(source)};\n`);
}
