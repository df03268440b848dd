// How one layer lies over the lobes of another, so that the whole stays reciprocal and gains no light.
import { abs, div, type Float, max, min, mul } from '../../language/index.ts';
import { type Incoming, type Lobe, type Outgoing, weighted } from './lobe.ts';
import { cosineToEye } from './microfacets.ts';

/** Keeps the division by a layer's mean transmittance finite. */
const LEAST_MEAN = 1e-6;

/** The share of the light that a layer does not reflect. */
export interface Transmittance {
  at(cosine: Float): Float;
  /** Over the hemisphere, weighted by the cosine. */
  readonly mean: Float;
}

/** The same at a point, for the way in and the way out. */
export interface Passage {
  readonly toEye: Float;
  /** `toEye` over the mean. */
  readonly relative: Float;
  toLight(incoming: Incoming): Float;
}

/** A layer over the whole material: what it reflects, and what it lets through. */
export interface Coating {
  readonly lobe: Lobe;
  readonly passage: Passage;
}

/** The lobes under one layer share its work for each light. */
export function passageThrough(
  { at, mean }: Transmittance,
  outgoing: Outgoing,
  cosLightOf = ({ cosLight }: Incoming): Float => cosLight,
): Passage {
  const toEye = at(cosineToEye(outgoing));
  let latest: { incoming: Incoming; share: Float } | undefined;
  return {
    toEye,
    relative: div(toEye, max(mean, LEAST_MEAN)),
    toLight(incoming) {
      if (latest?.incoming !== incoming) latest = { incoming, share: at(abs(cosLightOf(incoming))) };
      return latest.share;
    },
  };
}

/**
 * A lobe that gets only what a layer lets through. A diffuse one takes the product of both ways over their mean, which
 * conserves energy exactly (Kelemen and Szirmay-Kalos 2001). For a glossy one both ways are about the same, and it takes
 * the lesser.
 */
export function beneath({ toEye, relative, toLight }: Passage, lobe: Lobe): Lobe {
  const isBroad = lobe.term === 'diffuse';
  return weighted(
    lobe,
    (incoming) => (isBroad ? mul(relative, toLight(incoming)) : min(toEye, toLight(incoming))),
    toEye,
  );
}
