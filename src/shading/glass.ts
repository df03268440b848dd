// Glass among the passes: what it lets through of the background and of lamps, and what its backdrops hold.
import {
  abs,
  add,
  and,
  cross,
  div,
  dot,
  type Float,
  greater,
  type Mask,
  max,
  min,
  mul,
  negate,
  normalize,
  project,
  sub,
  type Vec2,
  type Vec3,
  type Vec4,
  where,
} from '../language/index.ts';
import type { Geometry } from './geometry.ts';
import { BLACK, type Lobe, WHITE } from './lobes/lobe.ts';
import { type FrameFields, type FrameShader, isGlass, type Shader } from './shader.ts';

/** Surfaces count as one within this share of their depth, which is twice the precision of a 16-bit float. */
const SAME_DEPTH = 2e-3;
/** Where there is no glass, the depth that is read is a trace of the neighbours', less than this share of any real one. */
const LEAST_SHARE = 1e-3;
/** The steepest slope, as a tangent, that a surface is believed to keep across a pixel. */
const STEEPEST = 8;

/** From 0 to 1, top down. */
export function onPicture({ viewProjection }: FrameFields, position: Vec3): Vec2 {
  const [x, y, , w] = project(viewProjection, position);
  return add(mul([x, negate(y)], div(0.5, max(w, 1e-9))), 0.5);
}

/**
 * The premultiplied sample that lets a share of the background through. Alpha passes what all channels have in common,
 * and the rest is painted: for a transparent picture, as if it lay on white.
 */
export function passingBackground({ pass, frame }: FrameShader, share: Vec3): Vec4 {
  const common = min(...share);
  return [...mul(sub(share, common), pass.transparent ? WHITE : frame.background), sub(1, common)];
}

/** The way that a shadow map looks at a point, or its opposite: where the planes of its column and its row meet. */
export function lineOfSight({ viewProjection: matrix }: FrameFields, position: Vec3): Vec3 {
  const [x, y, , w] = project(matrix, position);
  const row = (index: number): Vec3 => [matrix[index], matrix[index + 4], matrix[index + 8]];
  return normalize(cross(sub(row(0), mul(row(3), div(x, w))), sub(row(1), mul(row(3), div(y, w)))));
}

/** The share of a perforated surface that its pass draws. */
export function drawnShare(shader: Shader, geometry: Geometry, glass: Lobe | undefined): Float {
  if (!shader.features.perforated) return 1;
  if (shader.pass.glass === 'casting') {
    // Solid glass sends on in a straight line only the light that meets it squarely.
    const straight = shader.features.layers.includes('volume') ? abs(geometry.cosEye) : 1;
    return sub(1, mul(dot(glass?.albedo() ?? BLACK, shader.frame.shadowChannel), straight));
  }
  return where(isInBackdrop(shader, geometry), 1, 0);
}

/** Depth peeling (Everitt 2001): a backdrop holds neither the nearest glass nor what stands in front of that. */
function isInBackdrop({ frame, fetch, features }: Shader, { position, faceNormal, toEye }: Geometry): Mask {
  const at = onPicture(frame, position);
  const [left, top, right, bottom] = frame.backdropWindow;
  const isNearGlass = greater(min(...sub(at, [left, top]), ...sub([right, bottom], at)), 0);
  const [, , nearest] = fetch.image('nearestGlass', at, 0);
  const depth = negate(dot(position, frame.back));
  const pixel = mul(project(frame.viewProjection, position)[3], div(mul(frame.spread[1], 2), frame.size[1]));
  const slope = div(1, max(abs(dot(faceNormal, toEye)), 1 / STEEPEST));
  const slack = add(mul(depth, SAME_DEPTH), mul(pixel, slope));
  if (!isGlass(features)) return and(isNearGlass, greater(add(depth, slack), nearest));
  return and(greater(nearest, mul(depth, LEAST_SHARE)), greater(sub(depth, slack), nearest));
}
