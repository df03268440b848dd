// Fits each light's shadow maps to what casts and to what the camera sees. All of it is in frame space.
import { boundsOfPoints, centerOf, cornersOf, radiusOf } from '../scene/bounds.ts';
import { type Bounds, CatchlightError, type Pose, type Vector2, type Vector3 } from '../scene/index.ts';
import { RADIANS_PER_DEGREE } from '../scene/matrix.ts';
import { axesFrom, lengthOf, minus, plus, times } from '../scene/vector.ts';
import { LUMINANCE } from '../shading/color.ts';
import { SHADOW_VIEW } from '../shading/layouts.ts';
import { SHADOW_MARGIN } from '../shading/shadow.ts';
import { type CameraView, NEAREST } from './camera-view.ts';
import { depthMapping, depthRange, type Frustum, seenFrom, viewProjection } from './frustum.ts';
import type { PlacedLight } from './lights.ts';
import { sharedCorners, sliceOfView } from './overlap.ts';

/** A map's side is this share of the picture's longer side, which makes a shadow's edge about six pixels soft. */
const MAP_SHARE = 0.8;
const SMALLEST_MAP = 256;
const LARGEST_MAP = 4096;
/** Sides are multiples of this. */
const MAP_STEP = 64;
/** Over all maps, at pictures up to 1080p. It bounds the time and memory that point lights take. */
const TEXEL_BUDGET = 12 * 1024 * 1024;
/** WebGPU's guaranteed number of array layers. */
const MOST_MAPS = 256;
/** Each cascade reaches this many times as far as the one inside it. */
const CASCADE_RATIO = 3;
const MOST_CASCADES = 8;
/** A cascade is worth its cost where it is at most this share as wide as the one around it. */
const WORTHWHILE = 0.6;
/** The innermost cascade reaches at least this many times as far as the nearest caster. */
const PAST_NEAREST_CASTER = 1.5;
/** A map's window grows in this many steps for each doubling, so that small moves leave its texels in place. */
const STEPS_PER_DOUBLING = 8;
/** One map serves a point or spot light up to this many degrees off its axis. Beyond it, a cube does. */
const WIDEST_CONE = 55;
/** Gives flat scenes some thickness, in frame units. */
const SLACK = 1e-4;
const CUBE_FACES: Vector3[] = [
  [1, 0, 0],
  [-1, 0, 0],
  [0, 1, 0],
  [0, -1, 0],
  [0, 0, 1],
  [0, 0, -1],
];
// biome-ignore format: a vector to a channel
const RED_GREEN_BLUE: Vector3[] = [[1, 0, 0], [0, 1, 0], [0, 0, 1]];

export interface ShadowMaps {
  /** SHADOW_VIEW records. */
  readonly views: Float32Array;
  readonly count: number;
  /** Texels along each map's side. */
  readonly size: number;
  /** Under tinted glass, all views come again for green and for blue, after this many each. Otherwise it is 0. */
  readonly channelStep: number;
}

export const NO_SHADOWS: ShadowMaps = { views: /* @__PURE__ */ new Float32Array(), count: 0, size: 0, channelStep: 0 };

export interface ShadowScene {
  readonly cameraView: CameraView;
  /** Around all that a shadow can fall on. */
  readonly receivers: Bounds;
  /** Around all that can cast one. */
  readonly casters: Bounds;
  /** The picture's longer side. */
  readonly pixels: number;
  readonly tinted: boolean;
}

/** Also tells each light which maps are its own. */
export function fitShadows(lights: readonly PlacedLight[], scene: ShadowScene): ShadowMaps {
  const frusta: Frustum[] = [];
  for (const placed of lights) {
    const own = placed.light.type === 'directional' ? cascades(placed, scene) : cones(placed, scene);
    if (own.length > 0) placed.shadows = { first: frusta.length, count: own.length };
    frusta.push(...own);
  }
  if (frusta.length > MOST_MAPS) {
    const need = `the lights that cast shadows need ${frusta.length} shadow maps, up to six each`;
    throw new CatchlightError('limit', `${need}, and the limit is ${MOST_MAPS}`);
  }
  const size = mapSize(scene.pixels, frusta.length);
  const channels = scene.tinted && frusta.length * RED_GREEN_BLUE.length <= MOST_MAPS ? RED_GREEN_BLUE : [LUMINANCE];
  const steady = frusta.map((frustum) => steadied(frustum, size, scene.cameraView));
  const records = channels.flatMap((channel) => steady.map((frustum) => packView(frustum, size, channel)));
  const views = new Float32Array(records.length * SHADOW_VIEW.floats);
  for (const [i, record] of records.entries()) views.set(record, i * SHADOW_VIEW.floats);
  return { views, count: records.length, size, channelStep: channels.length > 1 ? frusta.length : 0 };
}

function mapSize(pixels: number, count: number): number {
  const budget = TEXEL_BUDGET * Math.min(Math.max(1, (pixels / 1920) ** 2), 4);
  const side = Math.min(pixels * MAP_SHARE, LARGEST_MAP, Math.sqrt(budget / count));
  return Math.max(SMALLEST_MAP, Math.round(side / MAP_STEP) * MAP_STEP);
}

/** The nearest and farthest depths at which the camera can see a receiver. */
function depthsSeen({ cameraView: { frustum }, receivers }: ShadowScene): Vector2 {
  const [nearest, farthest] = depthRange(frustum, receivers);
  return [Math.max(nearest - SLACK, frustum.near), Math.min(farthest + SLACK, frustum.far)];
}

