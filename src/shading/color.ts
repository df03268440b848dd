// From light to the picture's pixels: tone-map each sample, average the samples, then `present`.
import {
  add,
  atMost,
  clamp,
  div,
  dot,
  each,
  type Float,
  greater,
  less,
  max,
  min,
  mix,
  mul,
  polynomial,
  powOfFraction,
  sqrt,
  square,
  sub,
  type Vec3,
  type Vec4,
  when,
  where,
  xyz,
} from '../language/index.ts';
import type { PassFeatures } from './shader.ts';

/** Khronos PBR Neutral's constants: the reflection that it takes off, where it starts to compress, and how it pales. */
const FRESNEL = 0.04;
const KNEE = 0.8 - FRESNEL;
const DESATURATION = 0.15;

/** The largest value of a 16-bit float, which is what the GPU's samples are. */
export const BRIGHTEST = 65_504;

/** Rec. 709. */
export function luminance(color: Vec3): Float {
  return dot(color, [0.2126, 0.7152, 0.0722]);
}

/** Brings one premultiplied sample into 0 to 1, unless the pass keeps its light as it is. */
export function toneMap({ toneMapping }: PassFeatures, sample: Vec4): Vec4 {
  const light = clamp(xyz(sample), 0, toneMapping === 'none' ? 1 : BRIGHTEST);
  return [...(toneMapping === 'neutral' ? neutral(light) : light), sample[3]];
}

/** Leaves base colours as they are up to the knee, and takes highlights smoothly to white. */
function neutral(color: Vec3): Vec3 {
  const darkest = min(min(color[0], color[1]), color[2]);
  const toe = sub(darkest, mul(square(darkest), 1 / (4 * FRESNEL)));
  const shifted = sub(color, where(less(darkest, 2 * FRESNEL), toe, FRESNEL));
  const peak = max(max(shifted[0], shifted[1]), shifted[2]);
  return when(greater(peak, KNEE), shifted, () => {
    const newPeak = sub(1, div((1 - KNEE) ** 2, add(peak, 1 - 2 * KNEE)));
    const paleness = sub(1, div(1, add(mul(sub(peak, newPeak), DESATURATION), 1)));
    return mix(mul(shifted, div(newPeak, peak)), newPeak, paleness);
  });
}

export type PresentFeatures = Pick<PassFeatures, 'encodes' | 'toneMapping' | 'transparent'>;

/** A pixel's tone-mapped and averaged samples over the background, encoded, with straight alpha. */
export function present(
  { encodes, toneMapping, transparent }: PresentFeatures,
  background: Vec3,
  average: Vec4,
  encode = encodeSrgb,
): Vec4 {
  const alpha = average[3];
  const straight = transparent
    ? mul(xyz(average), div(1, max(alpha, 1e-6)))
    : add(xyz(average), mul(background, sub(1, alpha)));
  const color = toneMapping ? min(straight, 1) : straight;
  return [...(encodes ? each(color, (part) => encode(part)) : color), transparent ? min(alpha, 1) : 1];
}

export function decodeSrgb(encoded: Float): Float {
  return where(
    atMost(encoded, 0.04045),
    mul(encoded, 1 / 12.92),
    powOfFraction(mul(add(encoded, 0.055), 1 / 1.055), 2.4),
  );
}

/** The piecewise sRGB curve on 0 to 1. */
export function encodeSrgbExactly(linear: Float): Float {
  return where(atMost(linear, 0.0031308), mul(linear, 12.92), sub(mul(powOfFraction(linear, 1 / 2.4), 1.055), 0.055));
}

/** The same for every pixel of every frame. Its power is a polynomial in the root, within a fifth of an 8-bit step. */
export function encodeSrgb(linear: Float): Float {
  const curved = polynomial(sqrt(linear), [-0.0370047143, 1.44789973, -0.94486168, 0.842791418, -0.309571695]);
  // The straight part is the lower of the two, from where they meet down.
  return min(mul(linear, 12.92), max(curved, 0.04045));
}
