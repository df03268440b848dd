// The loops over lights, which this backend owns. What a light adds comes from the shading functions.
import {
  addIndex,
  addInt,
  andBits,
  clamp,
  div,
  dot,
  equalInt,
  floor,
  type Index,
  type Int,
  inAnyLane,
  lessInt,
  loop,
  loopWhile,
  max,
  mul,
  mulInt,
  not,
  sqrt,
  toIndex,
  toInt,
  type Vec2,
  type Vec3,
} from '../language/index.ts';
import type { Fields } from '../language/layout.ts';
import { wgsl } from '../language/wgsl.ts';
import { FRAME, LIGHT } from '../shading/layouts.ts';
import type { Sum } from '../shading/lighting.ts';
import type { FrameShader, LightFields, LightKind } from '../shading/shader.ts';
import { GRID_PLANES, LIGHTING } from './bindings.ts';
import { floatIn, recordIn } from './fetches.ts';
import { DEPTH, RANGE_WORDS, SLABS, WORD_BITS } from './light-grid.ts';

type AddLight = (light: LightFields, kind: LightKind, sum: Sum) => Sum;
type Lighting = Fields<typeof LIGHTING>;

/** A point that is on the screen, and so in a cluster. */
export interface OnScreen {
  readonly pixel: Vec2;
  readonly position: Vec3;
}

/** Adds all lights to a sum. Without a point on the screen, the culled ones are all tried too. */
export function sumLights(shader: FrameShader, start: Sum, addLight: AddLight, point?: OnScreen): Sum {
  const lighting = LIGHTING.read((offset) => floatIn('frame', FRAME.floats + offset));
  return shader.pass.lights.reduce((before: Sum, kind, group) => {
    const [first, count] = lighting.groups.slice(group * 2).map(toIndex);
    const lightAt = (index: Index): LightFields => recordIn('lights', LIGHT, addIndex(first, index));
    if (!kind.culled || !point) return loop(count, before, (index, sum) => addLight(lightAt(index), kind, sum));
    const slabs = slabsOf(shader, lighting, point);
    return sumCluster(lighting, slabs, before, (index, sum) =>
      addLight(lightAt(index), { ...kind, nearby: true }, sum),
    );
  }, start);
}

/** The slab that the point is in, along each of the light grid's axes. */
function slabsOf({ frame }: FrameShader, { planes }: Lighting, { pixel, position }: OnScreen): Int[] {
  const [depth, ...diagonals] = Array.from({ length: GRID_PLANES }, (_, i) =>
    dot([...position, 1], planes.slice(i * 4, i * 4 + 4)),
  );
  const shares = [...div(pixel, frame.size), sqrt(max(depth, 0)), ...diagonals];
  return shares.map((share) => toInt(floor(clamp(mul(share, SLABS), 0, SLABS - 1))));
}

const maskWord = (index: Int): Int => wgsl('int', 'lightMasks[$0]', ['int', index]);

/** Adds the lights whose bits are set in the masks of all the slabs. */
function sumCluster(
  { maskWords }: Lighting,
  slabs: readonly Int[],
  before: Sum,
  addOne: (index: Index, sum: Sum) => Sum,
): Sum {
  const words = toInt(maskWords);
  const masks = slabs.map((slab, axis) => addInt(mulInt(addInt(slab, axis * SLABS), words), RANGE_WORDS));
  const [firstWord, afterWords] = [0, 1].map((i) => maskWord(addInt(mulInt(slabs[DEPTH], 2), i)));
  const sumWord = (word: Int, start: Sum): Sum => {
    const [, ...after] = loopWhile(
      [masks.map((mask) => maskWord(addInt(mask, word))).reduce(andBits), ...start],
      ([bits]) => inAnyLane(not(equalInt(bits, 0))),
      ([bits, ...sum]) => {
        const index = wgsl('index', `$0 * ${WORD_BITS} + firstTrailingBit($1)`, ['int', word], ['int', bits]);
        return [andBits(bits, addInt(bits, -1)), ...addOne(index, sum)];
      },
    );
    return after;
  };
  const [, ...total] = loopWhile(
    [firstWord, ...before],
    ([word]) => inAnyLane(lessInt(word, afterWords)),
    ([word, ...sum]) => [addInt(word, 1), ...sumWord(word, sum)],
  );
  return total;
}
