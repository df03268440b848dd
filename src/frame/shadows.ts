// Fits each light's shadow maps to what casts and to what the camera sees. All of it is in frame space.
import { boundsOfPoints, centerOf, cornersOf, radiusOf } from '../scene/bounds.ts';
import { type Bounds, CatchlightError, type Pose, type Vector2, type Vector3 } from '../scene/index.ts';
import { RADIANS_PER_DEGREE } from '../scene/matrix.ts';
import { axesFrom, lengthOf, minus, plus, times } from '../scene/vector.ts';
import { LUMINANCE } from '../shading/color.ts';
import { SHADOW_VIEW } from '../shading/layouts.ts';
import { SHADOW_MARGIN } from '../shading/shadow-footprint.ts';
import { FINEST_LOOKOUT, levelFor } from '../shading/soft-shadow.ts';
import { type BlockerPyramids, largestSoftMap, MOST_BLOCKER_LEVELS, pyramidLeft, pyramidSide } from './blockers.ts';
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
/** As many blocker pyramids of the smallest maps as fit into one image. */
const MOST_SOFT_MAPS = 84;
/** The sine of the angular radius above which a light gets smaller maps. */
const WIDEST_AT_FULL_DETAIL = 0.04;
/** How far a soft shadow's filter reads, in radii of the penumbra. */
const FILTER_REACH = 1.5;
/** As a tangent. The faces of a cube overlap by what the filter reads, which costs them sharpness. */
const WIDEST_PENUMBRA = { cone: 1, cube: 0.35 };
/** As a tangent. */
const STEEPEST_SHEAR = 3;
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
const EVERYWHERE: Window = { center: [0, 0], spread: [1e30, 1e30] };
const CUBE_FACE: Window = { center: [0, 0], spread: [1.001, 1.001] };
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
  /** Where any light that casts has a size. */
  readonly pyramids?: BlockerPyramids;
}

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

/** One map's volume. The rest matters for a light with a size. */
interface ShadowView extends Frustum {
  /** How the penumbra grows: the tangent of a sun's angular radius, or a bulb's radius. 0 for a hard shadow. */
  readonly softness: number;
  /** The widest penumbra's radius, in the window's units. */
  readonly penumbra: number;
  /** The distance, along the axis, of the nearest caster. */
  readonly front: number;
  /** The height of the ground, which is the bottom of the scene. */
  readonly ground: number;
  /** The part of the window whose points it serves, where that is not all. */
  readonly served?: Window;
}

type Window = Pick<Frustum, 'center' | 'spread'>;

/** Also tells each light which maps are its own. */
export function fitShadows(lights: readonly PlacedLight[], scene: ShadowScene): ShadowMaps {
  const views: ShadowView[] = [];
  const softFirst = [...lights.filter(({ radius }) => radius > 0), ...lights.filter(({ radius }) => radius === 0)];
  for (const placed of softFirst) {
    const own = placed.light.type === 'directional' ? cascades(placed, scene) : cones(placed, scene);
    if (own.length > 0) placed.shadows = { first: views.length, count: own.length };
    views.push(...own);
  }
  const soft = views.filter(({ softness }) => softness > 0).length;
  checkCount(views.length, MOST_MAPS, 'the lights that cast shadows');
  checkCount(soft, MOST_SOFT_MAPS, 'the lights that cast soft shadows');
  const channels = scene.tinted && views.length * RED_GREEN_BLUE.length <= MOST_MAPS ? RED_GREEN_BLUE : [LUMINANCE];
  const detail = Math.max(...lights.map((placed) => detailFor(placed, scene)));
  const size = mapSize(scene.pixels, views.length, detail, soft ? largestSoftMap(soft, channels.length) : Infinity);
  const steady = views.map((view) => steadied(view, size, scene.cameraView));
  const pyramids = soft ? pyramidsOf(steady.slice(0, soft), size, channels.length) : undefined;
  const records = channels.flatMap((channel) =>
    steady.map((view, i) => packView(view, size, channel, pyramids ? pyramidLeft(pyramids, i) : 0)),
  );
  const data = new Float32Array(records.length * SHADOW_VIEW.floats);
  for (const [i, record] of records.entries()) data.set(record, i * SHADOW_VIEW.floats);
  return { views: data, count: records.length, size, channelStep: channels.length > 1 ? views.length : 0, pyramids };
}

