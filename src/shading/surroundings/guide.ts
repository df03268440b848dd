// The guide: a small picture of positions and normals, whose texels occlusion is found for.
import {
  abs,
  add,
  div,
  dot,
  type Float,
  greater,
  mix,
  mul,
  negate,
  normalize,
  saturate,
  sub,
  type Vec3,
  type Vec4,
  when,
  xyz,
} from '../../language/index.ts';
import { Layout } from '../../language/layout.ts';
import type { KernelInputs } from '../filters/kernel.ts';
import { unpackNormal } from './texels.ts';

/** The uniforms of the kernels that read it. */
export const GUIDE_VIEW = new Layout({
  right: 3,
  up: 3,
  back: 3,
  /** The width of a texel at a depth of 0, and its growth with depth. */
  texelWidth: 2,
  /** 1 under perspective, and otherwise 0. */
  perspective: 1,
  /** How far a point is lifted off its surface for the depth maps, and the level of a floor that is in none of them. */
  lift: 1,
  floorLevel: 1,
  /** How far the horizon is searched for. */
  reach: 1,
  directions: 1,
  mapSize: 1,
});

export type GuideView = ReturnType<typeof GUIDE_VIEW.read>;

export interface GuidePoint {
  readonly position: Vec3;
  readonly normal: Vec3;
  readonly packedNormal: Float;
  readonly toEye: Vec3;
  readonly depth: Float;
  readonly texelWidth: Float;
  /** 0 on the floor, and 1 off it. */
  readonly offFloor: Float;
}

/** A point counts as on the floor within this share of the lift. */
const ON_FLOOR = 0.05;

/** The depth maps are looked up for one in this many of the guide's texels each way. */
export const COARSE = 2;

/** Runs `body` for every `step`th texel of the guide, which is a kernel's first image. The background gives zeros. */
export function atGuidePoint(
  inputs: KernelInputs,
  step: number,
  body: (point: GuidePoint, view: GuideView) => Vec4,
): Vec4 {
  const view = GUIDE_VIEW.read((offset) => inputs.uniforms[offset]);
  const texel = inputs.images[0].load(mul(inputs.pixel, step));
  return when(greater(texel[3], 0), [0, 0, 0, 0], () => {
    const position = xyz(texel);
    const depth = negate(dot(position, view.back));
    const point: GuidePoint = {
      position,
      normal: unpackNormal(texel[3]),
      packedNormal: texel[3],
      toEye: mix(view.back, normalize(position, -1), view.perspective),
      depth,
      texelWidth: add(view.texelWidth[0], mul(view.texelWidth[1], depth)),
      offFloor: saturate(sub(div(abs(sub(position[1], view.floorLevel)), mul(view.lift, ON_FLOOR)), 1)),
    };
    return body(point, view);
  });
}
