import { FRAME, LIGHT } from '../shading/layouts.ts';
import type { Sum } from '../shading/lighting.ts';
import type { FrameShader, LightFields } from '../shading/shader.ts';
import { currentSerial } from '../trace/graph.ts';
import { div, dot, max, sqrt } from '../trace/index.ts';
import { type WgslBody, wgsl, wgslRead } from '../trace/wgsl.ts';
import { LIGHTING } from './bindings.ts';
import { parts, recordIn } from './fetches.ts';
import { DEPTH, RANGE_WORDS, SLABS } from './light-grid.ts';
import type { OnScreen } from './light-loops.ts';

/** Adds the lights whose bits are set in the point's cluster. `first` names the first culled light's index. */
export function sumCluster(
  body: WgslBody,
  { frame }: FrameShader,
  point: OnScreen,
  first: string,
  before: Sum,
  addLight: (light: LightFields, sum: Sum) => Sum,
): Sum {
  const { maskWords, planes } = recordIn('frame', LIGHTING, 0, FRAME.floats);
  const [depth, ...diagonals] = [0, 4, 8].map((at) => dot([...point.position, 1], planes.slice(at, at + 4)));
  const shares = [...div(point.pixel, frame.size), sqrt(max(depth, 0)), ...diagonals];
  body.emitInOrder(before);
  const names = before.map((part) => body.declare(body.value(part)));
  const firstSerial = currentSerial();
  const sum = names.map((name) => wgslRead('float', name));
  // Whole vectors are read, each once.
  const rows = Array.from({ length: LIGHT.floats / 4 }, (_, row) =>
    parts(wgsl('opaque', `lights[light * ${LIGHT.floats / 4} + ${row}]`), 4),
  );
  const after = addLight(
    LIGHT.read((offset) => rows[offset >> 2][offset & 3]),
    sum,
  );
  body.hoist(after, firstSerial);

  for (const [axis, share] of shares.entries()) {
    body.line(`let slab${axis} = min(u32(${body.value(share)} * ${SLABS}), ${SLABS - 1});`);
    body.line(`let mask${axis} = ${RANGE_WORDS} + (slab${axis} + ${axis * SLABS}) * u32(${body.value(maskWords)});`);
  }
  body.line(`var word = lightMasks[slab${DEPTH} * 2];`);
  body.line(`let afterWords = lightMasks[slab${DEPTH} * 2 + 1];`);
  body.repeatWhile('word < afterWords', () => {
    body.line(`var bits = ${shares.map((_, axis) => `lightMasks[mask${axis} + word]`).join(' & ')};`);
    body.repeatWhile('bits != 0', () => {
      body.line(`let light = ${first} + i32(word * 32 + firstTrailingBit(bits));`);
      body.line('bits &= bits - 1;');
      body.emitInOrder(after);
      const results = after.map((part) => body.value(part));
      for (const [i, name] of names.entries()) body.line(`${name} = ${results[i]};`);
    });
    body.line('word++;');
  });
  return sum;
}
