// A material at the end of a ray: the rasteriser's maps, parameters and lobes.
import {
  add,
  atLeast,
  dot,
  type Float,
  max,
  mul,
  normalize,
  sqrt,
  sub,
  type Vec3,
  where,
  xyz,
} from '../../language/index.ts';
import { type Geometry, geometryAt } from '../geometry.ts';
import { highlightCone } from '../lobes/cosine-power.ts';
import { fresnelSchlick } from '../lobes/fresnel.ts';
import { ggxLobe } from '../lobes/ggx.ts';
import { ggxEnergy } from '../lobes/ggx-energy.ts';
import { type Lobe, weighted } from '../lobes/lobe.ts';
import { isotropicFacets, widenedAlpha } from '../lobes/microfacets.ts';
import { refractingBoundary } from '../lobes/refraction.ts';
import { sampleMaps } from '../maps.ts';
import { lobesOf } from '../models/index.ts';
import { tiltByMaps } from '../normal-maps.ts';
import { type Parameters, parametersAt } from '../parameters.ts';
import type { RayPoint } from './ray-point.ts';

/** A normal that a map or interpolation has turned from the eye is turned back to this cosine. */
const LEAST_COSINE = 0.02;

export interface RayMaterial {
  readonly point: RayPoint;
  readonly geometry: Geometry;
  readonly parameters: Parameters;
  readonly emission: Vec3;
}

/** `variance` is added to the alpha^2 of its lobes. */
export function materialOfPoint(point: RayPoint, variance: Float = 0): RayMaterial {
  const { shader } = point;
  const { model, physical, mixesMap } = shader.features;
  const maps = sampleMaps(shader, point);
  const parameters = parametersAt(shader, maps, point);
  const geometry = facingEye(geometryAt(true, point, tiltByMaps(shader, parameters, maps, point)), variance);
  const glow = physical?.emission(geometry, parameters) ?? parameters.emissive;
  const own = model === 'unlit' ? add(glow, parameters.diffuse) : glow;
  const { mapMix } = parameters;
  const emission = mixesMap && maps.map ? add(mul(own, mapMix), mul(xyz(maps.map.texel), sub(1, mapMix))) : own;
  return { point, geometry, parameters, emission };
}

function facingEye(geometry: Geometry, variance: Float): Geometry {
  const { toEye, coat } = geometry;
  const turned = (normal: Vec3): Vec3 => {
    const cosine = dot(normal, toEye);
    const bent = normalize(add(normal, mul(toEye, sub(LEAST_COSINE, cosine))));
    return where(atLeast(cosine, LEAST_COSINE), normal, bent);
  };
  const normal = turned(geometry.normal);
  return {
    ...geometry,
    normal,
    cosEye: dot(normal, toEye),
    normalVariance: variance,
    coat: coat && { normal: turned(coat.normal), variance },
  };
}

/** `ratio` is given for solid glass, and is that of the indices of refraction beyond and before its surface. */
export function lobesOfMaterial({ point: { shader }, geometry, parameters }: RayMaterial, ratio?: Float): Lobe[] {
  const { model, mixesMap } = shader.features;
  if (model === 'unlit') return [];
  if (ratio !== undefined) {
    const alpha = widenedAlpha(parameters.roughness, geometry.normalVariance ?? 0);
    const clearShare = mul(parameters.transmission, sub(1, parameters.metallic));
    const boundary = refractingBoundary(geometry, ratio, alpha, clearShare);
    // The way through the glass is measured, and absorbs in place of the material's thickness.
    return lobesOf(shader, { ...geometry, boundary }, { ...parameters, ior: ratio, thickness: 0 });
  }
  const lobes = lobesOf(shader, geometry, parameters);
  return mixesMap ? lobes.map((lobe) => weighted(lobe, () => parameters.mapMix, parameters.mapMix)) : lobes;
}

/** What a classic model mirrors of its surroundings by its `reflectivity`, as sharply as its highlight. */
export function mirrorLobes({ point, geometry, parameters }: RayMaterial): Lobe[] {
  const { model, mirrorsSky } = point.shader.features;
  if (!mirrorsSky || model === 'ggx' || model === 'unlit') return [];
  const color = mul(parameters.specular, parameters.reflectivity);
  const roughness = sqrt(highlightCone(geometry, parameters.shininess).alpha);
  const facets = isotropicFacets(geometry, roughness, geometry.normalVariance);

  return [ggxLobe(geometry, facets, fresnelSchlick(color, max(...color)), ggxEnergy(facets.roughness))];
}
