// Surfaces of revolution about Y. A picture goes round once, with its seam at -Z, and runs up the outline.
import { between, type Check, positive, type Vector2, vector2 } from '../checks.ts';
import { invalid } from '../errors.ts';
import { RADIANS_PER_DEGREE } from '../matrix.ts';
import type { Mesh } from '../mesh.ts';
import { madeFrom, segmentCount, withDefaults } from './parameters.ts';
import { meshOf, type Patch } from './patch.ts';

export interface SphereOptions {
  /** [0.5] */
  radius?: number;
  /** Quads around the axis. [64] */
  segments?: number;
}

export interface CylinderOptions extends SphereOptions {
  /** From end to end. [1; a capsule's is four times its radius] */
  height?: number;
}

export interface TorusOptions extends SphereOptions {
  /** The radius of the tube, whose middle lies `radius` from the axis. [0.2] */
  tube?: number;
}

export interface LatheOptions {
  /** Pairs of radius and height, going up the outside. */
  outline: readonly Vector2[];
  /** Quads around the axis. [64] */
  segments?: number;
  /** Where the outline turns by more degrees than this, the edge is sharp. [40] */
  creaseAngle?: number;
}

export interface ArrowOptions {
  /** [1] */
  length?: number;
  /** The radius of the shaft. [0.015] */
  radius?: number;
}

/** One circle of a surface of revolution. `tilt` is the angle of its normal above the horizontal, in radians. */
interface Ring {
  radius: number;
  y: number;
  tilt: number;
}

const TURN = 2 * Math.PI;
const QUARTER_TURN = Math.PI / 2;

/** An arrow's head, in radii of its shaft. */
const HEAD = { radius: 3, length: 9 };
const ARROW_SEGMENTS = 16;

export function sphere(options: SphereOptions = {}): Mesh {
  const { radius, segments } = withDefaults(options, { radius: [0.5, positive], segments: [64, segmentCount(3)] });
  const rings = arc([0, 0], radius, -QUARTER_TURN, QUARTER_TURN, Math.ceil(segments / 2));
  return madeFrom('sphere', options, meshOf(revolve(rings, segments)));
}

/** A cylinder along Y with half a sphere on each end. */
export function capsule(options: CylinderOptions = {}): Mesh {
  const diameter = 2 * (options.radius ?? 0.5);
  const { radius, height, segments } = withDefaults(options, {
    radius: [0.5, positive],
    height: [2 * diameter, between(diameter)],
    segments: [64, segmentCount(3)],
  });
  const [shoulder, steps] = [height / 2 - radius, Math.ceil(segments / 4)];
  const lower = arc([0, -shoulder], radius, -QUARTER_TURN, 0, steps);
  const upper = arc([0, shoulder], radius, 0, QUARTER_TURN, steps);
  return madeFrom('capsule', options, meshOf(revolve([...lower, ...upper], segments)));
}

export function cylinder(options: CylinderOptions = {}): Mesh {
  const { radius, height, segments } = cylinderSizes(options);
  const side = straight([radius, -height / 2], [radius, height / 2]);
  const ends = [disc(radius, -height / 2, 'down', segments), disc(radius, height / 2, 'up', segments)];
  return madeFrom('cylinder', options, meshOf(revolve(side, segments), ...ends));
}

/** Its tip is towards +Y. */
export function cone(options: CylinderOptions = {}): Mesh {
  const { radius, height, segments } = cylinderSizes(options);
  // The normal is undefined at the tip, which streaks the triangles that touch it. Extra rows keep those small.
  const side = straight([radius, -height / 2], [0, height / 2], Math.ceil(segments / 8));
  return madeFrom('cone', options, meshOf(revolve(side, segments), disc(radius, -height / 2, 'down', segments)));
}

/** A ring that lies around Y. */
export function torus(options: TorusOptions = {}): Mesh {
  const { radius, tube, segments } = withDefaults(options, {
    radius: [0.5, positive],
    tube: [0.2, positive],
    segments: [64, segmentCount(3)],
  });
  const rings = arc([radius, 0], tube, -Math.PI, Math.PI, Math.max(Math.ceil(segments / 2), 3));
  return madeFrom('torus', options, meshOf(revolve(rings, segments)));
}

/** An outline turned about Y, like a vase or a tower. An outline that starts and ends on the axis makes a solid. */
export function lathe(options: LatheOptions): Mesh {
  const { outline, segments, creaseAngle } = withDefaults(options, {
    outline: [[], checkOutline],
    segments: [64, segmentCount(3)],
    creaseAngle: [40, between(0, 180)],
  });
  return madeFrom('lathe', options, meshOf(revolve(ringsAlong(outline, creaseAngle * RADIANS_PER_DEGREE), segments)));
}

