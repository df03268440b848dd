// The light that reaches a point from all around it: that of the sky, or else of a studio.
import { add, dot, type Float, mix, mul, negate, smoothstep, square, sum, type Vec3 } from '../language/index.ts';
import { glow } from './daylight.ts';
import { BLACK, type Cone, type Lobe, RADIANS_PER_ALPHA, WHITE } from './lobes/lobe.ts';
import type { FrameFields, MaterialFields, Shader } from './shader.ts';
import { skyRadiance } from './sky.ts';
import { skyLight } from './sky-light.ts';
import { toViewSpace } from './vertex.ts';

export type TermLight = Readonly<Record<Lobe['term'], Vec3>>;

const UNLIT_MODELS: readonly unknown[] = ['unlit', 'shadow-catcher'];

/** The studio's soft boxes, along its own axes. */
const SOFT_BOXES = [
  { toward: [-0.55, 0.6, 0.58], radius: 0.3, radiance: 3 },
  { toward: [0.9, 0.3, 0.32], radius: 0.25, radiance: 1.6 },
] as const;

/**
 * What a point's lobes return of that light. The classic models mirror it by their `reflectivity`, and only a sky that
 * says so lights them.
 */
export function environmentLight(shader: Shader, lobes: readonly Lobe[], { reflectivity }: MaterialFields): TermLight {
  const { pass, features } = shader;
  const physical = features.model === 'ggx';
  const takesSky = physical ? pass.sky !== 'none' : pass.skyLightsClassic && !UNLIT_MODELS.includes(features.model);
  const returned = (lobe: Lobe): Vec3 => {
    if (lobe.isGlass) return BLACK;
    if (lobe.term === 'diffuse') return takesSky ? mul(lobe.albedo(), skyLight(shader, lobe.cone())) : BLACK;
    if (physical) return mul(lobe.albedo(), takesSky ? skyLight(shader, lobe.cone()) : mirrored(shader, lobe.cone()));
    return features.mirrorsSky ? mul(lobe.color, reflectivity, mirrored(shader, lobe.cone())) : BLACK;
  };
  const ofTerm = (term: Lobe['term']): Vec3 =>
    sum([BLACK, ...lobes.filter((lobe) => lobe.term === term).map(returned)]);
  return { diffuse: ofTerm('diffuse'), specular: ofTerm('specular') };
}

/** The surroundings, blurred over a cone. */
function mirrored(shader: Shader, { axis, alpha }: Cone): Vec3 {
  const blur = mul(alpha, RADIANS_PER_ALPHA);
  return shader.pass.sky === 'none'
    ? mul(WHITE, studioRadiance(shader.frame, axis, blur))
    : skyRadiance(shader, axis, blur);
}

/** A grey room with a dark floor, which turns with the rig. It keeps metal from being black where there is no sky. */
function studioRadiance(frame: FrameFields, direction: Vec3, blur: Float): Float {
  const seen = toViewSpace({ right: frame.studioRight, up: frame.studioUp, back: frame.studioBack }, direction);
  const horizonWidth = add(0.25, blur);
  // The floor is lighter close by, which keeps an outline on what mirrors it.
  const floor = mix(0.09, 0.3, square(direction[1]));
  const room = mix(floor, 0.55, smoothstep(negate(horizonWidth), horizonWidth, direction[1]));
  const boxes = SOFT_BOXES.map(({ toward, radius, radiance }) => mul(glow(dot(seen, toward), radius, blur), radiance));
  return mul(add(room, ...boxes), frame.environmentStrength);
}
