// The loops over lights, which this backend owns. What a light adds comes from the shading functions.
import type { Frame } from '../frame/frame.ts';
import { FRAME, LIGHT } from '../shading/layouts.ts';
import type { Sum } from '../shading/lighting.ts';
import type { FrameShader, LightFields, LightKind } from '../shading/shader.ts';
import { currentSerial } from '../trace/graph.ts';
import {
  addIndex,
  div,
  dot,
  type Index,
  loop,
  max,
  mul,
  negate,
  sqrt,
  sub,
  toIndex,
  type Vec2,
  type Vec3,
} from '../trace/index.ts';
import { type WgslBody, wgslRead } from '../trace/wgsl.ts';
import { LIGHTING, MOST_UNROLLED } from './bindings.ts';
import { recordIn } from './fetches.ts';
import { GRID_CELLS } from './light-grid.ts';

type AddLight = (light: LightFields, kind: LightKind, sum: Sum) => Sum;

type UnrolledKind = LightKind & { readonly unrolled?: { readonly first: number; readonly count: number } };

/** The frame, with a look that also says which loops are written out. A shadow's code is too long to repeat. */
export function withUnrolledLights(frame: Frame): Frame {
  const lights = frame.lights.groups.map(({ kind, first, count }): UnrolledKind => {
    const few = first + count <= MOST_UNROLLED && (count === 1 || !kind.shadowed);
    return few ? { ...kind, unrolled: { first, count } } : kind;
  });
  return {
    ...frame,
    look: { ...frame.look, lights },
    lookKey: frame.lookKey + lights.map(({ unrolled }) => unrolled && [unrolled.first, unrolled.count].join('+')),
  };
}

/** A point that is on the screen, and so in a cluster. */
export interface OnScreen {
  readonly pixel: Vec2;
  readonly position: Vec3;
}

/** Adds all lights to a sum. Without a point on the screen, the culled ones are all tried too. */
export function sumLights(body: WgslBody, shader: FrameShader, start: Sum, addLight: AddLight, point?: OnScreen): Sum {
  const { groups } = recordIn('frame', LIGHTING, 0, FRAME.floats);
  return shader.look.lights.reduce((before: Sum, kind, group) => {
    const { unrolled } = kind as UnrolledKind;
    if (unrolled) {
      const light = (i: Index): LightFields =>
        recordIn('frame', LIGHT, addIndex(unrolled.first, i), FRAME.floats + LIGHTING.at.firstLights);
      return loop(unrolled.count, before, (i, sum) => addLight(light(i), kind, sum));
    }
    const first = toIndex(groups[group * 2]);
    if (kind.culled && point)
      return sumCluster(body, shader, point, body.value(first, 'index'), before, (light, sum) =>
        addLight(light, kind, sum),
      );
    return loop(toIndex(groups[group * 2 + 1]), before, (i, sum) =>
      addLight(recordIn('lights', LIGHT, addIndex(first, i)), kind, sum),
    );
  }, start);
}

function sumCluster(
  body: WgslBody,
  { frame }: FrameShader,
  point: OnScreen,
  first: string,
  before: Sum,
  addLight: (light: LightFields, sum: Sum) => Sum,
): Sum {
  const { maskWords, gridStart, gridScale } = recordIn('frame', LIGHTING, 0, FRAME.floats);
  const depth = negate(dot(point.position, frame.back));
  const shares = [...div(point.pixel, frame.size), sqrt(max(mul(sub(depth, gridStart), gridScale), 0))];
  body.emitInOrder(before);
  const names = before.map((part) => body.declare(body.value(part)));
  const firstSerial = currentSerial();
  const sum = names.map((name) => wgslRead('float', name));
  const after = addLight(recordIn('lights', LIGHT, wgslRead('index', 'light')), sum);
  body.hoist(after, firstSerial);

  body.line(`let cell = min(vec3u(${body.vector(shares)} * ${GRID_CELLS}), vec3u(${GRID_CELLS - 1}));`);
  body.line(`let masks = ${2 * GRID_CELLS} + (cell + vec3u(0, 1, 2) * ${GRID_CELLS}) * u32(${body.value(maskWords)});`);
  body.line('let afterWords = lightMasks[cell.z * 2 + 1];');
  body.block('for (var word = lightMasks[cell.z * 2]; word < afterWords; word++)', () => {
    body.line('var bits = lightMasks[masks.x + word] & lightMasks[masks.y + word] & lightMasks[masks.z + word];');
    body.block('for (; bits != 0; bits &= bits - 1)', () => {
      body.line(`let light = ${first} + i32(word * 32 + firstTrailingBit(bits));`);
      body.emitInOrder(after);
      const results = after.map((part) => body.value(part));
      for (const [i, name] of names.entries()) body.line(`${name} = ${results[i]};`);
    });
  });
  return sum;
}
