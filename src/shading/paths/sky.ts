// The sky as a light. Only what stands out of its mean is sampled, since a bounce finds the rest as well
// (Karlík et al. 2019). Multiple importance sampling weighs each texel on its own, so no density is ever looked up.
import {
  addInt,
  div,
  each,
  type Float,
  floor,
  type Int,
  max,
  mul,
  mulInt,
  negate,
  shiftLeft,
  sub,
  sum,
  TINY,
  toFloat,
  toInt,
  type Vec2,
  type Vec3,
  xyz,
} from '../../language/index.ts';
import { directionOfTexel, directionToMap } from '../filters/equirectangular.ts';
import { SKY_WRAP } from '../pass-inputs.ts';
import { sampleBilinear } from '../sampler.ts';
import { inSky, SKY_UNIT } from '../sky.ts';
import { unpackSharedExponent } from '../texel-formats.ts';
import { powerHeuristic } from './bsdf.ts';
import type { PathContext } from './context.ts';
import { SKY_SAMPLE, SKY_SAMPLES_ACROSS } from './records.ts';

function sizeOf({ trace }: PathContext): Vec2 {
  return mul([1, 0.5], toFloat(trace.skyWidth));
}

function densityOf({ trace }: PathContext, texel: Vec3): Float {
  return mul(max(sub(sum(texel), trace.skyFloor), 0), trace.skyDensity);
}

function strengthOf({ frame }: PathContext): Float {
  return mul(frame.environmentStrength, SKY_UNIT);
}

/** A direction, its density, and the radiance over that. */
export function sampleSky(context: PathContext, random: Vec2): { direction: Vec3; pdf: Float; light: Vec3 } {
  const { memory, trace, frame } = context;
  const [row, column] = each(mul(random, SKY_SAMPLES_ACROSS), floor).map(toInt);
  const index = addInt(mulInt(row, SKY_SAMPLES_ACROSS), column);
  const { place, texel } = SKY_SAMPLE.read(memory, addInt(trace.skySamples, mulInt(index, SKY_SAMPLE.bytes)));
  const radiance = unpackSharedExponent(texel);
  const pdf = densityOf(context, radiance);
  const turnedBack = { ...frame, skyTurn: [frame.skyTurn[0], negate(frame.skyTurn[1])] as const };
  const direction = inSky(turnedBack, directionOfTexel(place, sizeOf(context)));
  return { direction, pdf, light: mul(radiance, div(strengthOf(context), max(pdf, TINY))) };
}

/** The radiance that a ray with this density may count, where the sky was sampled too. */
export function skyAlong(context: PathContext, direction: Vec3, pdf: Float): Vec3 {
  const { memory, trace, frame, sources } = context;
  const addressOf = ([column, row]: Vec2): Int =>
    addInt(trace.skyTexels, shiftLeft(addInt(mulInt(toInt(row), trace.skyWidth), toInt(column)), 2));
  const load = (texel: Vec2): [...Vec3, Float] => {
    const radiance = unpackSharedExponent(memory.word(addressOf(texel)));
    return [...mul(radiance, sources.includes('sky') ? powerHeuristic(pdf, densityOf(context, radiance)) : 1), 0];
  };
  const at = max(directionToMap(inSky(frame, direction)), 0);
  return mul(xyz(sampleBilinear({ size: sizeOf(context), load }, SKY_WRAP, at)), strengthOf(context));
}