/** The corners of the part of the receivers' box that the camera sees between two depths. */
function receiversSeen({ cameraView, receivers: { min, max } }: ShadowScene, near: number, far: number): Vector3[] {
  const slack: Vector3 = [SLACK, SLACK, SLACK];
  const box = cornersOf({ min: minus(min, slack), max: plus(max, slack) });
  return near < far ? sharedCorners(box, sliceOfView(cameraView.frustum, near, far)) : [];
}

/** Nested boxes around ever nearer parts of the view, sharpest first. */
function cascades({ backward }: PlacedLight, scene: ShadowScene): Frustum[] {
  const { cameraView, casters } = scene;
  const camera = cameraView.frustum;
  const pose: Pose = { eye: [0, 0, 0], ...axesFrom(backward) };
  const casting = boxSeenFrom(pose, cornersOf(casters));
  const [near, far] = [casting.min[2] - radiusOf(casters), casting.max[2] + radiusOf(casters)];
  const [start, end] = depthsSeen(scene);
  const focus = cameraView.focus ?? Math.min(end, 2 * radiusOf(casters)) / CASCADE_RATIO ** 2;
  const closest = Math.max(depthRange(camera, casters)[0] * PAST_NEAREST_CASTER, focus / CASCADE_RATIO);

  const frusta: Frustum[] = [];
  for (let reach = end; frusta.length < MOST_CASCADES; reach /= CASCADE_RATIO) {
    const window = overlap(casting, boxSeenFrom(pose, receiversSeen(scene, start, reach)));
    if (!window) break;
    const side = Math.max(...window.spread);
    if (frusta.length === 0 || side < frusta[0].spread[0] * WORTHWHILE) {
      frusta.unshift({ ...pose, perspective: false, center: window.center, spread: [side, side], near, far });
    }
    if (!camera.perspective || reach / CASCADE_RATIO < Math.max(closest, start)) break;
  }
  return frusta;
}

/** One cone where that holds all casters, and otherwise those faces of a cube that see any. */
function cones({ light, position, backward }: PlacedLight, scene: ShadowScene): Frustum[] {
  const { casters } = scene;
  const far = light.range ? light.range * scene.cameraView.scale : Infinity;
  const near = Math.min(NEAREST, far / 100);
  const seen = receiversSeen(scene, ...depthsSeen(scene));
  const cone = (back: Vector3, degrees: number): Frustum[] => {
    const pose: Pose = { eye: position, ...axesFrom(back) };
    const tangent = Math.tan(degrees * RADIANS_PER_DEGREE);
    const window = overlap(tangentsOf(pose, cornersOf(casters), tangent), tangentsOf(pose, seen, tangent));
    if (!window) return [];
    const side = Math.max(...window.spread);
    return [{ ...pose, perspective: true, center: window.center, spread: [side, side], near, far }];
  };
  const away = minus(position, centerOf(casters));
  if (light.type === 'spot' && light.angle <= WIDEST_CONE) return cone(backward, light.angle);
  if (radiusOf(casters) < lengthOf(away) * Math.sin(WIDEST_CONE * RADIANS_PER_DEGREE)) return cone(away, WIDEST_CONE);
  return CUBE_FACES.flatMap((back) => cone(back, 45));
}

/** The tangents, up to `widest`, under which a light sees the hull of some points. */
function tangentsOf(pose: Pose, points: readonly Vector3[], widest: number): Bounds {
  const seen = points.map((point) => seenFrom(pose, point));
  const ahead = seen.filter(([, , depth]) => depth > 0).map((point) => times(point, 1 / point[2]));
  const around =
    ahead.length > 0 && ahead.length < seen.length ? [-widest, -widest, 0, widest, widest, 0] : ahead.flat();
  return boundsOfPoints(around.map((tangent) => Math.min(Math.max(tangent, -widest), widest)));
}

function boxSeenFrom(pose: Pose, points: readonly Vector3[]): Bounds {
  return boundsOfPoints(points.flatMap((point) => seenFrom(pose, point)));
}

/** What two boxes share across and up. */
function overlap(a: Bounds, b: Bounds): Pick<Frustum, 'center' | 'spread'> | undefined {
  const [left, bottom] = [0, 1].map((axis) => Math.max(a.min[axis], b.min[axis]));
  const [right, top] = [0, 1].map((axis) => Math.min(a.max[axis], b.max[axis]));
  if (!(left < right && bottom < top)) return undefined;
  return { center: [(left + right) / 2, (bottom + top) / 2], spread: [(right - left) / 2, (top - bottom) / 2] };
}

/** Adds room for the filter, and moves the window in whole texels of the world, so that edges do not crawl. */
function steadied(frustum: Frustum, size: number, { eye, scale }: CameraView): Frustum {
  const roomy = (frustum.spread[0] * size) / (size - 4 * SHADOW_MARGIN - 2);
  const side = 2 ** (Math.ceil(Math.log2(roomy) * STEPS_PER_DOUBLING) / STEPS_PER_DOUBLING);
  const texel = (2 * side) / size;
  const anchor = frustum.perspective ? [0, 0] : seenFrom(frustum, times(eye, -scale));
  const snapped = (axis: number): number =>
    anchor[axis] + Math.round((frustum.center[axis] - anchor[axis]) / texel) * texel;
  return { ...frustum, center: [snapped(0), snapped(1)], spread: [side, side] };
}

function packView(frustum: Frustum, size: number, shadowChannel: Vector3): Float32Array {
  const { right, up, back, center, spread } = frustum;
  const texelSize = (2 * spread[0]) / size;
  return SHADOW_VIEW.pack({
    viewProjection: viewProjection(frustum),
    shadowChannel,
    right,
    up,
    back,
    center,
    texelSize,
    depth: depthMapping(frustum),
  });
}
