// From a primitive's corners to the point under a pixel, for those that have no hardware for it: the CPU backend and
// the probe. Interpolation is perspective-correct, and the derivatives are analytic.
import {
  add,
  cross,
  div,
  dot,
  type Float,
  greater,
  max,
  mul,
  negate,
  saturate,
  sub,
  TINY,
  type Vec2,
  type Vec3,
} from '../language/index.ts';
import type { Fragment, WithDerivatives } from './raster-point.ts';
import type { FrameFields } from './shader.ts';
import type { Varying, Vertex } from './vertex.ts';

/** What stays the same across a primitive. */
export interface Setup {
  /** The pixel that the planes are measured from. One close by keeps the precision for tiny triangles. */
  readonly origin: Vec2;
  /** Planes, as rows that multiply (x, y, 1). Corner i + 1 has the weight `weights[i] / total`. */
  readonly weights: readonly Vec3[];
  readonly total: Vec3;
  /** Above 0 where the front is seen. */
  readonly facing: Float;
  /** The first corner, and each other one's difference from it. */
  readonly first: Vertex;
  readonly steps: readonly Vertex[];
}

function eachVarying<T>(
  vertex: Vertex,
  change: (value: readonly Float[], name: Varying) => T,
): Partial<Record<Varying, T>> {
  return Object.fromEntries(Object.entries(vertex).map(([name, value]) => [name, change(value, name as Varying)]));
}

export function setUp(frame: FrameFields, corners: readonly Vertex[], handedness: Float, origin: Vec2): Setup {
  const [first, ...others] = corners;
  const steps = others.map((corner) => eachVarying(corner, (value, name) => sub(value, first[name] ?? 0)) as Vertex);
  const onScreen = aroundPixel(frame, origin);
  const homogeneous = [onScreen(first.positions, 1), ...steps.map(({ positions }) => onScreen(positions, 0))];
  const planes = [pointPlanes, linePlanes, trianglePlanes][others.length](homogeneous);
  return { origin, first, steps, ...planes, facing: mul(planes.facing, handedness) };
}

/**
 * Takes a point (whose fourth part is 1) or a step (0) to (x w, y w, w), where x and y are pixels from `origin`. It needs
 * no division, so it holds behind the eye too.
 */
function aroundPixel({ viewProjection, size }: FrameFields, origin: Vec2): (vector: Vec3, fourth: number) => Vec3 {
  const row = (i: number): Float[] => [0, 4, 8, 12].map((column) => viewProjection[column + i]);
  const half = mul(size, 0.5);
  const [across, down] = [mul(row(0), half[0]), mul(row(1), negate(half[1]))];
  const toCenter = sub(half, origin);
  return (vector, fourth) => {
    const [x, y, w] = [across, down, row(3)].map((plane) => dot(plane, [...vector, fourth]));
    return [...add([x, y], mul(toCenter, w)), w];
  };
}

type Planes = Pick<Setup, 'weights' | 'total' | 'facing'>;

/** Olano and Greer (1997): the rows of the adjugate of the corners' matrix are the barycentric planes. */
function trianglePlanes([a, toB, toC]: readonly Vec3[]): Planes {
  const total = cross(toB, toC);
  // Pixels run down, so a counter-clockwise triangle has a negative determinant.
  return { weights: [cross(toC, a), cross(a, toB)], total, facing: negate(dot(total, a)) };
}

/** A line is a triangle whose third corner lies at infinity, square to it on the screen. */
function linePlanes([a, toB]: readonly Vec3[]): Planes {
  const [normalX, normalY] = cross(a, toB);
  const sideways: Vec3 = [normalX, normalY, 0];
  return { weights: [cross(sideways, a)], total: cross(toB, sideways), facing: 1 };
}

function pointPlanes(): Planes {
  return { weights: [], total: [0, 0, 1], facing: 1 };
}

/** The weights of a point on the primitive that is close to the given one. */
function pulledInside(weights: readonly Float[]): readonly Float[] {
  const kept = max(weights, 0);
  return div(kept, add(max(sub(1, ...weights), 0), ...kept));
}

/** The primitive at `pixel`. Outside a triangle the point lies on the triangle's plane, as it does on a GPU. */
export function interpolate(setup: Setup, pixel: Vec2, { id, scale }: Pick<Fragment, 'id' | 'scale'>): Fragment {
  const { first, steps, total } = setup;
  const offset: Vec3 = [...sub(pixel, setup.origin), 1];
  const inverseTotal = div(1, add(dot(total, offset), TINY));
  const exact = setup.weights.map((plane) => mul(dot(plane, offset), inverseTotal));
  // A line's rectangle reaches past its ends.
  const weights = steps.length === 1 ? saturate(exact) : exact;
  const [perColumn, perRow] = [0, 1].map((axis) =>
    setup.weights.map((plane, i) => mul(sub(plane[axis], mul(weights[i], total[axis])), inverseTotal)),
  );
  const inside = pulledInside(weights);
  const varyings = eachVarying(first, (atFirst, name): WithDerivatives => {
    const blend = (from: readonly Float[], by: readonly Float[]): readonly Float[] =>
      add(from, ...steps.map((step, i) => mul(step[name] as readonly Float[], by[i])));
    const zero = atFirst.map(() => 0);
    return {
      value: blend(atFirst, weights),
      centroid: blend(atFirst, inside),
      dx: blend(zero, perColumn),
      dy: blend(zero, perRow),
    };
  });
  return { varyings, front: greater(setup.facing, 0), id, scale };
}
