// The light that reaches a point from all around it: that of the sky, or else of a studio.
import { add, dot, type Float, mix, mul, negate, smoothstep, square, sum, type Vec3 } from '../language/index.ts';
import { BLACK, type Lobe } from './lobes/lobe.ts';
import type { FrameFields, MaterialFields, Shader } from './shader.ts';
import { glow, skyRadiance } from './sky.ts';
import { toViewSpace } from './vertex.ts';

export type TermLight = Readonly<Record<Lobe['term'], Vec3>>;

/** The studio's soft boxes, along the camera's axes. */
const SOFT_BOXES = [
  { toward: [-0.55, 0.6, 0.58], radius: 0.3, radiance: 3 },
  { toward: [0.9, 0.3, 0.32], radius: 0.25, radiance: 1.6 },
] as const;

/** What a point's lobes return of that light. The classic models only mirror it, by their `reflectivity`. */
export function environmentLight(shader: Shader, lobes: readonly Lobe[], { reflectivity }: MaterialFields): TermLight {
  const { pass, features, frame } = shader;
  const physical = features.model === 'ggx';
  const returned = (lobe: Lobe): Vec3 => {
    const isLit = lobe.term === 'specular' ? physical || features.mirrorsSky : physical && pass.sky !== 'none';
    if (!isLit) return BLACK;
    const { axis, blur } = lobe.cone();
    const around = pass.sky === 'none' ? studioRadiance(frame, axis, blur) : skyRadiance(shader, axis, blur);
    return mul(physical ? lobe.albedo() : mul(lobe.color, reflectivity), around);
  };
  const ofTerm = (term: Lobe['term']): Vec3 =>
    sum([BLACK, ...lobes.filter((lobe) => lobe.term === term).map(returned)]);
  return { diffuse: ofTerm('diffuse'), specular: ofTerm('specular') };
}

/** A grey room with a dark floor, which turns with the camera. It keeps metal from being black where there is no sky. */
function studioRadiance(frame: FrameFields, direction: Vec3, blur: Float): Float {
  const seen = toViewSpace(frame, direction);
  const horizonWidth = add(0.25, blur);
  // The floor is lighter close by, which keeps an outline on what mirrors it.
  const floor = mix(0.09, 0.3, square(direction[1]));
  const room = mix(floor, 0.55, smoothstep(negate(horizonWidth), horizonWidth, direction[1]));
  const boxes = SOFT_BOXES.map(({ toward, radius, radiance }) => mul(glow(dot(seen, toward), radius, blur), radiance));
  return mul(add(room, ...boxes), frame.environmentStrength);
}
