// The light that reaches a point from all around it: that of the sky, or else of a studio.
import { type Float, mul, sum, type Vec3 } from '../language/index.ts';
import type { Geometry } from './geometry.ts';
import { BLACK, type Cone, type Lobe, RADIANS_PER_ALPHA } from './lobes/lobe.ts';
import type { MaterialFields, Shader, Surroundings } from './shader.ts';
import { skyRadiance } from './sky.ts';
import { skyLight } from './sky-light.ts';
import { studioRadiance } from './studio.ts';

export type TermLight = Readonly<Record<Lobe['term'], Vec3>>;

/** Whether the environment lights a material's diffuse lobes. */
function isLitAllAround({ pass: { environmentLights }, features: { model } }: Shader): boolean {
  if (environmentLights === 'nothing' || model === 'unlit') return false;
  return environmentLights === 'all' || model === 'ggx' || model === 'shadow-catcher';
}

/** The mean radiance in a cone, with nothing in the way. The classic models mirror a sky that is simply blurred. */
export function openRadiance(shader: Shader, cone: Cone): Vec3 {
  const { pass, frame, features } = shader;
  const blur = mul(cone.alpha, RADIANS_PER_ALPHA);
  if (pass.sky === 'none') return studioRadiance(frame, cone.axis, blur);
  const isFiltered = isLitAllAround(shader) && (features.model === 'ggx' || cone.alpha === 1);
  return isFiltered ? skyLight(shader, cone) : skyRadiance(shader, cone.axis, blur);
}

/** `baked` is the share that the occlusion map leaves. */
export function surroundingsAt(shader: Shader, geometry: Geometry, baked: Float): Surroundings {
  const open = (cone: Cone): Vec3 => openRadiance(shader, cone);
  const found =
    shader.features.shading === 'vertex' ? undefined : shader.pass.surroundings?.at(shader, geometry, open, baked);
  return found ?? { ambient: baked, arriving: (cone) => mul(open(cone), baked) };
}

/** What a point's lobes return of that light. The classic models mirror it by their `reflectivity`. */
export function environmentLight(
  shader: Shader,
  lobes: readonly Lobe[],
  { reflectivity }: MaterialFields,
  arriving: Surroundings['arriving'],
): TermLight {
  const { model, mirrorsSky } = shader.features;
  const returned = (lobe: Lobe): Vec3 => {
    if (lobe.isGlass) return BLACK;
    if (lobe.term === 'diffuse') return isLitAllAround(shader) ? mul(lobe.albedo(), arriving(lobe.cone())) : BLACK;
    if (model === 'ggx') return mul(lobe.albedo(), arriving(lobe.cone()));
    return mirrorsSky ? mul(lobe.color, reflectivity, arriving(lobe.cone())) : BLACK;
  };
  const ofTerm = (term: Lobe['term']): Vec3 =>
    sum([BLACK, ...lobes.filter((lobe) => lobe.term === term).map(returned)]);
  return { diffuse: ofTerm('diffuse'), specular: ofTerm('specular') };
}
