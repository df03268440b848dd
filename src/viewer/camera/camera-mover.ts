import { type Bounds, bulkBounds, type Camera, cameraFraming, type Scene, type Vector3 } from '../../browser/index.ts';
import { centerOf, cornersOf, radiusOf } from '../../scene/bounds.ts';
import { transformDirection, transformPoint } from '../../scene/matrix.ts';
import { crossProduct, dotProduct, lengthOf, minus, plus, times, unit } from '../../scene/vector.ts';
import { clamp, degrees } from '../numbers.ts';
import { inParentSpace, project, viewHeight } from './space.ts';

/** How near the view may come to straight up or down, in radians. */
const POLE_MARGIN = 0.01;
/** The nearest and farthest that an orbit goes, in radii of the scene. */
const [CLOSEST_ORBIT, FARTHEST_ORBIT] = [1e-4, 1e3];
const WIDEST_FOV = 179;

/** Rodrigues' rotation about a unit axis. */
function rotate(vector: Vector3, axis: Vector3, radians: number): Vector3 {
  const along = times(axis, dotProduct(axis, vector));
  const across = plus(
    times(minus(vector, along), Math.cos(radians)),
    times(crossProduct(axis, vector), Math.sin(radians)),
  );
  return plus(along, across);
}

/** The width over the height of a picture that just holds the box from side to side. */
function aspectAround(bounds: Bounds | undefined, camera: Camera): number {
  const offsets = bounds ? cornersOf(bounds).map((corner) => project(camera, [0, 1], corner)?.x ?? Infinity) : [0];
  return 2 * Math.max(...offsets.map(Math.abs));
}

/** The ways in which a viewer moves a scene's camera. A scene without a camera gets one that frames it. */
export class CameraMover {
  /** The size of the scene when it was opened, which sets the pace of every move. */
  readonly radius: number;
  readonly #center: Vector3;
  readonly #scene: Scene;
  readonly #home: Partial<Camera>;
  /** The narrowest shape of picture that shows all that the camera was set up to show. */
  readonly #homeAspect: number;
  #widening = 1;

  constructor(scene: Scene, aspect: number) {
    const bounds = bulkBounds(scene);
    const [width, height] = scene.settings.size;
    this.#scene = scene;
    this.#center = bounds ? centerOf(bounds) : [0, 0, 0];
    this.radius = (bounds && radiusOf(bounds)) || 1;
    this.#homeAspect = scene.camera ? Math.min(width / height, aspectAround(bounds, scene.camera)) : aspect;
    scene.camera ??= cameraFraming(scene, { aspect });
    const { position, target, up, projection, fov, height: viewed, near, far } = scene.camera;
    this.#home = { position, target, up, projection, fov, height: viewed, near, far };
  }

  get camera(): Camera {
    this.#scene.camera ??= cameraFraming(this.#scene);
    return this.#scene.camera;
  }

  /** What the camera turns about: its target, or else the point ahead of it that is level with the scene's middle. */
  get pivot(): Vector3 {
    const { target, parent, pose } = this.camera;
    if (target) return parent ? transformPoint(parent.worldMatrix, target) : target;
    const ahead = dotProduct(minus(pose.eye, this.#center), pose.back);
    return minus(pose.eye, times(pose.back, ahead > 0 ? ahead : this.radius));
  }

  get moved(): boolean {
    const { position, target } = this.camera;
    return `${position} ${target}` !== `${this.#home.position} ${this.#home.target}`;
  }

  /** Opens the view as a picture gets narrower, so that the subject's sides stay in it. */
  fit(aspect: number): void {
    const widening = Math.max(1, this.#homeAspect / aspect);
    const factor = widening / this.#widening;
    this.#widening = widening;
    if (factor === 1) return;
    const { camera } = this;
    if (camera.projection === 'orthographic') camera.height *= factor;
    else camera.fov = Math.min(2 * degrees(Math.atan((viewHeight(camera, 1) * factor) / 2)), WIDEST_FOV);
  }

  /** Puts the camera back where it started. */
  reset(aspect: number): void {
    this.camera.set(this.#home);
    this.#widening = 1;
    this.fit(aspect);
  }

  /** Swings the camera about its pivot, by radians to the right and upwards. */
  orbit(right: number, up: number): void {
    const { pivot } = this;
    this.#place(plus(pivot, this.#swung(right, up)), pivot);
  }

  /** Turns the camera where it stands, by radians to the right and upwards. */
  look(right: number, up: number): void {
    const { eye } = this.camera.pose;
    this.#place(eye, minus(eye, this.#swung(-right, -up)));
  }

  /** Slides the camera by shares of the view's height at the pivot. */
  pan(right: number, up: number): void {
    const { pose } = this.camera;
    const height = viewHeight(this.camera, lengthOf(minus(pose.eye, this.pivot)));
    this.#shift(plus(times(pose.right, right * height), times(pose.up, up * height)));
  }

  /** Multiplies the distance to the pivot. */
  dolly(factor: number): void {
    const { camera, pivot } = this;
    const [closest, farthest] = [CLOSEST_ORBIT * this.radius, FARTHEST_ORBIT * this.radius];
    if (camera.projection === 'orthographic') {
      camera.height = clamp(camera.height * factor, closest, farthest);
      return;
    }
    const { eye, back } = camera.pose;
    this.#place(plus(pivot, times(back, clamp(lengthOf(minus(eye, pivot)) * factor, closest, farthest))), pivot);
  }

  /** Moves the camera by world units to its right, straight up, and the way that it looks. */
  fly(right: number, up: number, forward: number): void {
    const { pose } = this.camera;
    this.#shift(plus(plus(times(pose.right, right), times(this.#vertical, up)), times(pose.back, -forward)));
  }

  /** Makes a point of the world the pivot. */
  aimAt(point: Vector3): void {
    this.#place(this.camera.pose.eye, point);
  }

  get #vertical(): Vector3 {
    const { up, parent } = this.camera;
    return unit(parent ? transformDirection(parent.worldMatrix, up) : up);
  }

  /** The way from the pivot to the eye after a swing that stops short of the poles. */
  #swung(right: number, up: number): Vector3 {
    const { pose } = this.camera;
    const fromPole = Math.acos(clamp(dotProduct(pose.back, this.#vertical), -1, 1));
    const tilt = clamp(fromPole - up, POLE_MARGIN, Math.PI - POLE_MARGIN) - fromPole;
    return rotate(rotate(minus(pose.eye, this.pivot), pose.right, tilt), this.#vertical, right);
  }

  #shift(offset: Vector3): void {
    this.#place(plus(this.camera.pose.eye, offset), plus(this.pivot, offset));
  }

  #place(eye: Vector3, target: Vector3): void {
    const { camera } = this;
    // Clipping planes that suited the first place would cut the scene from another.
    const planes = { near: undefined, far: undefined };
    camera.set({ position: inParentSpace(camera, eye), target: inParentSpace(camera, target), ...planes });
  }
}
