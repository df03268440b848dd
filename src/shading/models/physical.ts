// glTF's material. From the top down: clearcoat, sheen, the specular facets, and what gets past them, which is scattered
// back, scattered through, or passed as by glass. Each layer hands on all that it does not reflect.
import {
  div,
  each,
  type Float,
  greater,
  max,
  min,
  mix,
  mul,
  powOfFraction,
  sub,
  TINY,
  type Vec3,
  where,
} from '../../language/index.ts';
import type { Layer } from '../../scene/material-parameters.ts';
import type { Orientation } from '../geometry.ts';
import { anisotropicFacets } from '../lobes/anisotropy.ts';
import { clearcoat } from '../lobes/clearcoat.ts';
import { type Fresnel, fresnelSchlick, reflectanceBetween } from '../lobes/fresnel.ts';
import { colorAfterBounces, ggxLobe, withMultipleScattering } from '../lobes/ggx.ts';
import { ggxEnergy } from '../lobes/ggx-energy.ts';
import { withFilm } from '../lobes/iridescence.ts';
import { lambertLobe } from '../lobes/lambert.ts';
import { beneath, type Coating, type Passage, passageThrough } from '../lobes/layering.ts';
import { type Lobe, WHITE } from '../lobes/lobe.ts';
import { cosineToEye, type Facets, isotropicFacets } from '../lobes/microfacets.ts';
import { sheen } from '../lobes/sheen.ts';
import { glassLobe, turnedInward } from '../lobes/transmission.ts';
import type { MaterialFields, PhysicalModel } from '../shader.ts';
import { frosting, transmitted } from '../transmission.ts';

/** Light from all around arrives at this cosine on average. */
const MEAN_COSINE = 2 / 3;

/** A point of a physical material. */
interface Site {
  readonly at: Orientation;
  readonly parameters: MaterialFields;
  readonly layers: readonly Layer[];
}

export const PHYSICAL_MODEL: PhysicalModel = { lobes: physicalLobes, emission, transmitted };

function physicalLobes(at: Orientation, parameters: MaterialFields, layers: readonly Layer[]): Lobe[] {
  const site = { at, parameters, layers };
  const coatings = [
    ...(layers.includes('sheen') ? [sheen(at, parameters.sheenColor, parameters.sheenRoughness)] : []),
    ...(layers.includes('clearcoat') ? [clearcoatAt(at, parameters)] : []),
  ];
  return coatings.reduce(
    (below, { lobe, passage }) => [...below.map((under) => beneath(passage, under)), lobe],
    baseLobes(site),
  );
}

function emission(at: Orientation, parameters: MaterialFields): Vec3 {
  return mul(parameters.emissive, at.coat ? clearcoatAt(at, parameters).passage.toEye : 1);
}

function clearcoatAt({ toEye, normal, coat }: Orientation, parameters: MaterialFields): Coating {
  return clearcoat(toEye, coat?.normal ?? normal, parameters.clearcoat, parameters.clearcoatRoughness, coat?.variance);
}

/** Beer and Lambert's law over the thickness. A distance of 0 stands for none. */
export function throughVolume({ attenuationColor, attenuationDistance, thickness }: MaterialFields): Vec3 {
  const distances = where(greater(attenuationDistance, 0), div(thickness, max(attenuationDistance, TINY)), 0);
  return each(attenuationColor, (part) => powOfFraction(min(part, 1), distances));
}

function facetsOf({ at, parameters, layers }: Site, roughness: Float): Facets {
  if (!layers.includes('anisotropy') || !at.tangent) return isotropicFacets(at, roughness, at.normalVariance);
  return anisotropicFacets(at, roughness, at.tangent, parameters.anisotropy, at.normalVariance);
}

function filmed({ at, parameters, layers }: Site, fresnel: Fresnel, cosine: Float): Fresnel {
  const { iridescence: strength, iridescenceIor: ior, iridescenceThickness: thickness } = parameters;
  const outside = layers.includes('iridescence') ? withFilm(fresnel, { strength, ior, thickness }, cosine) : fresnel;
  return at.boundary?.fresnel(outside) ?? outside;
}

/** KHR_materials_ior and KHR_materials_specular. */
export function dielectricFresnel({ ior, specularTint, specularStrength }: MaterialFields): Fresnel {
  return fresnelSchlick(mul(min(mul(specularTint, reflectanceBetween(ior)), 1), specularStrength), specularStrength);
}

/**
 * What the facets do not mirror at once is one pool of light, which costs each lamp one polynomial. The metal's share
 * of it leaves after more bounces, and the dielectric's goes inside.
 */
function baseLobes(site: Site): Lobe[] {
  const { at, parameters } = site;
  const { diffuse, metallic } = parameters;
  const facets = facetsOf(site, parameters.roughness);
  const energy = ggxEnergy(facets.roughness);
  const plain = dielectricFresnel(parameters);
  const blend = fresnelSchlick(mix(plain.headOn, diffuse, metallic), mix(plain.grazing, 1, metallic));
  const fresnel = filmed(site, blend, cosineToEye(at));

  // The inside is dimmed by the strongest channel, so that it does not take the opposite hue.
  const dielectric = filmed(site, plain, MEAN_COSINE);
  const pool = energy.unreflected(mix(max(...dielectric.headOn), 1, metallic), mix(dielectric.grazing, 1, metallic));
  const passage = passageThrough(pool, at);
  const meanLost = energy.unreflected(1, 1).mean;
  const ofMetal = min(div(mul(metallic, meanLost), pool.mean), 1);
  const bounced = mul(colorAfterBounces(diffuse, meanLost), ofMetal);
  const specular = withMultipleScattering(ggxLobe(at, facets, fresnel, energy), passage, bounced);
  return [
    ...innerLobes(site, sub(1, ofMetal), passage, dielectric),
    at.boundary?.mirror(specular, fresnel) ?? specular,
  ];
}

/** The lobes of the dielectric's inside, which gets a share of what passes the facets. */
function innerLobes(site: Site, share: Float, passage: Passage, fresnel: Fresnel): Lobe[] {
  const { at, parameters, layers } = site;
  const { diffuse, transmission, diffuseTransmission, diffuseTransmissionColor } = parameters;
  const scattered = mul(share, sub(1, transmission));
  const absorption = layers.includes('volume') ? throughVolume(parameters) : WHITE;
  const lobes = [beneath(passage, lambertLobe(at, mul(diffuse, mul(scattered, sub(1, diffuseTransmission)))))];
  if (layers.includes('diffuseTransmission')) {
    const color = mul(diffuseTransmissionColor, absorption, mul(scattered, diffuseTransmission));
    lobes.push(beneath(passage, turnedInward(at, lambertLobe(at, color))));
  }
  if (layers.includes('transmission')) {
    const color = mul(diffuse, absorption, mul(share, transmission));
    const thinWall = (): Lobe => glassLobe(at, color, facetsOf(site, frosting(parameters)), fresnel, passage.toEye);
    lobes.push(at.boundary?.lobe(color, fresnel, passage.toEye) ?? thinWall());
  }
  return lobes;
}
