import { between, type Check, direction, oneOf, positive, type Vector3, vector3 } from './checks.ts';
import { type Color, color } from './color.ts';
import { invalid } from './errors.ts';
import { RADIANS_PER_DEGREE } from './matrix.ts';
import { Node, type NodeOptions } from './node.ts';
import { track } from './tracked.ts';

export const LIGHT_TYPES = ['directional', 'point', 'spot', 'rectangle'] as const;
export type LightType = (typeof LIGHT_TYPES)[number];

/** In degrees. Light from further around is a sky. */
export const WIDEST_SUN = 45;

export type LightOptions = NodeOptions & Partial<Omit<Light, keyof Node | 'luminousIntensity'>>;

/**
 * A light. It is a node, so it can ride on another, and its direction turns with it.
 *
 * @example
 * scene.add(new Light({ type: 'directional', direction: [-1, -2, -1], intensity: 0.8 }));
 * cart.add(new Light({ position: [0, 0.2, 1], color: '#ffb060', lumens: 6, range: 4 }));
 */
export class Light extends Node {
  declare type: LightType;
  declare color: Color;
  /** The colour of its highlights. Follows `color` until it is set. */
  declare specular: Color | undefined;
  declare ambient: Color;
  /** Lux for a directional light, and candela for the others: for a rectangle, straight ahead. Size does not change it. */
  declare intensity: number;
  /** The total flux of a light that has a position. When set, it takes the place of `intensity`. */
  declare lumens: number | undefined;
  /** The way that the light travels. */
  declare direction: Vector3;
  /** Constant, linear and quadratic: the light is divided by c + l d + q d^2. */
  declare attenuation: Vector3;
  /** The distance at which the light has faded to nothing. Lights with a range cost only where they reach. */
  declare range: number | undefined;
  /** Degrees from a spot light's axis to the edge of its cone. */
  declare angle: number;
  /** When set, a spot light fades smoothly from this many degrees to `angle`. */
  declare innerAngle: number | undefined;
  /** Concentrates a spot light on its axis, as cos^exponent. */
  declare exponent: number;
  /** Degrees from the middle of a directional light's disc to its edge. The sun's is 0.27. */
  declare angularRadius: number;
  /** Of the ball that a point or spot light shines from. Like `range`, it is not scaled by the nodes above. */
  declare radius: number;
  /** Of a rectangle, which shines from the side that `direction` points to. Its width stays level until its node turns. */
  declare width: number;
  declare height: number;

  constructor(options: LightOptions = {}) {
    super(options);
  }

  /** The intensity that the lighting equation uses: `intensity`, or `lumens` over the solid angle that is lit. */
  get luminousIntensity(): number {
    const { lumens, type } = this;
    if (lumens === undefined || type === 'directional') return this.intensity;
    if (type === 'point') return lumens / (4 * Math.PI);
    if (type === 'rectangle') return lumens / Math.PI;
    // The integral of cos^exponent over the cone.
    const power = this.exponent + 1;
    const edge = Math.cos(this.angle * RADIANS_PER_DEGREE);
    return (lumens * power) / (2 * Math.PI * (1 - edge ** power));
  }
}

const attenuation: Check<Vector3> = (value, name) => {
  const terms = vector3(value, name);
  const usable = terms.every((term) => term >= 0) && terms.some(Boolean);
  return usable ? terms : invalid(name, '3 numbers that are not negative and not all 0', value);
};

track(Light, {
  type: ['point', oneOf(LIGHT_TYPES)],
  color: [[1, 1, 1], color],
  specular: [undefined, color],
  ambient: [[0, 0, 0], color],
  intensity: [1, between(0)],
  lumens: [undefined, between(0)],
  direction: [[0, -1, 0], direction],
  attenuation: [[0, 0, 1], attenuation],
  range: [undefined, positive],
  angle: [45, (value, name) => between(0, 90)(positive(value, name), name)],
  innerAngle: [undefined, between(0, 90)],
  exponent: [0, between(0)],
  angularRadius: [0, between(0, WIDEST_SUN)],
  radius: [0, between(0)],
  width: [1, positive],
  height: [1, positive],
});
