import { multiply, setAxisAngle } from 'gl-matrix/esm/quat.js';
import { direction, finite, instanceOf, type Quaternion, type Vector3 } from './checks.ts';
import { RADIANS_PER_DEGREE } from './matrix.ts';
import { Node } from './node.ts';
import type { Animation } from './scene.ts';
import { unit } from './vector.ts';

export interface SpinOptions {
  name?: string;
  /** In the node's own space. +Y unless given. */
  axis?: Vector3;
  /** Counter-clockwise, seen from the axis's tip. 30 unless given. */
  degreesPerSecond?: number;
  enabled?: boolean;
}

/** Turns a node steadily. A node that is turned by other means spins on from there. */
export class Spin implements Animation {
  readonly name: string;
  readonly node: Node;
  readonly axis: Vector3;
  degreesPerSecond: number;
  enabled: boolean;
  #rest: Quaternion;
  #applied: { readonly degrees: number; readonly quaternion: Quaternion };

  constructor(node: Node, { name = '', axis = [0, 1, 0], degreesPerSecond = 30, enabled = true }: SpinOptions = {}) {
    this.name = name;
    this.node = instanceOf(Node, 'a Node')(node, 'node');
    this.axis = direction(axis, 'axis');
    this.degreesPerSecond = finite(degreesPerSecond, 'degreesPerSecond');
    this.enabled = enabled;
    this.#rest = node.quaternion;
    this.#applied = { degrees: 0, quaternion: this.#rest };
  }

  /** The seconds that one turn takes. */
  get duration(): number {
    return this.degreesPerSecond ? 360 / Math.abs(this.degreesPerSecond) : 0;
  }

  /** How the node is turned at time 0. */
  get rest(): Quaternion {
    const { quaternion } = this.node;
    const untouched = quaternion.every((part, i) => part === this.#applied.quaternion[i]);
    return untouched ? this.#rest : this.#turned(quaternion, -this.#applied.degrees);
  }

  apply(seconds: number): void {
    const degrees = seconds * this.degreesPerSecond;
    this.#rest = this.rest;
    this.node.quaternion = this.#turned(this.#rest, degrees);
    this.#applied = { degrees, quaternion: this.node.quaternion };
  }

  #turned(from: Quaternion, degrees: number): Quaternion {
    const turn = setAxisAngle([0, 0, 0, 1], unit(this.axis), degrees * RADIANS_PER_DEGREE);
    const [x, y, z, w] = multiply(turn, from, turn);
    return [x, y, z, w];
  }
}
