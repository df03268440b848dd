import { numbers } from './checks.ts';
import { DEFORMED_ATTRIBUTES, takeOverMesh } from './deformed.ts';
import { invalid } from './errors.ts';
import { ATTRIBUTE_SIZES, type Mesh } from './mesh.ts';
import type { Node } from './node.ts';
import type { Deformer } from './scene.ts';
import { Tracked } from './tracked.ts';

/** What is added to each vertex at a weight of 1, as x, y and z. */
export interface MorphTarget {
  readonly positions?: Float32Array;
  readonly normals?: Float32Array;
  readonly tangents?: Float32Array;
}

export interface MorphOptions {
  targets: readonly MorphTarget[];
  /** One for each target. They start at 0 unless given. */
  weights?: readonly number[];
}

/** Blends a node's mesh towards other shapes. The node gets a mesh of its own. Add the morph to `scene.deformers`. */
export class Morph extends Tracked implements Deformer {
  readonly node: Node;
  readonly targets: readonly MorphTarget[];
  /** The mesh that the node had. */
  readonly rest: Mesh;
  readonly #mesh: Mesh;
  #weights: readonly number[] = [];
  #blendedAt = 0;

  constructor(node: Node, { targets, weights = targets.map(() => 0) }: MorphOptions) {
    super();
    const length = node.mesh?.positions.length;
    for (const offsets of targets.flatMap((target) => DEFORMED_ATTRIBUTES.map((name) => target[name]))) {
      if (offsets && offsets.length !== length) invalid("the length of a target's array", `${length}`, offsets.length);
    }
    this.node = node;
    this.targets = targets;
    this.weights = weights;
    ({ rest: this.rest, mesh: this.#mesh } = takeOverMesh(node));
    this.update();
  }

  get weights(): readonly number[] {
    return this.#weights;
  }
  set weights(weights: readonly number[]) {
    const checked = numbers<readonly number[]>(this.targets.length)(weights, 'weights');
    if (checked.every((weight, i) => weight === this.#weights[i])) return;
    this.#weights = checked;
    this.changed();
    this.node.changed();
  }

  update(): void {
    const version = Math.max(this.version, this.rest.version);
    if (version === this.#blendedAt) return;
    this.#blendedAt = version;
    for (const name of DEFORMED_ATTRIBUTES) {
      const [from, to] = [this.rest[name], this.#mesh[name]];
      if (!from || !to) continue;
      to.set(from);
      this.targets.forEach(({ [name]: offsets }, i) => {
        if (offsets && this.#weights[i] !== 0) addScaled(to, ATTRIBUTE_SIZES[name], offsets, this.#weights[i]);
      });
    }
    this.#mesh.changed();
  }
}

/** `sum` has `stride` numbers for each vertex. */
function addScaled(sum: Float32Array, stride: number, offsets: Float32Array, weight: number): void {
  for (let from = 0, to = 0; to < sum.length; from += 3, to += stride) {
    sum[to] += weight * offsets[from];
    sum[to + 1] += weight * offsets[from + 1];
    sum[to + 2] += weight * offsets[from + 2];
  }
}
