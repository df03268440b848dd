import { between, direction, oneOf, positive, type Vector3, vector3 } from './checks.ts';
import { identity, transformDirection, transformPoint } from './matrix.ts';
import { Node, type NodeOptions } from './node.ts';
import { track } from './tracked.ts';
import { type Axes, axesFrom, minus } from './vector.ts';

export const PROJECTIONS = ['perspective', 'orthographic'] as const;
export type Projection = (typeof PROJECTIONS)[number];

export type CameraOptions = NodeOptions & Partial<Omit<Camera, keyof Node | 'pose' | 'lookAt'>>;

/** Where a camera is and how it is turned, in world space. */
export interface Pose extends Axes {
  readonly eye: Vector3;
}

/**
 * A point of view. It is a node, so it can ride on another.
 *
 * @example
 * scene.camera = new Camera({ position: [3, 2, 4], target: [0, 0.5, 0], fov: 40 });
 */
export class Camera extends Node {
  declare projection: Projection;
  /** What it looks at, in its parent's space. Without a target it looks along its own -Z, as its rotation turns it. */
  declare target: Vector3 | undefined;
  declare up: Vector3;
  /** The vertical field of view, in degrees. */
  declare fov: number;
  /** The full height of an orthographic view, in world units. */
  declare height: number;
  /** Fitted to the scene unless set. */
  declare near: number | undefined;
  /** Fitted to the scene unless set. */
  declare far: number | undefined;

  constructor(options: CameraOptions = {}) {
    super(options);
  }

  lookAt(target: Vector3): this {
    this.target = target;
    return this;
  }

  get pose(): Pose {
    const world = this.worldMatrix;
    const eye = transformPoint(world, [0, 0, 0]);
    if (!this.target) {
      return { eye, ...axesFrom(transformDirection(world, [0, 0, 1]), transformDirection(world, [0, 1, 0])) };
    }
    const parent = this.parent?.worldMatrix ?? identity();
    return { eye, ...axesFrom(minus(eye, transformPoint(parent, this.target)), transformDirection(parent, this.up)) };
  }
}

track(Camera, {
  projection: ['perspective', oneOf(PROJECTIONS)],
  target: [undefined, vector3],
  up: [[0, 1, 0], direction],
  fov: [45, between(0.001, 179)],
  height: [2, positive],
  near: [undefined, between(0)],
  far: [undefined, positive],
});
