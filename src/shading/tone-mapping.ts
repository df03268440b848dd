// The curves that bring light of any brightness into 0 to 1.
import {
  add,
  combine,
  div,
  each,
  type Float,
  greater,
  less,
  log2,
  max,
  min,
  mix,
  mul,
  polynomial,
  powOfFraction,
  saturate,
  square,
  sub,
  TINY,
  type Vec3,
  when,
  where,
} from '../language/index.ts';
import type { ToneMapping } from '../scene/index.ts';

type Columns = readonly [Vec3, Vec3, Vec3];

/** Khronos PBR Neutral's constants: the reflection that it takes off, where it starts to compress, and how it pales. */
const FRESNEL = 0.04;
const KNEE = 0.8 - FRESNEL;
const DESATURATION = 0.15;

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

/** AgX's inset primaries, to and from Rec. 709. */
const TO_AGX: Columns = [
  [0.842479062, 0.042328242, 0.042375655],
  [0.0784336, 0.878468636, 0.0784336],
  [0.079223745, 0.079166127, 0.879142974],
];
const FROM_AGX: Columns = [
  [1.196879005, -0.052896852, -0.052971636],
  [-0.098020881, 1.15190313, -0.09804345],
  [-0.099029744, -0.098961177, 1.151073673],
];
/** It spans from 10 stops below middle grey to 6.5 above. */
const AGX_STOPS = { darkest: Math.log2(0.18) - 10, range: 16.5 } as const;
/** Wrensch's fit (2023) to its contrast curve, for a display of gamma 2.2. */
const AGX_CURVE = [-0.00232, 0.1191, 0.4298, -6.868, 31.96, -40.14, 15.5];

/** Sobotka's AgX: an S-curve over the stops, in primaries that let bright colours pale without turning their hue. */
function agx(color: Vec3): Vec3 {
  const curved = each(combine(TO_AGX, color), (part) => {
    const stops = sub(log2(max(part, TINY)), AGX_STOPS.darkest);
    return polynomial(saturate(mul(stops, 1 / AGX_STOPS.range)), AGX_CURVE);
  });
  return each(saturate(combine(FROM_AGX, curved)), (part) => powOfFraction(part, 2.2));
}

/** To and from the Academy's AP1 primaries, with its changes of saturation. */
const TO_ACES: Columns = [
  [0.59719, 0.076, 0.0284],
  [0.35458, 0.90834, 0.13383],
  [0.04823, 0.01566, 0.83777],
];
const FROM_ACES: Columns = [
  [1.60475, -0.10208, -0.00327],
  [-0.53108, 1.10813, -0.07276],
  [-0.07367, -0.00605, 1.07602],
];
/** Keeps middle grey about where it is. The curve is made for a cinema, and alone would halve it. */
const ACES_EXPOSURE = 1 / 0.6;

/** Hill's fit (2016) to the reference rendering and sRGB output transforms of ACES 1. */
function aces(color: Vec3): Vec3 {
  const curve = (part: Float): Float =>
    div(polynomial(part, [-0.000090537, 0.0245786, 1]), polynomial(part, [0.238081, 0.432951, 0.983729]));
  return saturate(combine(FROM_ACES, each(combine(TO_ACES, mul(color, ACES_EXPOSURE)), curve)));
}

export const TONE_CURVES: Readonly<Record<Exclude<ToneMapping, 'none'>, (color: Vec3) => Vec3>> = {
  neutral,
  agx,
  aces,
};