function checkCount(count: number, limit: number, lights: string): void {
  if (count > limit)
    throw new CatchlightError(
      'limit',
      `${lights} need ${count} shadow maps, up to six each, and the limit is ${limit}`,
    );
}

/** The share of a map's full side that a light needs. The wider it looks, the less of its shadow is sharp. */
function detailFor({ light, position, radius }: PlacedLight, { casters }: ShadowScene): number {
  const distance = Math.max(lengthOf(minus(position, centerOf(casters))), radiusOf(casters));
  return Math.min(1, Math.sqrt(WIDEST_AT_FULL_DETAIL / (light.type === 'directional' ? radius : radius / distance)));
}

function mapSize(pixels: number, count: number, detail: number, largest: number): number {
  const budget = TEXEL_BUDGET * Math.min(Math.max(1, (pixels / 1920) ** 2), 4);
  const side = Math.min(pixels * MAP_SHARE * detail, LARGEST_MAP, Math.sqrt(budget / count), largest - MAP_STEP / 2);
  return Math.max(SMALLEST_MAP, Math.round(side / MAP_STEP) * MAP_STEP);
}

function pyramidsOf(views: readonly ShadowView[], size: number, shelves: number): BlockerPyramids {
  const widest = Math.max(...views.map(({ penumbra, spread }) => (penumbra * size) / (2 * spread[0])));
  const levels = Math.min(Math.max((levelFor(widest) as number) + 1, FINEST_LOOKOUT) + 1, MOST_BLOCKER_LEVELS);
  const shears = Float32Array.from(views.flatMap((view) => shearOf(view, size)));
  return { count: views.length, levels, side: pyramidSide(size), shelves, shears };
}

