// The room that a rig's lamps stand in, where there is no sky: a pale floor, a dome, and reflectors that turn with the rig.
import {
  abs,
  add,
  dot,
  type Float,
  min,
  mix,
  mul,
  negate,
  saturate,
  smoothstep,
  sum,
  type Vec3,
} from '../language/index.ts';
import { glow } from './daylight.ts';
import type { FrameFields } from './shader.ts';
import { toViewSpace } from './vertex.ts';

/** Along the studio's own axes. */
const PANELS = [
  { toward: [-0.62, 0.45, 0.64], radius: 0.42, radiance: 1 },
  { toward: [0.93, 0.26, 0.26], radius: 0.3, radiance: 0.9 },
] as const;

/** In radians: how far from the horizon the floor and the wall have their own colours. */
const COVE = 0.12;
/** A Gaussian spreads a patch as a cosine lobe does when it is this much narrower than the lobe's cone. */
const GAUSSIAN_BLUR = 0.78;

/** In a unit direction, averaged over about `blur` radians around it. */
export function studioRadiance(frame: FrameFields, direction: Vec3, blur: Float): Vec3 {
  const seen = toViewSpace({ right: frame.studioRight, up: frame.studioUp, back: frame.studioBack }, direction);
  const height = direction[1];
  const cove = add(COVE, blur);
  // Blur evens out how far from the horizon one looks.
  const steepness = mix(abs(height), 0.6, min(blur, 1));
  const end = mix(frame.skyGround, frame.skyZenith, smoothstep(negate(cove), cove, height));
  const room = mix(frame.skyHorizon, end, saturate(mul(steepness, 1.4)));
  const panels = PANELS.map(({ toward, radius, radiance }) =>
    mul(glow(dot(seen, toward), radius, mul(blur, GAUSSIAN_BLUR)), radiance),
  );
  return mul(add(room, mul(sum(panels), frame.studioPanels)), frame.environmentStrength);
}
