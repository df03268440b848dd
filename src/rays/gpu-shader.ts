// The GPU's one compute shader. An invocation follows the paths of one pixel, and each stage is a function that it
// calls.
import { type Binding, storage, visibleTo } from '../gpu/bindings.ts';
import { STAGE } from '../gpu/usage.ts';
import type { Int } from '../language/index.ts';
import { WgslBody, wgsl } from '../language/wgsl.ts';
import type { TraceFeatures } from '../shading/paths/context.ts';
import { FILM, PATH, RAY, SAMPLE, SHADOW_RAY, SOURCES, TRACE } from '../shading/paths/records.ts';
import { ROW_WORDS, type WordMemory, WordRecord } from '../shading/paths/words.ts';
import { fieldIn, ofInstance, ofRay, TRAVERSAL } from './gpu-traversal.ts';
import { contextFor, ESCAPE, PATH_WORDS, START, type Stage, UNIFORM_WORDS } from './stages.ts';
import { MOST_VEILS, TILE_PIXELS } from './structs.ts';

/** What a dispatch does. The first pixel of each of its tiles follows. */
export const DISPATCH = new WordRecord({
  width: 'int',
  height: 'int',
  filmWidth: 'int',
  firstSample: 'int',
  samples: 'int',
});

/** The memory is bound twice, as words and as rows. */
export const BINDINGS: readonly Binding[] = [
  visibleTo(STAGE.compute, `<uniform> uniforms: array<vec4i, ${UNIFORM_WORDS / ROW_WORDS}>`, { buffer: {} }),
  storage('words', 'i32', STAGE.compute),
  storage('rows', 'vec4i', STAGE.compute),
  storage('work', 'i32', STAGE.compute),
  visibleTo(STAGE.compute, '<storage, read_write> film: array<vec4f>', { buffer: { type: 'storage' } }),
];

const wordIn = (array: string, word: number): string => `${array}[${word >> 2}].${'xyzw'[word & 3]}`;

const MEMORY: WordMemory = {
  word: (address) => wgsl('int', 'words[u32($0) >> 2]', ['int', address]),
  row: (address, offset) =>
    Array.from({ length: ROW_WORDS }, (_, i) =>
      wgsl('int', `words[(u32($0) >> 2) + ${offset / 4 + i}]`, ['int', address]),
    ),
};

function stageFunction(name: string, stage: Stage, features: TraceFeatures): string {
  const array = stage.words === PATH_WORDS ? 'path' : 'ray';
  const context = contextFor(features, MEMORY, (word) => wgsl('int', wordIn('uniforms', word)));
  const words = Array.from({ length: stage.words }, (_, word): Int => wgsl('int', wordIn(array, word)));
  const changes = [...stage.run(context, words).entries()].filter(
    (change): change is [number, Int] => change[1] !== undefined,
  );
  const body = new WgslBody();
  body.emitInOrder(changes.map(([, value]) => value));
  for (const [word, value] of changes) body.line(`${wordIn(array, word)} = ${body.value(value, 'int')};`);
  return `fn ${name}() {\n${body.text()}\n}`;
}

const rowsOf = (words: number): number[] => Array.from({ length: words / ROW_WORDS }, (_, row) => row);
const ofDispatch = (name: keyof typeof DISPATCH.kinds): string => `work[${DISPATCH.at[name]}]`;
const ofPath = (name: keyof typeof PATH.kinds): string => fieldIn((row) => `path[${row}]`, PATH, name);

