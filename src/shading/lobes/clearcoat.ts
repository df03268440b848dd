// KHR_materials_clearcoat: a thin varnish with a normal and a roughness of its own.
import { dot, type Float, mul, type Vec3 } from '../../language/index.ts';
import { fresnelSchlick } from './fresnel.ts';
import { ggxLobe } from './ggx.ts';
import { ggxEnergy } from './ggx-energy.ts';
import { type Coating, passageThrough } from './layering.ts';
import { type Incoming, type Lobe, WHITE } from './lobe.ts';
import { isotropicFacets } from './microfacets.ts';

/** Of an index of refraction of 1.5. */
const REFLECTANCE = 0.04;

export function clearcoat(toEye: Vec3, normal: Vec3, strength: Float, roughness: Float, variance?: Float): Coating {
  const outgoing = { normal, toEye, cosEye: dot(normal, toEye) };
  const cosLightOf = ({ toLight }: Incoming): Float => dot(normal, toLight);
  const onCoat = (incoming: Incoming): Incoming => ({ ...incoming, cosLight: cosLightOf(incoming) });
  const facets = isotropicFacets(outgoing, roughness, variance);
  const energy = ggxEnergy(facets.roughness);
  const coat = ggxLobe(outgoing, facets, fresnelSchlick(mul(WHITE, mul(strength, REFLECTANCE)), strength), energy);
  const lobe: Lobe = {
    ...coat,
    evaluate: (incoming) => coat.evaluate(onCoat(incoming)),
    pdf: (incoming) => coat.pdf(onCoat(incoming)),
  };
  return {
    lobe,
    passage: passageThrough(energy.unreflected(mul(strength, REFLECTANCE), strength), outgoing, cosLightOf),
  };
}
