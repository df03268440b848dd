import { radiusOf } from '../scene/bounds.ts';
import { type Bounds, type Camera, CatchlightError, type Matrix4, type Vector3 } from '../scene/index.ts';
import { RADIANS_PER_DEGREE } from '../scene/matrix.ts';
import { lengthOf, minus, times } from '../scene/vector.ts';
import { depthRange, type Frustum } from './frustum.ts';

/** The nearest that a fitted near plane comes, in frame units. Clipping much nearer runs out of precision. */
export const NEAREST = 1e-5;
/** In a scene so vast that NEAREST would cut off the subject, the plane comes to this share of the way to it. */
const SHARE_OF_FOCUS = 1 / 16;
/** The room left before and behind the scene in an orthographic view, in frame units. */
const DEPTH_MARGIN = 0.1;

/** The camera's frustum, and the way from world space to the frame space around it. */
export class CameraView {
  /** In world space. */
  readonly eye: Vector3;
  /** Frame units in one world unit: a power of two, so that scaling rounds nothing. */
  readonly scale: number;
  readonly frustum: Frustum;
  /** The distance to what the camera looks at, where it says. */
  readonly focus: number | undefined;

  /** `bounds` is around all that is drawn, in world space, or with `hasStrays` around the bulk of it. */
  constructor(camera: Camera, aspect: number, bounds: Bounds, hasStrays = false) {
    const { pose } = camera;
    this.eye = pose.eye;
    this.scale = 2 ** -Math.round(Math.log2(radiusOf(bounds) || 1));
    this.focus = camera.target && lengthOf(minus(camera.target, camera.position)) * this.scale;

    const local = { ...pose, eye: [0, 0, 0] as const };
    const depths = depthRange(local, this.box(bounds));
    // The camera may well be looking at a stray.
    const [nearest, farthest] = hasStrays ? [0, Math.max(depths[1], 2 * (this.focus ?? 0))] : depths;
    const perspective = camera.projection === 'perspective';
    const halfHeight = perspective ? Math.tan((camera.fov * RADIANS_PER_DEGREE) / 2) : (camera.height * this.scale) / 2;
    // Lines and points are lifted towards the eye by some pixels, which grow with an orthographic view's height.
    const fittedNear = perspective ? nearest / 2 : nearest - DEPTH_MARGIN - halfHeight;
    const givenFar = camera.far === undefined ? Infinity : camera.far * this.scale;
    const wantedNear = camera.near === undefined ? Math.min(fittedNear, givenFar / 2) : camera.near * this.scale;
    const leastNear = Math.min(NEAREST, (this.focus || Infinity) * SHARE_OF_FOCUS);
    const near = Math.max(wantedNear, perspective && !camera.near ? leastNear : 0);
    const far = perspective ? givenFar : Math.min(givenFar, Math.max(farthest, near) + DEPTH_MARGIN);
    if (far <= near) throw new CatchlightError('invalid-argument', "the camera's far must be beyond its near");
    this.frustum = { ...local, perspective, center: [0, 0], spread: [halfHeight * aspect, halfHeight], near, far };
  }

  /** From the camera's own space to world space. */
  get cameraToWorld(): Matrix4 {
    const { right, up, back } = this.frustum;
    return [...right, 0, ...up, 0, ...back, 0, ...this.eye, 1];
  }

  /** From world space to frame space. */
  point(world: Vector3): Vector3 {
    return times(minus(world, this.eye), this.scale);
  }

  box({ min, max }: Bounds): Bounds {
    return { min: this.point(min), max: this.point(max) };
  }
}