/** The change of the ground's depth for each texel right and down. A light that grazes it gets less, to spare the walls. */
function shearOf(view: ShadowView, size: number): Vector2 {
  const { right, up, back, eye, perspective, ground, spread } = view;
  const [atEye, perDepth] = depthMapping(view);
  const height = perspective ? eye[1] - ground : back[1];
  const least = (Math.hypot(right[1], up[1]) * (perspective ? view.front : 1)) / STEEPEST_SHEAR;
  const perTexel = ((2 * spread[0]) / size) * (perspective ? atEye : -perDepth);
  const slope = height > 0 ? perTexel / Math.max(height, least) : 0;
  return [-right[1] * slope, up[1] * slope];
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
function cascades({ backward, radius }: PlacedLight, scene: ShadowScene): ShadowView[] {
  const { cameraView, casters, receivers } = scene;
  const camera = cameraView.frustum;
  const pose: Pose = { eye: [0, 0, 0], ...axesFrom(backward) };
  const casting = boxSeenFrom(pose, cornersOf(casters));
  const [near, far] = [casting.min[2] - radiusOf(casters), casting.max[2] + radiusOf(casters)];
  const [start, end] = depthsSeen(scene);
  const focus = cameraView.focus ?? Math.min(end, 2 * radiusOf(casters)) / CASCADE_RATIO ** 2;
  const closest = Math.max(depthRange(camera, casters)[0] * PAST_NEAREST_CASTER, focus / CASCADE_RATIO);
  const softness = radius / Math.sqrt(1 - radius ** 2);
  const penumbra = softness && softness * longestChord(receivers, backward);
  const common = {
    ...pose,
    perspective: false,
    near,
    far,
    softness,
    penumbra,
    front: casting.min[2],
    ground: receivers.min[1],
  };

  const frusta: ShadowView[] = [];
  for (let reach = end; frusta.length < MOST_CASCADES; reach /= CASCADE_RATIO) {
    const seen = boxSeenFrom(pose, receiversSeen(scene, start, reach));
    const window = overlap(casting, grown(seen, penumbra * FILTER_REACH));
    if (!window) break;
    const side = Math.max(...window.spread);
    if (frusta.length === 0 || side < frusta[0].spread[0] * WORTHWHILE) {
      const served = frusta.length > 0 ? overlap(seen, seen) : undefined;
      frusta.unshift({ ...common, center: window.center, spread: [side, side], served });
    }
    if (!camera.perspective || reach / CASCADE_RATIO < Math.max(closest, start)) break;
  }
  return frusta;
}

/** The longest line through a box along a direction. */
function longestChord({ min, max }: Bounds, direction: Vector3): number {
  return Math.min(...direction.map((part, axis) => (max[axis] - min[axis] + SLACK) / Math.abs(part)));
}

function grown({ min, max }: Bounds, by: number): Bounds {
  return { min: minus(min, [by, by, by]), max: plus(max, [by, by, by]) };
}

/** One cone where that holds all casters, and otherwise those faces of a cube that see any. */
function cones({ light, position, backward, radius }: PlacedLight, scene: ShadowScene): ShadowView[] {
  const { casters } = scene;
  const far = light.range ? light.range * scene.cameraView.scale : Infinity;
  const near = Math.min(NEAREST, far / 100);
  const seen = receiversSeen(scene, ...depthsSeen(scene));
  const cone = (back: Vector3, degrees: number, served?: Window): ShadowView[] => {
    const pose: Pose = { eye: position, ...axesFrom(back) };
    const tangent = Math.tan(degrees * RADIANS_PER_DEGREE);
    const front = Math.max(depthRange(pose, casters)[0], near);
    const penumbra = Math.min(radius / front, served ? WIDEST_PENUMBRA.cube : WIDEST_PENUMBRA.cone);
    const reach = penumbra * FILTER_REACH;
    const casting = tangentsOf(pose, cornersOf(casters), tangent + reach);
    const window = overlap(casting, grown(tangentsOf(pose, seen, tangent), reach));
    if (!window) return [];
    const side = Math.max(...window.spread);
    const soft = { softness: radius, penumbra, front, served, ground: scene.receivers.min[1] };
    return [{ ...pose, ...soft, perspective: true, center: window.center, spread: [side, side], near, far }];
  };
  const away = minus(position, centerOf(casters));
  if (light.type === 'spot' && light.angle <= WIDEST_CONE) return cone(backward, light.angle);
  if (radiusOf(casters) < lengthOf(away) * Math.sin(WIDEST_CONE * RADIANS_PER_DEGREE)) return cone(away, WIDEST_CONE);
  return CUBE_FACES.flatMap((back) => cone(back, 45, CUBE_FACE));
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
function overlap(a: Bounds, b: Bounds): Window | undefined {
  const [left, bottom] = [0, 1].map((axis) => Math.max(a.min[axis], b.min[axis]));
  const [right, top] = [0, 1].map((axis) => Math.min(a.max[axis], b.max[axis]));
  if (!(left < right && bottom < top)) return undefined;
  return { center: [(left + right) / 2, (bottom + top) / 2], spread: [(right - left) / 2, (top - bottom) / 2] };
}

/** Adds room for the filter, and moves the window in whole texels of the world, so that edges do not crawl. */
function steadied(frustum: ShadowView, size: number, { eye, scale }: CameraView): ShadowView {
  const roomy = (frustum.spread[0] * size) / (size - 4 * SHADOW_MARGIN - 2);
  const side = 2 ** (Math.ceil(Math.log2(roomy) * STEPS_PER_DOUBLING) / STEPS_PER_DOUBLING);
  const texel = (2 * side) / size;
  const anchor = frustum.perspective ? [0, 0] : seenFrom(frustum, times(eye, -scale));
  const snapped = (axis: number): number =>
    anchor[axis] + Math.round((frustum.center[axis] - anchor[axis]) / texel) * texel;
  return { ...frustum, center: [snapped(0), snapped(1)], spread: [side, side] };
}

function packView(frustum: ShadowView, size: number, shadowChannel: Vector3, pyramidLeft: number): Float32Array {
  const { right, up, back, center, spread, perspective, front, served = EVERYWHERE } = frustum;
  const [atEye, perDepth] = depthMapping(frustum);
  const texelSize = (2 * spread[0]) / size;
  return SHADOW_VIEW.pack({
    viewProjection: viewProjection(frustum),
    shadowChannel,
    right,
    up,
    back,
    center,
    texelSize,
    depth: [atEye, perDepth],
    servedCenter: served.center,
    servedSpread: served.spread,
    // A bulb's penumbra grows with the difference of the inverse distances, which is what a perspective depth holds.
    penumbraGrowth: frustum.softness / texelSize / (perspective ? atEye : -perDepth),
    widestPenumbra: frustum.penumbra / texelSize,
    frontDepth: (atEye + perDepth * front) / (perspective ? front : 1),
    shear: shearOf(frustum, size),
    pyramidLeft,
  });
}
