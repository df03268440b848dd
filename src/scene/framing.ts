import { bulkOf } from './bulk.ts';
import { Camera, type Projection } from './camera.ts';
import { positive, type Vector3 } from './checks.ts';
import { RADIANS_PER_DEGREE, transformPoint } from './matrix.ts';
import type { Node } from './node.ts';
import { orbitAxes, sideThatShows, THREE_QUARTER_VIEW } from './side.ts';
import { type Span, spanOf } from './span.ts';
import { minus, plus, times } from './vector.ts';

export interface FramingOptions {
  /** Degrees around +Y, from +Z towards +X. */
  azimuth?: number;
  /** Degrees above the horizon. */
  elevation?: number;
  /** The picture's width over its height. By default, that of the scene's size. */
  aspect?: number;
  /** Above 1 comes closer. */
  zoom?: number;
  fov?: number;
  projection?: Projection;
  /** Shows stray vertices too, however small that makes the rest. */
  whole?: boolean;
  /** Leaves room for a shadow on the ground. By default, the scene's `ground` setting says. */
  ground?: boolean;
}

/** The vertical field of view where none is given, in degrees. */
export const FRAMING_FOV = 30;
/** The share of the picture's width or height that the subject fills. */
const FILL = 0.9;
/** On a ground, which needs room for its shadow. */
const FILL_ON_GROUND = 0.76;
/** The camera stays this many times as far from the subject's middle as its nearest point is. */
const CLEARANCE = 1.1;
/** Above this elevation, in degrees, +Y no longer tells which way is up in the picture. */
const STEEPEST = 89;

/**
 * A camera that shows `subject`, fitted to its vertices and not to a box around them. Far strays are left out.
 * Without angles it takes a three-quarter view, from a side where a one-sided subject can be seen.
 *
 * @example
 * scene.camera = cameraFraming(scene, { azimuth: 90, elevation: 10, aspect: 16 / 9 });
 */
export function cameraFraming(subject: Node, options: FramingOptions = {}): Camera {
  const [width, height] = subject.scene?.settings.size ?? [4, 3];
  const { aspect = width / height, zoom = 1, fov = FRAMING_FOV, projection } = options;
  const { parts, samples } = bulkOf(subject, options.whole);
  const side = (options.azimuth ?? options.elevation) === undefined ? sideThatShows(samples) : THREE_QUARTER_VIEW;
  const { azimuth = side.azimuth, elevation = side.elevation } = options;
  const axes = orbitAxes({ azimuth, elevation });
  // Measuring from a point of the subject keeps precision at map coordinates.
  const anchor: Vector3 = parts.length > 0 ? transformPoint(parts[0].matrix, [0, 0, 0]) : [0, 0, 0];
  const span = orStandIn(spanOf(parts, anchor));

  const fill = (options.ground ?? subject.scene?.settings.ground) ? FILL_ON_GROUND : FILL;
  const slope = projection === 'orthographic' ? 0 : Math.tan((fov * RADIANS_PER_DEGREE) / 2) * fill;
  const across = fitBetweenPlanes(span, axes.right, axes.back, slope * aspect);
  const upward = fitBetweenPlanes(span, axes.up, axes.back, slope);
  const [farthest, nearest] = span(axes.back);
  const halfHeight = Math.max(across.halfWidth / aspect, upward.halfWidth);
  const middle = (farthest + nearest) / 2;
  const fitted = slope > 0 ? halfHeight / slope : nearest + 2 * halfHeight;
  // A single point, or a line seen end on, has no width to fit.
  const distance = Math.max(fitted - middle, (nearest - middle) * CLEARANCE) || 1;

  const sideways = plus(times(axes.right, across.center), times(axes.up, upward.center));
  const target = plus(anchor, plus(sideways, times(axes.back, middle)));
  const closer = slope > 0 ? positive(zoom, 'zoom') : 1;
  return new Camera({
    position: plus(target, times(axes.back, distance / closer)),
    target,
    up: Math.abs(elevation) < STEEPEST ? [0, 1, 0] : axes.up,
    fov,
    projection,
    height: slope > 0 ? undefined : (2 * halfHeight || 1) / fill / positive(zoom, 'zoom'),
  });
}

/** Where there is no finite point, a stand-in of unit size is framed. */
function orStandIn(span: Span): Span {
  return (direction) => {
    const [least, greatest] = span(direction);
    return least <= greatest ? [least, greatest] : [-1, 1];
  };
}

/**
 * Pushes two opposite sides of the view against the subject. They open by `slope` along minus `back`.
 * Gives their middle along `side`, and half the gap between them at the anchor's depth.
 */
function fitBetweenPlanes(
  span: Span,
  side: Vector3,
  back: Vector3,
  slope: number,
): { center: number; halfWidth: number } {
  const [low] = span(minus(side, times(back, slope)));
  const [, high] = span(plus(side, times(back, slope)));
  return { center: (low + high) / 2, halfWidth: (high - low) / 2 };
}
