// The stages of a shadow ray. Traversal alone deals with one that is clear or that meets something opaque.
import {
  add,
  and,
  dot,
  equalInt,
  type Float,
  greater,
  type Mask,
  max,
  mix,
  mul,
  normalize,
  or,
  sub,
  type Vec3,
  where,
  whereInt,
} from '../../language/index.ts';
import { luminance } from '../color.ts';
import type { Geometry } from '../geometry.ts';
import { BLACK, WHITE } from '../lobes/lobe.ts';
import { isGlass, type MaterialFeatures } from '../shader.ts';
import type { PathContext } from './context.ts';
import { limited } from './fireflies.ts';
import { lobesOfMaterial, materialOfPoint, type RayMaterial } from './material.ts';
import { isSolid } from './media.ts';
import type { LightSample } from './next-event.ts';
import { pointOfRay, type RayPoint } from './ray-point.ts';
import { FAR_AWAY, LAMP_RAY, type ShadowRay } from './records.ts';

export type Delivery = Pick<ShadowRay, 'scattered' | 'caught'>;

export function shadowRayFor(
  point: RayPoint,
  { normal, position }: Geometry,
  { direction, far, kind, target }: LightSample,
  delivery: Delivery,
  isWanted: Mask,
): Partial<ShadowRay> {
  const origin = point.leaving(direction, dot(normal, direction));
  // It does not start at the point itself, and must still end at the light.
  const toLight = add(sub(position, origin), mul(direction, far));
  const isNear = and(greater(far, 0), greater(FAR_AWAY, far));
  const aimed = target ? normalize(toLight) : direction;
  return {
    ...(target ?? { instance: 0, triangle: 0, weights: [0, 0] }),
    ...delivery,
    origin,
    direction: aimed,
    near: 0,
    far: where(isNear, dot(toLight, aimed), far),
    distance: 0,
    kind: whereInt(and(isWanted, greater(max(...delivery.scattered, delivery.caught), 0)), kind, 0),
  };
}

function dimmed(ray: ShadowRay, factor: Vec3, bounded = (light: Vec3): Vec3 => light): Partial<ShadowRay> {
  const [scattered, caught] = [bounded(mul(ray.scattered, factor)), mul(ray.caught, luminance(factor))];
  return { scattered, caught, kind: whereInt(greater(max(...scattered, caught), 0), ray.kind, 0) };
}

/** A surface that is seen from one side also glows on that side alone. */
export function glowOf({ point, emission }: RayMaterial): Vec3 {
  return where(or(point.shader.features.doubleSided, point.front), emission, 0);
}

/**
 * Multiplies a ray to an emitter by the radiance of its target. Until then, its `distance` is the most that it may
 * bring.
 */
export function glow(context: PathContext, features: MaterialFeatures, ray: ShadowRay): Partial<ShadowRay> {
  const material = materialOfPoint(pointOfRay(context, features, ray));
  return dimmed(ray, mul(glowOf(material), material.parameters.coverage), (light) => limited(light, ray.distance));
}

/**
 * Takes a ray past a surface that is not opaque. No bounce can find a lamp, so its light goes straight through glass.
 * That of the sky and of emitters is left to the bounces, which bend it into caustics.
 */
export function veil(context: PathContext, features: MaterialFeatures, ray: ShadowRay): Partial<ShadowRay> {
  const material = materialOfPoint(pointOfRay(context, features, ray));
  const passed = isGlass(features) ? where(equalInt(ray.kind, LAMP_RAY), throughGlass(material), 0) : BLACK;
  return { ...dimmed(ray, mix(WHITE, passed, material.parameters.coverage)), near: ray.distance };
}

/** Solid glass has two surfaces on the way, which share its thickness. */
function throughGlass(material: RayMaterial): Vec3 {
  const { parameters, point } = material;
  const thickness: Float = mul(parameters.thickness, isSolid(point.shader.features) ? 0.5 : 1);
  const lobes = lobesOfMaterial({ ...material, parameters: { ...parameters, thickness } });
  return lobes.find((lobe) => lobe.isGlass)?.albedo() ?? BLACK;
}
