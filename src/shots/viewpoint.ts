import { centerOf } from '../scene/bounds.ts';
import { bulkBounds } from '../scene/bulk.ts';
import { Camera, type Projection } from '../scene/camera.ts';
import { finite, oneOf, positive, type Vector3, vector3 } from '../scene/checks.ts';
import { CatchlightError } from '../scene/errors.ts';
import { cameraFraming, FRAMING_FOV } from '../scene/framing.ts';
import { RADIANS_PER_DEGREE } from '../scene/matrix.ts';
import type { Node } from '../scene/node.ts';
import type { Scene } from '../scene/scene.ts';
import { dotProduct, lengthOf, minus, plus, times } from '../scene/vector.ts';

/** The azimuth and elevation of each named view. */
const VIEW_ANGLES = {
  front: [0, 0],
  back: [180, 0],
  left: [-90, 0],
  right: [90, 0],
  top: [0, 90],
  bottom: [0, -90],
  // Along the diagonal of a cube: atan(1 / sqrt(2)).
  iso: [45, 35.264_389_68],
} as const;

export type NamedView = keyof typeof VIEW_ANGLES;
export const NAMED_VIEWS = /* @__PURE__ */ Object.keys(VIEW_ANGLES) as readonly NamedView[];

/** Where to look from. What is left out comes from the scene's own camera, or else from framing the scene. */
export interface Viewpoint {
  view?: NamedView;
  /** Degrees around +Y, from +Z towards +X. */
  azimuth?: number;
  /** Degrees above the horizon. */
  elevation?: number;
  /** Above 1 comes closer. */
  zoom?: number;
  /** In world space, where +Y is up. */
  position?: Vector3;
  target?: Vector3;
  /** The vertical field of view, in degrees. */
  fov?: number;
  projection?: Projection;
  /** Frames stray vertices too. */
  whole?: boolean;
}

/** Whether the camera's place comes from framing, and not from a position or from the scene's own camera. */
export function isFramed(scene: Scene, { view, azimuth, elevation, position }: Viewpoint): boolean {
  const hasAngles = (view ?? azimuth ?? elevation) !== undefined;
  if (hasAngles && position) {
    throw new CatchlightError('invalid-argument', 'a camera takes a position, or a view and angles, but not both');
  }
  return hasAngles || !(position || scene.camera);
}

/** A camera for a viewpoint, at the scene's size. `subject` is what a framing camera must show. */
export function cameraFor(scene: Scene, viewpoint: Viewpoint = {}, subject: Node = scene): Camera {
  return isFramed(scene, viewpoint) ? framed(scene, viewpoint, subject) : placed(scene.camera, viewpoint, subject);
}

export function centerOfSubject(subject: Node): Vector3 {
  const bounds = bulkBounds(subject);
  return bounds ? centerOf(bounds) : [0, 0, 0];
}

function framed(scene: Scene, viewpoint: Viewpoint, subject: Node): Camera {
  const { view, target, zoom, fov, projection, whole } = viewpoint;
  const angles = view && VIEW_ANGLES[oneOf(NAMED_VIEWS)(view, 'view')];
  const azimuth = viewpoint.azimuth === undefined ? angles?.[0] : finite(viewpoint.azimuth, 'azimuth');
  const elevation = viewpoint.elevation === undefined ? angles?.[1] : finite(viewpoint.elevation, 'elevation');
  const [width, height] = scene.settings.size;
  const camera = cameraFraming(subject, { azimuth, elevation, zoom, fov, projection, whole, aspect: width / height });
  if (target) {
    camera.position = plus(vector3(target, 'target'), minus(camera.position, camera.target as Vector3));
    camera.target = target;
  }
  return camera;
}

function placed(own: Camera | undefined, viewpoint: Viewpoint, subject: Node): Camera {
  const { fov = own?.fov ?? FRAMING_FOV, projection = own?.projection } = viewpoint;
  const zoom = positive(viewpoint.zoom ?? 1, 'zoom');
  const eye = vector3(viewpoint.position ?? (own as Camera).pose.eye, 'position');
  const target = vector3(viewpoint.target ?? (own ? focusOf(own, subject) : centerOfSubject(subject)), 'target');
  const away = minus(eye, target);
  if (lengthOf(away) === 0) throw new CatchlightError('invalid-argument', "the camera's position is its target");
  const heightAtTarget = 2 * lengthOf(away) * Math.tan((fov * RADIANS_PER_DEGREE) / 2);
  const turned = !own || viewpoint.position || viewpoint.target;
  return new Camera({
    fov,
    projection,
    position: projection === 'orthographic' ? eye : plus(target, times(away, 1 / zoom)),
    target,
    up: turned ? undefined : own.pose.up,
    height: (own?.projection === 'orthographic' ? own.height : heightAtTarget) / zoom,
  });
}

/** What a camera looks at: its target, or else the point on its axis that is level with the subject's centre. */
function focusOf(camera: Camera, subject: Node): Vector3 {
  if (camera.target && !camera.parent?.parent) return camera.target;
  const { eye, back } = camera.pose;
  const distance = Math.abs(dotProduct(minus(eye, centerOfSubject(subject)), back)) || 1;
  return minus(eye, times(back, distance));
}
