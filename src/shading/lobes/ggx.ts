import { add, div, each, type Float, max, mix, mul, square, sub, type Vec3 } from '../../language/index.ts';
import { cosHalfAngle } from './directions.ts';
import type { Fresnel } from './fresnel.ts';
import type { GgxEnergy } from './ggx-energy.ts';
import type { Passage } from './layering.ts';
import type { Lobe, Outgoing } from './lobe.ts';
import { cosineToEye, type Facets } from './microfacets.ts';

/** The cosine-weighted mean of (1 - cos)^5. */
const MEAN_SCHLICK_WEIGHT = 1 / 21;

/** Cook and Torrance's D V F (1982), as glTF specifies it: the light that leaves after one facet. */
export function ggxLobe(outgoing: Outgoing, facets: Facets, fresnel: Fresnel, energy: GgxEnergy): Lobe {
  return {
    term: 'specular',
    color: fresnel.headOn,
    highlight: facets.highlight,
    evaluate: (incoming) => mul(fresnel.at(cosHalfAngle(incoming)), facets.evaluate(incoming)),
    sample: facets.sample,
    pdf: facets.pdf,
    albedo: () => energy.albedo(fresnel, cosineToEye(outgoing)),
    cone: () => facets.cone,
  };
}

/** Adds the light that leaves after several facets (Kulla and Conty 2017). It has `color`, and leaves as it was `lost`. */
export function withMultipleScattering(lobe: Lobe, lost: Passage, color: Vec3): Lobe {
  const leaving = mul(color, lost.relative);
  return {
    ...lobe,
    evaluate: (incoming) =>
      add(lobe.evaluate(incoming) as Vec3, mul(leaving, mul(lost.toLight(incoming), max(incoming.cosLight, 0)))),
    albedo: () => add(lobe.albedo(), mul(color, lost.toEye)),
  };
}

/** What two bounces and more leave of a metal's colour: the sum of a geometric series. */
export function colorAfterBounces(headOn: Vec3, meanLost: Float): Vec3 {
  return each(mix(headOn, 1, MEAN_SCHLICK_WEIGHT), (bounce) =>
    div(mul(square(bounce), sub(1, meanLost)), sub(1, mul(bounce, meanLost))),
  );
}
