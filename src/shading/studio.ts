// The room that a rig's lamps stand in, where there is no sky: a pale floor, a dome, and soft boxes that turn with the rig.
import {
  abs,
  add,
  div,
  type Float,
  max,
  min,
  mix,
  mul,
  negate,
  smoothstep,
  sqrt,
  square,
  sub,
  sum,
  type Vec3,
} from '../language/index.ts';
import type { Vector2, Vector3 } from '../scene/index.ts';
import { axesFrom } from '../scene/vector.ts';
import type { FrameFields } from './shader.ts';
import { toViewSpace } from './vertex.ts';

/** An upright rectangle, along the studio's own axes. Its half width and height are sines. */
interface SoftBox {
  readonly toward: Vector3;
  readonly size: Vector2;
  readonly radiance: number;
}

const SOFT_BOXES: readonly SoftBox[] = [
  { toward: [-0.95, 0.22, 0.1], size: [0.22, 0.45], radiance: 0.9 },
  { toward: [0.88, 0.25, -0.4], size: [0.17, 0.5], radiance: 1.3 },
  { toward: [0.12, 0.22, 0.97], size: [0.5, 0.3], radiance: 0.55 },
];

/** In radians, the width of the sharpest edge. */
const CRISPEST = 0.015;
/** The sine of the height at which the wall has the dome's colour. */
const DOME_HEIGHT = 0.85;

/** Blur widens it, softens its edges and keeps its energy. */
function softBox({ toward, size, radiance }: SoftBox, direction: Vec3, blur: Float): Float {
  const [x, y, facing] = toViewSpace(axesFrom(toward), direction);
  const [across, up] = [x, y].map((offset, axis) => {
    const half = sqrt(add(size[axis] ** 2, square(blur)));
    const rim = min(add(blur, CRISPEST), half);
    return mul(smoothstep(negate(rim), rim, sub(half, abs(offset))), div(size[axis], half));
  });
  return mul(across, up, max(facing, 0), radiance);
}

/** In a unit direction, averaged over about `blur` radians around it. */
export function studioRadiance(frame: FrameFields, direction: Vec3, blur: Float): Vec3 {
  const seen = toViewSpace({ right: frame.studioRight, up: frame.studioUp, back: frame.studioBack }, direction);
  const height = direction[1];
  const horizon = add(CRISPEST, mul(blur, 1.2));
  // Blur evens out how far from the horizon one looks.
  const steepness = min(mul(mix(abs(height), 0.55, min(blur, 1)), 1 / DOME_HEIGHT), 1);
  const wall = mix(frame.skyHorizon, frame.skyZenith, steepness);
  const floor = mul(frame.skyGround, mix(1.15, 0.8, steepness));
  const room = mix(floor, wall, smoothstep(negate(horizon), horizon, height));
  const boxes = sum(SOFT_BOXES.map((box) => softBox(box, seen, blur)));
  return mul(add(room, mul(boxes, frame.studioPanels)), frame.environmentStrength);
}