/** A solid arrow from the origin along +Y. */
export function arrow(options: ArrowOptions = {}): Mesh {
  const { length, radius } = withDefaults(options, { length: [1, positive], radius: [0.015, positive] });
  const neck = Math.max(length - HEAD.length * radius, length / 2);
  const rings = [
    ...straight([0, 0], [radius, 0]),
    ...straight([radius, 0], [radius, neck]),
    ...straight([radius, neck], [HEAD.radius * radius, neck]),
    ...straight([HEAD.radius * radius, neck], [0, length]),
  ];
  return madeFrom('arrow', options, meshOf(revolve(rings, ARROW_SEGMENTS)));
}

function cylinderSizes(options: CylinderOptions): Required<CylinderOptions> {
  return withDefaults(options, { radius: [0.5, positive], height: [1, positive], segments: [64, segmentCount(3)] });
}

const checkOutline: Check<readonly Vector2[]> = (value, name) => {
  if (!Array.isArray(value)) invalid(name, 'a list of [radius, height]', value);
  const points = value.map((point, i) => vector2(point, `${name}[${i}]`));
  for (const [i, [radius]] of points.entries()) between(0)(radius, `the radius of ${name}[${i}]`);
  const distinct = points.filter(([radius, y], i) => radius !== points[i - 1]?.[0] || y !== points[i - 1][1]);
  return distinct.length >= 2 ? distinct : invalid(name, 'at least two different points', value);
};

function arc([centerRadius, centerY]: Vector2, radius: number, from: number, to: number, steps: number): Ring[] {
  // cos(pi / 2) and sin(pi) miss 0 by a hair, which would leave a pinhole at a pole and a crack along a seam.
  const exact = (value: number): number => (Math.abs(value) < 1e-12 ? 0 : value);
  return Array.from({ length: steps + 1 }, (_, step) => {
    const tilt = from + ((to - from) * step) / steps;
    return { radius: centerRadius + radius * exact(Math.cos(tilt)), y: centerY + radius * exact(Math.sin(tilt)), tilt };
  });
}

function straight([fromRadius, fromY]: Vector2, [toRadius, toY]: Vector2, steps = 1): Ring[] {
  const tilt = Math.atan2(fromRadius - toRadius, toY - fromY);
  return Array.from({ length: steps + 1 }, (_, step) => {
    const share = step / steps;
    return { radius: fromRadius * (1 - share) + toRadius * share, y: fromY * (1 - share) + toY * share, tilt };
  });
}

function ringsAlong(outline: readonly Vector2[], creaseAngle: number): Ring[] {
  const rings = straight(outline[0], outline[1]);
  for (let i = 2; i < outline.length; i++) {
    const [start, end] = straight(outline[i - 1], outline[i]);
    const corner = rings[rings.length - 1];
    const bend = start.tilt - corner.tilt;
    const shorterBend = bend - TURN * Math.round(bend / TURN);
    if (Math.abs(shorterBend) > creaseAngle) rings.push(start);
    else corner.tilt += shorterBend / 2;
    rings.push(end);
  }
  return rings;
}

function revolve(rings: readonly Ring[], segments: number): Patch {
  const distances = [0];
  for (let i = 1; i < rings.length; i++) {
    distances.push(distances[i - 1] + Math.hypot(rings[i].radius - rings[i - 1].radius, rings[i].y - rings[i - 1].y));
  }
  return {
    columns: segments,
    rows: rings.length - 1,
    vertexAt(column, row) {
      const { radius, y, tilt } = rings[row];
      const azimuth = (TURN * (column % segments)) / segments;
      const [x, z] = [-Math.sin(azimuth), -Math.cos(azimuth)];
      return {
        position: [radius * x, y, radius * z],
        normal: [Math.cos(tilt) * x, Math.sin(tilt), Math.cos(tilt) * z],
        uv: [column / segments, distances[row] / distances[rings.length - 1]],
      };
    },
  };
}

/** A flat end, on which a picture lies unbent. */
function disc(radius: number, y: number, facing: 'up' | 'down', segments: number): Patch {
  const patch = revolve(facing === 'up' ? straight([radius, y], [0, y]) : straight([0, y], [radius, y]), segments);
  return {
    ...patch,
    vertexAt(column, row) {
      const { position, normal } = patch.vertexAt(column, row);
      return { position, normal, uv: [(1 + position[0] / radius) / 2, (1 - (normal[1] * position[2]) / radius) / 2] };
    },
  };
}
