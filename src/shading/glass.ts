// Glass in the rasteriser. It shows a picture of what lies behind it, which it bends, blurs and tints.
import {
  abs,
  add,
  and,
  cross,
  div,
  dot,
  type Float,
  greater,
  log2,
  type Mask,
  max,
  min,
  mul,
  negate,
  normalize,
  project,
  saturate,
  sqrt,
  square,
  sub,
  type Vec2,
  type Vec3,
  type Vec4,
  when,
  where,
} from '../language/index.ts';
import { tent } from './filters/tent.ts';
import type { Geometry } from './geometry.ts';
import { BLACK, type Lobe, WHITE } from './lobes/lobe.ts';
import { type FrameFields, type FrameShader, isGlass, type MaterialFields, type Shader } from './shader.ts';

/** The width of the blur, as a share of the picture's height, for each unit of alpha. The backdrop's distance is not known. */
export const BLUR_PER_ALPHA = 0.2;
/** In pixels. A narrower blur is left out. */
const SHARPEST_BLUR = 0.25;
/** Half of n_F - n_C over n - 1, for each unit of dispersion, which is 20 over the Abbe number. */
const HALF_SPREAD = 0.025;
/** Surfaces count as one within this share of their depth, which is twice the precision of a 16-bit float. */
const SAME_DEPTH = 2e-3;
/** Where there is no glass, the depth that is read is a trace of the neighbours', less than this share of any real one. */
const LEAST_SHARE = 1e-3;
/** The steepest slope, as a tangent, that a surface is believed to keep across a pixel. */
const STEEPEST = 8;
/** An index of refraction that is as good as infinite. */
const DENSEST = 1000;

/** What comes through a point's glass towards the eye. */
export interface Transmitted {
  /** Before exposure. */
  readonly light: Vec3;
  /** The share of the background colour, which is added after tone mapping. */
  readonly background: Vec3;
}

/** The roughness that shows in what is seen through glass. With an index of 1, facets bend nothing. */
export function frosting({ roughness, ior }: MaterialFields): Float {
  return mul(roughness, saturate(mul(sub(refractiveIndex(ior), 1), 2)));
}

/** glTF lets 0 stand for an infinite index. */
function refractiveIndex(ior: Float): Float {
  return where(greater(ior, 0), ior, DENSEST);
}

/** From 0 to 1, top down. */
export function onPicture({ viewProjection }: FrameFields, position: Vec3): Vec2 {
  const [x, y, , w] = project(viewProjection, position);
  return add(mul([x, negate(y)], div(0.5, max(w, 1e-9))), 0.5);
}

/** Snell's law, for a ray from the eye that enters a denser medium. */
function refracted({ normal, toEye, cosEye }: Geometry, ior: Float): Vec3 {
  const ratio = div(1, max(ior, 1));
  const cosInside = sqrt(max(sub(1, mul(square(ratio), sub(1, square(cosEye)))), 0));
  return sub(mul(normal, sub(mul(ratio, cosEye), cosInside)), mul(toEye, ratio));
}

/** The backdrop where a ray leaves the glass, which it is taken to do after the material's thickness. */
function backdropBehind({ frame, fetch }: Shader, geometry: Geometry, parameters: MaterialFields, ior: Float): Vec4 {
  const exit = add(geometry.position, mul(refracted(geometry, ior), mul(parameters.thickness, frame.scale)));
  const at = onPicture(frame, exit);
  const pixels = mul(square(frosting(parameters)), mul(frame.size[1], BLUR_PER_ALPHA));
  const level = log2(max(pixels, 1));
  const reach = div([1, 1], frame.size);
  return when(greater(pixels, SHARPEST_BLUR), fetch.image('backdrop', at, 0), () =>
    tent((tap) => fetch.image('backdrop', tap, level), at, mul(reach, mul(pixels, 0.5))),
  );
}

export function transmitted(shader: Shader, geometry: Geometry, parameters: MaterialFields, glass: Lobe): Transmitted {
  if (shader.pass.glass !== 'shown' && shader.pass.glass !== 'peeled')
    return { light: BLACK, background: glass.albedo() };
  const ior = refractiveIndex(parameters.ior);
  const spread = mul(sub(ior, 1), parameters.dispersion, HALF_SPREAD);
  const green = backdropBehind(shader, geometry, parameters, ior);
  const [red, blue] = [-1, 1].map((side) =>
    spread === 0 ? green : backdropBehind(shader, geometry, parameters, add(ior, mul(spread, side))),
  );
  const share = glass.albedo();
  return {
    light: mul(share, [red[0], green[1], blue[2]], div(1, shader.frame.exposure)),
    background: mul(share, sub(1, [red[3], green[3], blue[3]])),
  };
}

/**
 * The premultiplied sample that lets a share of the background through. Alpha passes what all channels have in common,
 * and the rest is painted: for a transparent picture, as if it lay on white.
 */
export function passingBackground({ pass, frame }: FrameShader, share: Vec3): Vec4 {
  const common = min(...share);
  return [...mul(sub(share, common), pass.transparent ? WHITE : frame.background), sub(1, common)];
}

/** The way that a shadow map looks, or its opposite. */
export function axisOfView({ viewProjection: matrix }: FrameFields): Vec3 {
  return normalize(cross([matrix[0], matrix[4], matrix[8]], [matrix[1], matrix[5], matrix[9]]));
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
