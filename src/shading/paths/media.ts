// The solid glass that a path is in. It keeps the innermost three, so that ice may float in water in a glass.
import {
  add,
  and,
  div,
  each,
  equal,
  equalInt,
  type Float,
  floatOf,
  floor,
  greater,
  type Int,
  less,
  type Mask,
  max,
  min,
  mul,
  not,
  or,
  sub,
  type Vec3,
  when,
  where,
  whereInt,
} from '../../language/index.ts';
import { MATERIAL } from '../layouts.ts';
import { WHITE } from '../lobes/lobe.ts';
import { throughVolume } from '../models/physical.ts';
import type { MaterialFeatures, MaterialFields } from '../shader.ts';
import { dispersedIndex, refractiveIndex } from '../transmission.ts';
import type { PathContext } from './context.ts';
import type { Path } from './records.ts';
import { wordsAt } from './words.ts';

type Media = Pick<Path, 'medium' | 'outerMedium' | 'outermostMedium'>;

/** Between equal media no facet could be told from a pair of directions, so their ratio is kept this far from 1. */
const LEAST_BENDING = 1.002;

export function isSolid({ layers }: MaterialFeatures): boolean {
  return layers.includes('transmission') && layers.includes('volume');
}

function materialAt({ memory }: PathContext, address: Int): MaterialFields {
  const words = wordsAt(memory, address, MATERIAL.floats);
  return MATERIAL.read((offset) => floatOf(words[offset]));
}

/** What the glass that a path is in lets through of its ray, from `near` to the hit. */
export function throughMedium(context: PathContext, { medium, near, distance }: Path): Vec3 {
  if (!context.hasMedia) return WHITE;
  return when(not(equalInt(medium, 0)), WHITE, () =>
    throughVolume({ ...materialAt(context, medium), thickness: div(sub(distance, near), context.frame.scale) }),
  );
}

/** The media once a path has gone into a material, or else out of it. */
export function mediaBeyond({ medium, outerMedium, outermostMedium }: Media, material: Int, enters: Mask): Media {
  const leavesFirst = equalInt(medium, material);
  const leavesSecond = or(leavesFirst, equalInt(outerMedium, material));
  const leavesAny = or(leavesSecond, equalInt(outermostMedium, material));
  return {
    medium: whereInt(enters, material, whereInt(leavesFirst, outerMedium, medium)),
    outerMedium: whereInt(enters, medium, whereInt(leavesSecond, outermostMedium, outerMedium)),
    outermostMedium: whereInt(enters, outerMedium, whereInt(leavesAny, 0, outermostMedium)),
  };
}

/** The index of refraction beyond a surface over that before it. `channel` is 1 to 3, or 0 for white light. */
export function indexRatio(context: PathContext, path: Path, material: Int, enters: Mask, channel: Float): Float {
  const side = where(greater(channel, 0), sub(channel, 2), 0);
  const indexOf = (medium: Int): Float => {
    const { ior, dispersion } = materialAt(context, medium);
    return where(equalInt(medium, 0), 1, dispersedIndex(refractiveIndex(ior), dispersion, side));
  };
  // A path may leave what it never entered, as when the camera is inside.
  const before = whereInt(and(not(enters), equalInt(path.medium, 0)), material, path.medium);
  const ratio = div(indexOf(mediaBeyond(path, material, enters).medium), indexOf(before));
  return where(less(ratio, 1), min(ratio, 1 / LEAST_BENDING), max(ratio, LEAST_BENDING));
}

/** At the first glass that disperses, a path keeps one of its three channels, and that thrice as strong. */
export function disperse({ channel }: Path, dispersion: Float, chance: Float): { channel: Float; tint: Vec3 } {
  const splits = and(equal(channel, 0), greater(dispersion, 0));
  const chosen = add(floor(mul(chance, 3)), 1);
  return {
    channel: where(splits, chosen, channel),
    tint: each([1, 2, 3], (own) => where(splits, where(equal(chosen, own), 3, 0), 1)),
  };
}
