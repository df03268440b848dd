// From light to the picture's pixels: tone-map each sample, average the samples, then `present`.
import {
  add,
  atMost,
  clamp,
  div,
  dot,
  each,
  type Float,
  max,
  min,
  mul,
  polynomial,
  powOfFraction,
  saturate,
  sqrt,
  sub,
  type Vec3,
  type Vec4,
  where,
  xyz,
} from '../language/index.ts';
import type { ToneMapping } from '../scene/index.ts';
import { TONE_CURVES } from './tone-mapping.ts';

/** The largest value of a 16-bit float, which is what the GPU's samples are. */
export const BRIGHTEST = 65_504;

/** The weights of Rec. 709. */
export const LUMINANCE = [0.2126, 0.7152, 0.0722] as const;

export function luminance(color: Vec3): Float {
  return dot(color, LUMINANCE);
}

/** Brings one premultiplied sample into 0 to 1, unless the pass keeps its light as it is. */
export function toneMap({ toneMapping }: PresentFeatures, sample: Vec4): Vec4 {
  const light = clamp(xyz(sample), 0, toneMapping === 'none' ? 1 : BRIGHTEST);
  return [...(toneMapping && toneMapping !== 'none' ? TONE_CURVES[toneMapping](light) : light), sample[3]];
}

export interface PresentFeatures {
  /** Whether the picture is encoded in sRGB. */
  readonly encodes: boolean;
  /** `undefined` keeps the light as it is, however bright. */
  readonly toneMapping: ToneMapping | undefined;
  readonly transparent: boolean;
  /** Whether a transparent picture has pixels that add more light than they cover, as glass and bloom do. */
  readonly addsLight: boolean;
}

/** Equal for features that `present` treats alike. */
export function presentKey({ encodes, toneMapping, transparent, addsLight }: PresentFeatures): string {
  return `${[encodes, !toneMapping, transparent, addsLight]}`;
}

/** A pixel's tone-mapped and averaged samples over the background, encoded, with straight alpha. */
export function present(
  { encodes, toneMapping, transparent, addsLight }: PresentFeatures,
  background: Vec3,
  average: Vec4,
  encode = encodeSrgb,
): Vec4 {
  if (addsLight && toneMapping) return matte(average, encodes ? encode : (part) => part);
  const alpha = average[3];
  const straight = transparent
    ? mul(xyz(average), div(1, max(alpha, 1e-6)))
    : add(xyz(average), mul(background, sub(1, alpha)));
  const color = toneMapping ? min(straight, 1) : straight;
  return [...(encodes ? each(color, (part) => encode(part)) : color), transparent ? min(alpha, 1) : 1];
}

/**
 * The straight colour and alpha that give a pixel's own look on white, and as nearly as can be on black, where encoded
 * values are blended as pages do. It is how a reflection in clear glass is kept.
 */
function matte(average: Vec4, encode: (linear: Float) => Float): Vec4 {
  const [onBlack, onWhite] = [0, sub(1, average[3])].map((behind) =>
    each(saturate(add(xyz(average), behind)), (part) => div(encode(part), encode(1))),
  );
  const alpha = saturate(sub(1, min(...sub(onWhite, onBlack))));
  return [...saturate(div(sub(onWhite, sub(1, alpha)), max(alpha, 1e-6))), alpha];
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
