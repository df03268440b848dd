import { bulkOf } from '../scene/bulk.ts';
import { Camera } from '../scene/camera.ts';
import { countUpTo, positive, type Vector3 } from '../scene/checks.ts';
import { CatchlightError, invalid } from '../scene/errors.ts';
import { Node } from '../scene/node.ts';
import type { Scene } from '../scene/scene.ts';
import { sideThatShows } from '../scene/side.ts';
import { minus, plus } from '../scene/vector.ts';
import { revolved, sweptThrough } from './swept-volume.ts';
import { cameraFor, centerOfSubject, isFramed, type NamedView, type Viewpoint } from './viewpoint.ts';

/** The pictures to take of one scene. */
export interface ShotOptions extends Omit<Viewpoint, 'view'> {
  /** One named view, or several. */
  view?: NamedView | readonly NamedView[];
  /** This many frames, in which the camera goes once around. */
  turntable?: number;
  /** This many frames of the scene's animation. */
  frames?: number;
  /** Frames to a second of animation. Without it, the frames are spread over one whole loop. */
  fps?: number;
  /** The time of the first frame, in seconds. */
  time?: number;
}

/** Which picture of a set this is. */
export interface ShotLabel {
  view: NamedView | undefined;
  /** From 0; `undefined` for a still. */
  frame: number | undefined;
}

/** Give its `camera` and `time` to `render`. */
export interface Shot extends ShotLabel {
  camera: Camera;
  time: number;
}

const MOST_FRAMES = 100_000;

/** The pictures that the options ask for, view by view. They do not depend on the scene, so files can be named first. */
export function shotLabels(options: ShotOptions): ShotLabel[] {
  const count = frameCount(options);
  const frames = count ? Array.from({ length: count }, (_, frame) => frame) : [undefined];
  return viewsOf(options).flatMap((view) => frames.map((frame) => ({ view, frame })));
}

/**
 * Cameras and times for several views, a turntable or an animation, in the order of `shotLabels`.
 * A framing camera keeps its distance through a sequence, and shows the whole subject in every frame.
 *
 * @example
 * for (const { camera, time } of shotsOf(scene, { turntable: 36 })) await renderer.render(scene, { camera, time });
 */
export function shotsOf(scene: Scene, options: ShotOptions = {}): Shot[] {
  const { view: _views, turntable, frames, fps, time = scene.time, ...viewpoint } = options;
  const count = frameCount(options);
  const step = frames ? 1 / framesPerSecond(scene, frames, fps) : 0;
  const moments = Array.from({ length: count ?? 1 }, (_, frame) => time + frame * step);
  scene.time = time;
  const subject = count ? sweptVolume(scene, frames ? moments : [time], options) : scene;

  const shots = viewsOf(options).flatMap((view) => {
    const where = { ...viewpoint, view };
    const framing = isFramed(scene, where) ? framingCamera(scene, where, subject) : undefined;
    const untouched = !turntable && Object.values(where).every((value) => value === undefined);
    return moments.map((moment, frame): Shot => {
      scene.time = moment;
      const still = framing ?? (untouched ? (scene.camera as Camera) : cameraFor(scene, where, subject));
      const pivot = framing && !viewpoint.target ? subject.mesh?.origin : still.target;
      const camera = turntable ? orbited(still, pivot as Vector3, frame / turntable) : still;
      return { view, frame: count && frame, time: moment, camera };
    });
  });
  scene.time = time;
  return shots;
}

/** The rate at which `frames` frames of the scene's animation play at its true speed. */
export function framesPerSecond(scene: Scene, frames: number, fps?: number): number {
  if (fps !== undefined) return positive(fps, 'fps');
  const durations = scene.animations.filter(({ enabled }) => enabled).map(({ duration }) => duration);
  const longest = durations.filter(Number.isFinite).reduce((a, b) => Math.max(a, b), 0);
  if (longest === 0) throw new CatchlightError('unsupported', 'there is no animation to take frames of');
  return frames / longest;
}

function viewsOf({ view }: ShotOptions): (NamedView | undefined)[] {
  return view?.length ? [...new Set([view].flat())] : [undefined];
}

function frameCount({ turntable, frames }: ShotOptions): number | undefined {
  if (turntable !== undefined) countUpTo(MOST_FRAMES)(turntable, 'turntable');
  if (frames !== undefined) countUpTo(MOST_FRAMES)(frames, 'frames');
  if (turntable && frames && frames !== turntable) invalid('frames', `${turntable}, as for the turntable`, frames);
  return turntable ?? frames;
}

/** A swept volume is bare points without strays. So it is framed whole, and the scene's own faces choose the side. */
function framingCamera(scene: Scene, where: Viewpoint, subject: Node): Camera {
  if (subject === scene) return cameraFor(scene, where);
  const hasAngles = (where.view ?? where.azimuth ?? where.elevation) !== undefined;
  const side = hasAngles ? undefined : sideThatShows(bulkOf(scene).samples);
  return cameraFor(scene, { ...where, ...side, whole: true }, subject);
}

/** Its mesh's origin is the scene's centre. */
function sweptVolume(scene: Scene, moments: readonly number[], { turntable, whole }: ShotOptions): Node {
  const swept = sweptThrough(scene, moments, centerOfSubject(scene), whole);
  return new Node({ mesh: turntable ? revolved(swept) : swept });
}

/** A copy of a camera that has a target, carried around the upright line through `pivot`. */
function orbited(camera: Camera, pivot: Vector3, turns: number): Camera {
  const sine = Math.sin(2 * Math.PI * turns);
  const cosine = Math.cos(2 * Math.PI * turns);
  const turn = ([x, y, z]: Vector3): Vector3 => [x * cosine + z * sine, y, z * cosine - x * sine];
  const carry = (point: Vector3): Vector3 => plus(pivot, turn(minus(point, pivot)));
  const { projection, fov, height, position, target, up } = camera;
  return new Camera({
    projection,
    fov,
    height,
    position: carry(position),
    target: carry(target as Vector3),
    up: turn(up),
  });
}
