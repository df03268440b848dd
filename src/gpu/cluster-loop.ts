import { FRAME, LIGHT } from '../shading/layouts.ts';
import type { Sum } from '../shading/lighting.ts';
import type { FrameShader, LightFields } from '../shading/shader.ts';
import { currentSerial, frontier, type Traced } from '../trace/graph.ts';
import { div, dot, type Index, max, sqrt } from '../trace/index.ts';
import { type WgslBody, wgsl, wgslRead } from '../trace/wgsl.ts';
import { GRID_PLANES, LIGHTING } from './bindings.ts';
import { recordIn } from './fetches.ts';
import { DEPTH, type LightGrid, RANGE_WORDS, SLABS, WORD_BITS } from './light-grid.ts';
import type { AddOne, OnScreen } from './light-loops.ts';

/** The place of the lowest set bit, as the exponent of a float. Some adapters spell `firstTrailingBit` out at length. */
const LOWEST_BIT = '(((bitcast<i32>(f32(bitcast<i32>(bits & (0 - bits)))) >> 23) & 255) - 127)';

/** Marks a value as another one in each turn of the loop. */
const perLight = <T extends Traced>(value: T): T => Object.assign(value, { varying: true });

/** The light whose record starts at `row`. */
function lightAtRow(shared: LightGrid['shared']): LightFields {
  const own = LIGHT.read((offset) => perLight(wgsl('float', `lights[row + ${offset >> 2}][${offset & 3}]`)));
  const typical = recordIn('frame', LIGHT, 0, FRAME.floats + LIGHTING.at.typicalLight);
  return { ...own, ...Object.fromEntries(shared.map((field) => [field, typical[field]])) };
}

/** Declares `word` and `afterWords`, and gives the expression for the lights of that word that are near the point. */
function findCluster(body: WgslBody, { frame }: FrameShader, point: OnScreen): string {
  const { maskWords, planes } = recordIn('frame', LIGHTING, 0, FRAME.floats);
  const [depth, ...diagonals] = Array.from({ length: GRID_PLANES }, (_, i) =>
    dot([...point.position, 1], planes.slice(i * 4, i * 4 + 4)),
  );
  const shares = [...div(point.pixel, frame.size), sqrt(max(depth, 0)), ...diagonals];
  body.line(`let maskWords = i32(${body.value(maskWords)});`);
  for (const [axis, share] of shares.entries()) {
    body.line(`let slab${axis} = i32(clamp(${body.value(share)} * ${SLABS}, 0, ${SLABS - 1}));`);
    body.line(`let mask${axis} = ${RANGE_WORDS} + (slab${axis} + ${axis * SLABS}) * maskWords;`);
  }
  body.line(`var word = i32(lightMasks[slab${DEPTH} * 2]);`);
  body.line(`let afterWords = i32(lightMasks[slab${DEPTH} * 2 + 1]);`);
  return shares.map((_, axis) => `lightMasks[mask${axis} + word]`).join(' & ');
}

/** Adds the lights whose bits are set in the point's cluster. `first` is the first culled light's index. */
export function sumCluster(
  body: WgslBody,
  shader: FrameShader,
  point: OnScreen,
  { first, shared }: { first: Index; shared: LightGrid['shared'] },
  before: Sum,
  addLight: AddOne,
): Sum {
  body.emitInOrder(before);
  const names = before.map((part) => body.declare(body.value(part)));
  const firstSerial = currentSerial();
  const sum = names.map((name) => perLight(wgslRead('float', name)));
  const after = addLight(lightAtRow(shared), sum);
  const nearby = findCluster(body, shader, point);
  const firstLight = body.value(first, 'index');
  body.pin(frontier(after, ({ serial, varying }) => serial < firstSerial || !varying));

  body.repeatWhile('word < afterWords', () => {
    body.line(`var bits = ${nearby};`);
    body.line(`let wordStart = ${firstLight} + word * ${WORD_BITS};`);
    body.repeatWhile('bits != 0', () => {
      body.line(`let row = (wordStart + ${LOWEST_BIT}) * ${LIGHT.floats / 4};`);
      body.line('bits &= bits - 1;');
      body.emitInOrder(after);
      const results = after.map((part) => body.value(part));
      for (const [i, name] of names.entries()) body.line(`${name} = ${results[i]};`);
    });
    body.line('word++;');
  });
  return sum;
}