/** A stage's number is its place in the list, from 1. */
export function traceShader(stages: readonly Stage[], features: TraceFeatures, sourceBits: number): string {
  const calls = (words: number): string =>
    stages.map((stage, i) => (stage.words === words ? `case ${i + 1} { stage${i + 1}(); }` : '')).join(' ');
  const firstSampleRow = PATH.at.scattered / ROW_WORDS;
  const shadowRows = SHADOW_RAY.words / ROW_WORDS;
  const planeAt = (plane: number): string => `pixel + ${plane} * ${ofDispatch('filmWidth')} * ${ofDispatch('height')}`;
  return /* wgsl */ `
var<private> path: array<vec4i, ${PATH_WORDS / ROW_WORDS}>;
var<private> ray: array<vec4i, ${shadowRows}>;
${TRAVERSAL}
${stageFunction('start', START, features)}
${stageFunction('escape', ESCAPE, features)}
${stages.map((stage, i) => stageFunction(`stage${i + 1}`, stage, features)).join('\n')}

fn castShadow(root: i32) {
  var stage = select(0, ${ofInstance(ofRay('instance'), 'glow')}, ${ofRay('instance')} != 0);
  for (var veils = 0; veils < ${MOST_VEILS}; veils++) {
    switch stage { ${calls(SHADOW_RAY.words)} default {} }
    if ${ofRay('kind')} == 0 || intersect(root) { return; }
    if ${ofRay('instance')} == 0 {
      let light = bitcast<vec4f>(ray[${SHADOW_RAY.at.scattered / ROW_WORDS}]);
      path[${firstSampleRow}] = bitcast<vec4i>(bitcast<vec4f>(path[${firstSampleRow}]) + light);
      return;
    }
    stage = ${ofInstance(ofRay('instance'), 'veil')};
  }
}

fn followPath(root: i32) {
  start();
  while ${ofPath('kind')} != 0 {
    ${rowsOf(RAY.words)
      .map((row) => `ray[${row}] = path[${row}];`)
      .join(' ')}
    intersect(root);
    ${rowsOf(RAY.words)
      .map((row) => `path[${row}] = ray[${row}];`)
      .join(' ')}
    if ${ofRay('instance')} == 0 {
      escape();
      return;
    }
    switch ${ofInstance(ofRay('instance'), 'scatter')} { ${calls(PATH_WORDS)} default { return; } }
    for (var sources = ${sourceBits}; sources != 0; sources &= sources - 1) {
      switch firstTrailingBit(sources) {
        ${SOURCES.map(
          (_, i) =>
            `case ${i} { ${rowsOf(SHADOW_RAY.words)
              .map((row) => `ray[${row}] = path[${PATH.words / ROW_WORDS + i * shadowRows + row}];`)
              .join(' ')} }`,
        ).join('\n')}
        default {}
      }
      if ${ofRay('kind')} != 0 { castShadow(root); }
    }
  }
}

fn addToFilm(texel: i32, value: vec4f) {
  film[texel] = select(film[texel] + value, value, ${ofDispatch('firstSample')} == 0);
}

@compute @workgroup_size(${TILE_PIXELS}, ${TILE_PIXELS})
fn main(@builtin(workgroup_id) tile: vec3u, @builtin(local_invocation_id) within: vec3u) {
  let packed = work[${DISPATCH.words} + tile.x] + i32(within.x | (within.y << 16));
  let place = vec2i(packed & 0xffff, packed >> 16);
  if any(place >= vec2i(${ofDispatch('width')}, ${ofDispatch('height')})) { return; }
  var sums: array<vec4f, ${SAMPLE.words / ROW_WORDS}>;
  for (var sample = 0; sample < ${ofDispatch('samples')}; sample++) {
    ${ofPath('pixel')} = packed;
    ${ofPath('sample')} = ${ofDispatch('firstSample')} + sample;
    followPath(${wordIn('uniforms', TRACE.at.root)});
    ${rowsOf(SAMPLE.words)
      .map((row) => `sums[${row}] += bitcast<vec4f>(path[${firstSampleRow + row}]);`)
      .join(' ')}
  }
  let perSample = 1 / f32(${ofDispatch('samples')});
  let direct = sums[${FILM.at.direct / ROW_WORDS}].rgb;
  ${wordIn('sums', FILM.at.directSquares)} = dot(direct, direct) * perSample;
  let pixel = place.y * ${ofDispatch('filmWidth')} + place.x;
  ${rowsOf(SAMPLE.words)
    .map((row) => `addToFilm(${planeAt(row)}, sums[${row}]);`)
    .join('\n')}
  let light = sums[${FILM.at.scattered / ROW_WORDS}].rgb;
  addToFilm(${planeAt(FILM.at.squares / ROW_WORDS)}, vec4f(light * light * perSample, 1));
}`;
}
