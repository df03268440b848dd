// The lobes that let light through: KHR_materials_transmission and KHR_materials_diffuse_transmission. A thin wall bends
// no light, so each is a reflection that is mirrored to the other side.
import { add, dot, type Float, max, mul, negate, sub, type Vec3 } from '../../language/index.ts';
import { cosHalfAngle } from './directions.ts';
import type { Fresnel } from './fresnel.ts';
import { ggxEnergy } from './ggx-energy.ts';
import { passageThrough } from './layering.ts';
import type { Incoming, Lobe, Outgoing } from './lobe.ts';
import type { Facets } from './microfacets.ts';

/** The lobe's mirror image in the surface. */
export function turnedInward({ normal, cosEye }: Outgoing, lobe: Lobe): Lobe {
  const across = (direction: Vec3, cosine = dot(normal, direction)): Vec3 =>
    sub(direction, mul(normal, mul(cosine, 2)));
  const fromOutside = ({ toLight, cosLight, cosBetween, meanDistribution }: Incoming): Incoming => ({
    meanDistribution,
    toLight: across(toLight, cosLight),
    cosLight: negate(cosLight),
    cosBetween: sub(cosBetween, mul(cosLight, cosEye, 2)),
  });
  const { highlight } = lobe;
  return {
    ...lobe,
    highlight: highlight && {
      ...highlight,
      basis: [highlight.basis[0], highlight.basis[1], mul(normal, -1)],
      toEye: across(highlight.toEye, cosEye),
      side: -1,
    },
    evaluate: (incoming) => lobe.evaluate(fromOutside(incoming)),
    sample: (random) => across(lobe.sample(random)),
    pdf: (incoming) => lobe.pdf(fromOutside(incoming)),
    cone: () => ({ ...lobe.cone(), axis: across(lobe.cone().axis) }),
  };
}

/** Glass passes what its facets do not mirror, which towards the eye is `passed`, and what is lost between them too. */
export function glassLobe(outgoing: Outgoing, color: Vec3, facets: Facets, fresnel: Fresnel, passed: Float): Lobe {
  const lost = passageThrough(ggxEnergy(facets.roughness).unreflected(1, 1), outgoing);
  return turnedInward(outgoing, {
    term: 'specular',
    color,
    isGlass: true,
    highlight: facets.highlight,
    evaluate(incoming) {
      const once = mul(sub(1, max(...fresnel.at(cosHalfAngle(incoming)))), facets.evaluate(incoming));
      return add(once, mul(lost.relative, lost.toLight(incoming), max(incoming.cosLight, 0)));
    },
    sample: facets.sample,
    pdf: facets.pdf,
    albedo: () => mul(color, passed),
    cone: () => facets.cone,
  });
}
