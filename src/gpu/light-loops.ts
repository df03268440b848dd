// The loops over lights, which this backend owns. What a light adds comes from the shading functions.

import type { Frame } from '../frame/frame.ts';
import { FRAME, LIGHT } from '../shading/layouts.ts';
import type { Sum } from '../shading/lighting.ts';
import type { FrameShader, LightFields, LightKind } from '../shading/shader.ts';
import { addIndex, type Index, loop, toIndex, type Vec2, type Vec3 } from '../trace/index.ts';
import type { WgslBody } from '../trace/wgsl.ts';
import { LIGHTING, MOST_UNROLLED } from './bindings.ts';
import { recordIn } from './fetches.ts';
import type { LightGrid } from './light-grid.ts';
import { moreGpu } from './optional.ts';

export type AddOne = (light: LightFields, sum: Sum) => Sum;
type AddLight = (light: LightFields, kind: LightKind, sum: Sum) => Sum;

/** A group's kind, and what this backend specialises its loop by. */
export interface LoopKind extends LightKind {
  /** Set where the loop is written out. */
  readonly unrolled?: { readonly first: number; readonly count: number };
  /** The fields that the culled lights have in common, which saves reading them for each. */
  readonly shared?: LightGrid['shared'];
}

/** The frame, with `LoopKind`s in its look. A shadow's code is too long to write out more than once. */
export function withLoopKinds(frame: Frame, shared: LightGrid['shared']): Frame {
  const lights = frame.lights.groups.map(({ kind, first, count }): LoopKind => {
    const few = first + count <= MOST_UNROLLED && (count === 1 || !kind.shadowed);
    return few ? { ...kind, unrolled: { first, count } } : { ...kind, shared: kind.culled ? shared : [] };
  });
  return { ...frame, look: { ...frame.look, lights }, lookKey: frame.lookKey + JSON.stringify(lights) };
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
    const { unrolled, shared = [] } = kind as LoopKind;
    if (unrolled) {
      const light = (i: Index): LightFields =>
        recordIn('frame', LIGHT, addIndex(unrolled.first, i), FRAME.floats + LIGHTING.at.firstLights);
      return loop(unrolled.count, before, (i, sum) => addLight(light(i), kind, sum));
    }
    const first = toIndex(groups[group * 2]);
    if (kind.culled && point) {
      const addNearby: AddOne = (light, sum) => addLight(light, { ...kind, nearby: true }, sum);
      return moreGpu.code.sumCluster(body, shader, point, { first, shared }, before, addNearby);
    }
    return loop(toIndex(groups[group * 2 + 1]), before, (i, sum) =>
      addLight(recordIn('lights', LIGHT, addIndex(first, i)), kind, sum),
    );
  }, start);
}
