// A sum of lobes, which is sampled as a mixture: one is chosen by its albedo, and all of them weigh the direction.
import {
  add,
  atLeast,
  clamp,
  div,
  type Float,
  max,
  min,
  mul,
  sub,
  sum,
  TINY,
  type Vec2,
  type Vec3,
  where,
} from '../../language/index.ts';
import { BLACK, incomingFrom, type Lobe, type Outgoing, reflected } from '../lobes/lobe.ts';

/** The greatest float below 1. */
export const ALMOST_ONE = 1 - 2 ** -24;
/**
 * A classic model's lobes may be other than their albedos say, so the diffuse one, which covers every direction, has at
 * least this weight.
 */
const LEAST_CLASSIC_SHARE = 0.02;

export interface Scattering {
  /** The BSDF times the cosine. */
  readonly value: Vec3;
  /** The part of that which specular lobes give. */
  readonly specular: Vec3;
  readonly pdf: Float;
  readonly cosLight: Float;
}

export interface Bsdf {
  readonly albedo: Vec3;
  /** The mean alpha of its lobes: near 0 for mirrors and glass, and 1 for matt surfaces. */
  readonly alpha: Float;
  /** A direction, and the alpha of the lobe that gave it. */
  sample(random: Vec2): { direction: Vec3; alpha: Float };
  toward(direction: Vec3): Scattering;
}

/** Where the lobes do not `conserve` energy by themselves, no direction may return more than it takes. */
export function mixtureOf(outgoing: Outgoing, lobes: readonly Lobe[], conserve: boolean): Bsdf {
  const albedos = lobes.map((lobe) => lobe.albedo());
  const weights = albedos.map((albedo, i) =>
    max(...albedo, conserve || lobes[i].term === 'specular' ? 0 : LEAST_CLASSIC_SHARE),
  );
  const chances = mul(weights, div(1, add(sum(weights), TINY)));
  const alphas = lobes.map((lobe) => lobe.cone().alpha);
  return {
    albedo: min(sum(albedos), 1),
    alpha: sum(mul(chances, alphas)),
    sample([first, second]) {
      const starts = chances.map((_, i) => sum([0, ...chances.slice(0, i)]));
      const ofChosen = <T extends Float | Vec3>(values: readonly T[]): T =>
        values.reduce((before, value, i) => where(atLeast(first, starts[i]), value as Vec3, before as Vec3) as T);
      // The number that chose the lobe is stretched and used again, which keeps the points evenly spread.
      const reused = clamp(div(sub(first, ofChosen(starts)), add(ofChosen(chances), TINY)), 0, ALMOST_ONE);
      return { direction: ofChosen(lobes.map((lobe) => lobe.sample([reused, second]))), alpha: ofChosen(alphas) };
    },
    toward(direction) {
      const incoming = incomingFrom(outgoing, direction);
      const values = lobes.map((lobe) => mul(reflected(lobe, incoming), 1 / Math.PI));
      const pdf = sum(lobes.map((lobe, i) => mul(lobe.pdf(incoming), chances[i])));
      const specular = sum([BLACK, ...values.filter((_, i) => lobes[i].term === 'specular')]);
      const value = conserve ? sum(values) : where(atLeast(incoming.cosLight, 0), clamp(sum(values), 0, pdf), 0);
      return { value, specular, pdf, cosLight: incoming.cosLight };
    },
  };
}

/** Veach's power heuristic: the weight of a sample that had one density, where another way had the other. */
export function powerHeuristic(own: Float, other: Float): Float {
  const ratio = min(div(other, add(own, TINY)), 1e15);
  return div(1, add(mul(ratio, ratio), 1));
}
