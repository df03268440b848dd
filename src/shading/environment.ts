import {
  add,
  div,
  dot,
  type Float,
  mirror,
  mix,
  mul,
  negate,
  smoothstep,
  sqrt,
  square,
  type Vec3,
} from '../trace/index.ts';
import { ggxAlbedo } from './models/ggx.ts';
import type { FrameFields, Shader } from './shader.ts';
import { glow, skyRadiance } from './sky.ts';
import { BLACK, type LitSurface, type Surface } from './surface.ts';
import { toViewSpace } from './vertex.ts';

/** The blur, in radians, that stands for a whole hemisphere weighted by its cosine. */
const MATT_BLUR = 0.9;

/** The studio's soft boxes, along the camera's axes. */
const SOFT_BOXES = [
  { toward: [-0.55, 0.6, 0.58], radius: 0.3, radiance: 3 },
  { toward: [0.9, 0.3, 0.32], radius: 0.25, radiance: 1.6 },
] as const;

/** What a surface returns of the light that comes from all around it. */
export function environmentLight(shader: Shader, surface: LitSurface): Surface['environment'] {
  const { look, features, material, frame } = shader;
  const mirrored = mirror(surface.toEye, surface.normal);
  if (features.model === 'ggx') {
    const blur = mul(square(surface.roughness), MATT_BLUR);
    const albedo = ggxAlbedo(surface.specular, surface.roughness, surface.cosEye);
    if (look.sky === 'none') return { diffuse: BLACK, specular: mul(albedo, studioRadiance(frame, mirrored, blur)) };
    return {
      diffuse: mul(surface.diffuse, skyRadiance(shader, surface.normal, MATT_BLUR)),
      specular: mul(albedo, skyRadiance(shader, mirrored, blur)),
    };
  }

  // cos^s is close to a Gaussian that is 1 / sqrt(s) radians wide.
  const blur = div(0.5, sqrt(add(surface.shininess, 0.5)));
  const strength = mul(surface.specular, material.reflectivity);
  const around = look.sky === 'none' ? studioRadiance(frame, mirrored, blur) : skyRadiance(shader, mirrored, blur);
  return { diffuse: BLACK, specular: mul(strength, around) };
}

/** A grey room with a dark floor, which turns with the camera. It keeps metal from being black where there is no sky. */
function studioRadiance(frame: FrameFields, direction: Vec3, blur: Float): Float {
  const seen = toViewSpace(frame, direction);
  const horizonWidth = add(0.25, blur);
  // The floor is lighter close by, which keeps an outline on what mirrors it.
  const floor = mix(0.09, 0.3, square(direction[1]));
  const room = mix(floor, 0.55, smoothstep(negate(horizonWidth), horizonWidth, direction[1]));
  const boxes = SOFT_BOXES.map(({ toward, radius, radiance }) => mul(glow(dot(seen, toward), radius, blur), radiance));
  return mul(
    boxes.reduce<Float>((sum, box) => add(sum, box), room),
    frame.environmentStrength,
  );
}
