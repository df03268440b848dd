// What glass shows in the rasteriser: a picture of what lies behind it, which it bends, blurs and tints.
import {
  add,
  div,
  type Float,
  greater,
  log2,
  max,
  mul,
  saturate,
  sqrt,
  square,
  sub,
  type Vec3,
  type Vec4,
  when,
  where,
} from '../language/index.ts';
import { tent } from './filters/tent.ts';
import type { Geometry } from './geometry.ts';
import { onPicture } from './glass.ts';
import { BLACK, type Lobe } from './lobes/lobe.ts';
import type { MaterialFields, Shader, Transmitted } from './shader.ts';

/** The width of the blur, as a share of the picture's height, for each unit of alpha. The backdrop's distance is not known. */
export const BLUR_PER_ALPHA = 0.2;
/** In pixels. A narrower blur is left out. */
const SHARPEST_BLUR = 0.25;
/** Half of n_F - n_C over n - 1, for each unit of dispersion, which is 20 over the Abbe number. */
const HALF_SPREAD = 0.025;
/** An index of refraction that is as good as infinite. */
const DENSEST = 1000;

/** The roughness that shows in what is seen through glass. With an index of 1, facets bend nothing. */
export function frosting({ roughness, ior }: MaterialFields): Float {
  return mul(roughness, saturate(mul(sub(refractiveIndex(ior), 1), 2)));
}

/** The index for red where `side` is -1, for green at 0 and for blue at 1. */
export function dispersedIndex(ior: Float, dispersion: Float, side: Float): Float {
  return add(ior, mul(sub(ior, 1), dispersion, HALF_SPREAD, side));
}

/** glTF lets 0 stand for an infinite index. */
export function refractiveIndex(ior: Float): Float {
  return where(greater(ior, 0), ior, DENSEST);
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
  const { dispersion } = parameters;
  const green = backdropBehind(shader, geometry, parameters, ior);
  const [red, blue] = [-1, 1].map((side) =>
    dispersion === 0 ? green : backdropBehind(shader, geometry, parameters, dispersedIndex(ior, dispersion, side)),
  );
  const share = glass.albedo();
  return {
    light: mul(share, [red[0], green[1], blue[2]], div(1, shader.frame.exposure)),
    background: mul(share, sub(1, [red[3], green[3], blue[3]])),
  };
}
