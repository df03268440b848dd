// KHR_materials_iridescence: light that bounces inside a thin film interferes with itself (Belcour and Barla 2017).
import {
  add,
  clamp,
  combine,
  cos,
  div,
  each,
  exp,
  type Float,
  less,
  max,
  mix,
  mul,
  saturate,
  smoothstep,
  sqrt,
  square,
  sub,
  type Vec3,
  where,
} from '../../language/index.ts';
import { type Fresnel, reflectanceBetween, schlickWeight } from './fresnel.ts';

export interface Film {
  readonly strength: Float;
  readonly ior: Float;
  /** In nanometres. */
  readonly thickness: Float;
}

/** The Gaussians in wave number that the paper fits to the CIE's X, Y and Z, and a second one for X. Lengths are metres. */
const SENSITIVITIES = [
  { channel: 0, height: 5.4856e-13, center: 1.681e6, variance: 4.3278e9 },
  { channel: 1, height: 4.4201e-13, center: 1.7953e6, variance: 9.3046e9 },
  { channel: 2, height: 5.2481e-13, center: 2.2084e6, variance: 6.6121e9 },
  { channel: 0, height: 9.747e-14, center: 2.2399e6, variance: 4.5282e9 },
];
const SENSITIVITY_OF_WHITE = 1.0685e-7;
const PHASE_PER_NANOMETRE = 2e-9 * Math.PI;
const XYZ_TO_RGB: readonly [Vec3, Vec3, Vec3] = [
  [3.2404542, -0.969266, 0.0556434],
  [-1.5371385, 1.8760108, -0.2040259],
  [-0.4985314, 0.041556, 1.0572252],
];
/** A film thinner than this, in nanometres, fades into the air. */
const THINNEST = 0.03;
/** Nearer to grazing than this cosine, every curve is 1 and tells no F0. */
const MOST_GRAZING = 0.1;

/** The colour of the interference at a path difference in nanometres. `signs` is -1 where a channel's phase is reversed. */
function interference(pathDifference: Float, signs: Vec3): Vec3 {
  const xyz: [Float, Float, Float] = [0, 0, 0];
  for (const { channel, height, center, variance } of SENSITIVITIES) {
    const wave = cos(mul(pathDifference, center * PHASE_PER_NANOMETRE));
    const fading = exp(mul(square(pathDifference), -variance * PHASE_PER_NANOMETRE ** 2));
    const size = (height * Math.sqrt(2 * Math.PI * variance)) / SENSITIVITY_OF_WHITE;
    xyz[channel] = add(xyz[channel], mul(wave, fading, size));
  }
  return combine(XYZ_TO_RGB, mul(xyz, signs));
}

/** Airy's sum, to its second order, for a film over a base of this reflectance head on. */
function filmReflectance(film: Film, base: Vec3): (cosine: Float) => Vec3 {
  const ior = mix(1, film.ior, smoothstep(0, THINNEST, film.thickness));
  const baseIor = each(clamp(base, 0, 0.9999), (part) => div(add(1, sqrt(part)), sub(1, sqrt(part))));
  const outerHeadOn = reflectanceBetween(ior);
  const innerHeadOn = each(baseIor, (part) => reflectanceBetween(part, ior));
  // Light turns its phase by half where it is mirrored by a denser medium.
  const signs = each(baseIor, (part) => where(less(part, ior), 1, -1));
  return (cosine) => {
    const cosInside = sqrt(max(sub(1, div(sub(1, square(cosine)), square(ior))), 0));
    const outer = mix(outerHeadOn, 1, schlickWeight(cosine));
    const inner = mix(innerHeadOn, 1, schlickWeight(cosInside));
    const roundTrip = clamp(mul(inner, outer), 1e-5, 0.9999);
    const fromInside = div(mul(inner, square(sub(1, outer))), sub(1, roundTrip));
    const pathDifference = mul(2, ior, film.thickness, cosInside);
    const first = mul(each(roundTrip, sqrt), interference(pathDifference, signs));
    const second = mul(roundTrip, interference(mul(pathDifference, 2), [1, 1, 1]));
    return saturate(add(fromInside, outer, mul(sub(fromInside, sub(1, outer)), add(first, second), 2)));
  };
}

/** `cosEye` is where the Schlick curve that stands for the film agrees with it. */
export function withFilm(base: Fresnel, film: Film, cosEye: Float): Fresnel {
  const reflectance = filmReflectance(film, base.headOn);
  const cosine = max(cosEye, MOST_GRAZING);
  const weight = schlickWeight(cosine);
  const headOn = saturate(div(sub(reflectance(cosine), weight), sub(1, weight)));
  return {
    at: (cosHalf) => mix(base.at(cosHalf), reflectance(cosHalf), film.strength),
    headOn: mix(base.headOn, headOn, film.strength),
    grazing: mix(base.grazing, 1, film.strength),
  };
}
