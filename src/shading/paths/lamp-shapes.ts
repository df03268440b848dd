// A lamp that has a size, as a point sees it: an evenly bright disc in the sky, ball or rectangle.
import {
  abs,
  add,
  and,
  atMost,
  cross,
  div,
  dot,
  type Float,
  greater,
  length,
  type Mask,
  max,
  min,
  mul,
  normalize,
  sqrt,
  square,
  sub,
  TINY,
  type Vec2,
  type Vec3,
  where,
} from '../../language/index.ts';
import { aroundAxis } from '../lobes/directions.ts';
import type { LightFields } from '../shader.ts';

/** As the sine of its angular radius. A lamp without a size counts as this small. */
const SMALLEST = 1e-5;

export interface Sight {
  /** Whether the direction meets the lamp. The rest supposes that it does. */
  readonly meets: Mask;
  /** For each unit of the illuminance that the lamp gives a surface that faces its middle. */
  readonly radiance: Float;
  /** The density with which `sample` gives the direction. */
  readonly pdf: Float;
  /** As a share of the distance to its middle. */
  readonly distance: Float;
}

export interface LampShape {
  sample(random: Vec2): Vec3;
  along(direction: Vec3): Sight;
}

/** `sine` is that of its angular radius. */
export function roundShape(axis: Vec3, given: Float): LampShape {
  const sine = min(max(given, SMALLEST), 1);
  const height = div(square(sine), add(1, sqrt(sub(1, square(sine)))));
  return {
    sample: ([share, turn]) => aroundAxis(axis, sub(1, mul(share, height)), turn),
    along(direction) {
      const [off, cosine] = [cross(direction, axis), dot(direction, axis)];
      const chord = sub(square(sine), dot(off, off));
      return {
        meets: and(greater(chord, 0), greater(cosine, 0)),
        radiance: div(1 / Math.PI, square(sine)),
        pdf: div(0.5 / Math.PI, height),
        distance: max(sub(cosine, sqrt(max(chord, 0))), 0),
      };
    },
  };
}

/** `offset` leads to its middle. It shines from one side. */
export function rectangleShape(offset: Vec3, { halfWidth, halfHeight, backward }: LightFields): LampShape {
  const area = add(mul(length(cross(halfWidth, halfHeight)), 4), TINY);
  const isWithin = (point: Vec3, half: Vec3): Mask => atMost(abs(dot(point, half)), dot(half, half));
  return {
    sample([across, up]) {
      return normalize(add(offset, mul(halfWidth, sub(mul(across, 2), 1)), mul(halfHeight, sub(mul(up, 2), 1))));
    },
    along(direction) {
      const [height, cosine] = [dot(offset, backward), max(dot(direction, backward), 1e-6)];
      const reach = div(height, cosine);
      const point = sub(mul(direction, reach), offset);
      return {
        meets: and(isWithin(point, halfWidth), isWithin(point, halfHeight)),
        radiance: where(greater(height, 0), div(dot(offset, offset), area), 0),
        pdf: div(square(reach), mul(area, cosine)),
        distance: div(reach, add(length(offset), TINY)),
      };
    },
  };
}

export function eitherShape(mask: Mask, a: LampShape, b: LampShape): LampShape {
  return {
    sample: (random) => where(mask, a.sample(random), b.sample(random)),
    along(direction) {
      const [first, second] = [a.along(direction), b.along(direction)];
      const either = (name: 'radiance' | 'pdf' | 'distance'): Float => where(mask, first[name], second[name]);
      const meets = greater(where(mask, where(first.meets, 1, 0), where(second.meets, 1, 0)), 0);
      return { meets, radiance: either('radiance'), pdf: either('pdf'), distance: either('distance') };
    },
  };
}
