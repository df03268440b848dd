// The loops over lights, which this backend owns. What a light adds comes from the shading functions.

import type { Frame } from '../frame/frame.ts';
import { FRAME, LIGHT } from '../shading/layouts.ts';
import type { Sum } from '../shading/lighting.ts';
import type { FrameShader, LightFields, LightKind } from '../shading/shader.ts';
import { addIndex, type Index, loop, toIndex, type Vec2, type Vec3 } from '../trace/index.ts';
import type { WgslBody } from '../trace/wgsl.ts';
import { LIGHTING, MOST_UNROLLED } from './bindings.ts';
import { recordIn } from './fetches.ts';
import { moreGpu } from './optional.ts';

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
      return moreGpu.code.sumCluster(body, shader, point, body.value(first, 'index'), before, (light, sum) =>
        addLight(light, kind, sum),
      );
    return loop(toIndex(groups[group * 2 + 1]), before, (i, sum) =>
      addLight(recordIn('lights', LIGHT, addIndex(first, i)), kind, sum),
    );
  }, start);
}
