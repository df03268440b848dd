// The procedural sky.
import {
  add,
  addInt,
  and,
  andBits,
  clamp,
  div,
  dot,
  each,
  exp2,
  type Float,
  floor,
  greater,
  type Int,
  less,
  max,
  mix,
  mul,
  mulInt,
  negate,
  saturate,
  shiftRight,
  smoothstep,
  square,
  sub,
  toFloat,
  toInt,
  type Vec2,
  type Vec3,
  when,
} from '../language/index.ts';
import type { Fields } from '../language/layout.ts';
import { luminance } from './color.ts';
import type { DAYLIGHT } from './layouts.ts';

type Daylight = Fields<typeof DAYLIGHT>;

export const SUN_COLOR: Vec3 = [1, 0.9, 0.72];
const SUN_RADIUS = 0.015;
const CLOUD_OCTAVES = 4;

/** A round patch of light that keeps its energy as it is blurred: a spherical Gaussian with a peak of 1. */
export function glow(cosOffCenter: Float, radius: number, blur: Float): Float {
  const variance = add(radius ** 2, square(blur));
  const sharpness = div(1, variance);
  return mul(exp2(mul(sub(cosOffCenter, 1), mul(sharpness, Math.LOG2E))), mul(radius ** 2, sharpness));
}

/** The sky in a unit direction, averaged over about `blur` radians around it. */
export function daylight(frame: Daylight, direction: Vec3, blur: Float): Vec3 {
  const height = direction[1];
  const haze = exp2(div(mul(max(height, 0), -5), add(1, mul(blur, 3))));
  const clear = mix(frame.skyZenith, frame.skyHorizon, haze);
  const towardsSun = dot(direction, frame.skySun);
  // The halo is the sun's light in the haze, so a dark sky has a faint one.
  const halo = mul(glow(towardsSun, 0.22, blur), mul(luminance(frame.skyHorizon), 0.45));
  const sun = add(mul(glow(towardsSun, SUN_RADIUS, blur), 12), halo);
  const above = clouded(frame, direction, blur, add(clear, mul(SUN_COLOR, sun)));
  const crispness = saturate(sub(1, mul(blur, 4)));
  const below = mix(
    frame.skyGround,
    frame.skyHorizon,
    exp2(sub(mul(clamp(height, -1, 0), mul(25, crispness)), add(0.3, mul(blur, 4)))),
  );
  const horizonWidth = add(0.004, mul(blur, 1.3));
  return mix(below, above, smoothstep(negate(horizonWidth), horizonWidth, height));
}

/** A flat layer of cloud overhead, which thins out towards the horizon and with blur. */
function clouded(frame: Daylight, [x, y, z]: Vec3, blur: Float, clear: Vec3): Vec3 {
  const sharpness = sub(1, mul(blur, 4));
  return when(and(greater(y, 0), and(greater(frame.skyClouds, 0), less(0, sharpness))), clear, () => {
    const density = fractalNoise(mul([x, z], div(1.6, add(max(y, 0), 0.12))));
    const excess = sub(density, sub(0.68, mul(frame.skyClouds, 0.45)));
    const cover = mul(mul(smoothstep(0, 0.2, excess), smoothstep(0, 0.2, y)), sharpness);
    const lit = mul(mix(frame.skyHorizon, luminance(frame.skyHorizon), 0.6), 1.3);
    const brightness = mul(lit, sub(1, mul(saturate(excess), 0.9)));
    return mix(clear, brightness, mul(cover, 0.92));
  });
}

/** From 0 to 1. Each octave is turned against the last, so that their grids do not line up. */
function fractalNoise(start: Vec2): Float {
  let sum: Float = 0;
  let [x, y] = start;
  for (let octave = 1; octave <= CLOUD_OCTAVES; octave++) {
    sum = add(sum, mul(valueNoise([x, y]), 0.5 ** octave));
    [x, y] = [add(mul(x, 1.7), mul(y, 1.3)), sub(mul(y, 1.7), mul(x, 1.3))];
  }
  return mul(sum, 1 / (1 - 0.5 ** CLOUD_OCTAVES));
}

function valueNoise(at: Vec2): Float {
  const cell = each(at, floor);
  const [across, down] = each(sub(at, cell), (t) => smoothstep(0, 1, t));
  const rowStride = 7919;
  const corner = addInt(toInt(cell[0]), mulInt(toInt(cell[1]), rowStride));
  const row = (offset: number): Float => mix(hash(addInt(corner, offset)), hash(addInt(corner, offset + 1)), across);
  return mix(row(0), row(rowStride), down);
}

/** A repeatable number from 0 to 1 for each integer. */
export function hash(seed: Int): Float {
  const scattered = mulInt(seed, 0x2c1b3c6d);
  const mixed = mulInt(addInt(scattered, shiftRight(scattered, 15)), addInt(scattered, 0x297a2d39));
  return mul(toFloat(andBits(shiftRight(mixed, 16), 0xffff)), 1 / 0xffff);
}
