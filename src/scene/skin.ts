import { invert, multiply } from 'gl-matrix/esm/mat4.js';
import { takeOverMesh } from './deformed.ts';
import { invalid } from './errors.ts';
import { identity, type Matrix4, transformPoint } from './matrix.ts';
import type { Mesh } from './mesh.ts';
import type { Node } from './node.ts';
import type { Deformer } from './scene.ts';

/** Four joints for each vertex, as indices into the skin's joints, and their four weights. */
export interface Influences {
  readonly joints: ArrayLike<number>;
  readonly weights: ArrayLike<number>;
}

export interface SkinOptions {
  joints: readonly Node[];
  /** Sixteen numbers for each joint, column by column: from the mesh at rest to the joint's space. */
  inverseBindMatrices?: ArrayLike<number>;
  /** One set, or more where a vertex follows over four joints. */
  influences: readonly Influences[];
}

const SET_SIZE = 4;
/** A matrix in the palette is four columns of x, y and z. */
const PALETTE_STRIDE = 12;
/** A smaller change in a joint's matrix is rounding error from moving the whole model, and needs no new skinning. */
const ROUNDING = 1e-12;

/** Influences with a weight. Those of vertex v run from `starts[v]` to `starts[v + 1]`, and add up to 1. */
interface JointWeights {
  readonly starts: Uint32Array;
  /** Where each joint's matrix is in the palette. */
  readonly offsets: Uint32Array;
  readonly weights: Float32Array;
}

/**
 * Bends a node's mesh with joints, by linear blending. The joints alone place the result, wherever the node is.
 * The node gets a mesh of its own. Add the skin to `scene.deformers`, after any morph of the same node.
 */
export class Skin implements Deformer {
  readonly node: Node;
  readonly joints: readonly Node[];
  /** The mesh that the node had. */
  readonly rest: Mesh;
  readonly #mesh: Mesh;
  readonly #inverseBinds: Matrix4[];
  readonly #jointWeights: JointWeights;
  readonly #palette: Float64Array;
  readonly #normalPalette: Float64Array;
  #restVersion = 0;

  constructor(node: Node, { joints, inverseBindMatrices, influences }: SkinOptions) {
    if (inverseBindMatrices && inverseBindMatrices.length < 16 * joints.length) {
      invalid('the number of inverse bind matrices', `${joints.length}`, inverseBindMatrices.length / 16);
    }
    this.node = node;
    this.joints = joints;
    this.#jointWeights = packInfluences(influences, node.mesh?.vertexCount ?? 0, joints.length);
    ({ rest: this.rest, mesh: this.#mesh } = takeOverMesh(node));
    this.#inverseBinds = joints.map((_, j) => identity().map((own, i) => inverseBindMatrices?.[16 * j + i] ?? own));
    this.#palette = new Float64Array(joints.length * PALETTE_STRIDE);
    this.#normalPalette = new Float64Array(this.#palette.length);
    this.update();
  }

  update(): void {
    if (!this.#pose() && this.#restVersion === this.rest.version) return;
    this.#restVersion = this.rest.version;
    const [rest, posed] = [this.rest, this.#mesh];
    blend(this.#jointWeights, this.#palette, rest.positions, posed.positions, 1);
    if (rest.normals && posed.normals) {
      for (let at = 0; at < this.#palette.length; at += PALETTE_STRIDE) {
        writeNormalMatrix(this.#palette, this.#normalPalette, at);
      }
      blend(this.#jointWeights, this.#normalPalette, rest.normals, posed.normals, 0);
    }
    if (rest.tangents && posed.tangents) blend(this.#jointWeights, this.#palette, rest.tangents, posed.tangents, 0);
    posed.changed();
  }

  /** Fills the palette, which takes stored positions at rest to stored positions in the pose. Says if it changed. */
  #pose(): boolean {
    const matrix = identity();
    const worldToNode = invert(identity(), this.node.worldMatrix) ?? identity();
    const { origin } = this.rest;
    const hasOrigin = origin.some(Boolean);
    const palette = this.#palette;
    let changed = false;
    this.joints.forEach((joint, j) => {
      multiply(matrix, multiply(matrix, worldToNode, joint.worldMatrix), this.#inverseBinds[j]);
      if (hasOrigin) {
        const moved = transformPoint(matrix, origin);
        for (let axis = 0; axis < 3; axis++) matrix[12 + axis] = moved[axis] - origin[axis];
      }
      for (let i = 0, at = j * PALETTE_STRIDE; i < 16; i++) {
        if (i % 4 === 3) continue;
        if (!(Math.abs(palette[at] - matrix[i]) <= ROUNDING)) {
          palette[at] = matrix[i];
          changed = true;
        }
        at++;
      }
    });
    return changed;
  }
}

/**
 * The inverse transpose of the palette's matrix at `at`, which keeps normals upright under an uneven scale.
 * It is scaled to that matrix's determinant, so that a shrinking joint weighs less in normals, as it does in positions.
 */
function writeNormalMatrix(palette: Float64Array, normalPalette: Float64Array, at: number): void {
  // Each column of cofactors is the cross product of the other two columns.
  for (let column = 0; column < 9; column += 3) {
    const a = at + ((column + 3) % 9);
    const b = at + ((column + 6) % 9);
    normalPalette[at + column] = palette[a + 1] * palette[b + 2] - palette[a + 2] * palette[b + 1];
    normalPalette[at + column + 1] = palette[a + 2] * palette[b] - palette[a] * palette[b + 2];
    normalPalette[at + column + 2] = palette[a] * palette[b + 1] - palette[a + 1] * palette[b];
  }
  let determinant = 0;
  for (let i = at; i < at + 3; i++) determinant += palette[i] * normalPalette[i];
  const scale = determinant === 0 ? 1 : 1 / Math.cbrt(determinant);
  for (let i = at; i < at + 9; i++) normalPalette[i] *= scale;
}

function packInfluences(influences: readonly Influences[], vertexCount: number, jointCount: number): JointWeights {
  const length = vertexCount * SET_SIZE;
  for (const list of influences.flatMap(({ joints, weights }) => [joints, weights])) {
    if (list.length !== length) invalid('the length of joints and of weights', `${length}`, list.length);
  }
  const starts = new Uint32Array(vertexCount + 1);
  const offsets = new Uint32Array(length * influences.length);
  const weights = new Float32Array(offsets.length);
  let used = 0;
  for (let vertex = 0; vertex < vertexCount; vertex++) {
    let total = 0;
    for (const set of influences) {
      for (let at = vertex * SET_SIZE; at < (vertex + 1) * SET_SIZE; at++) {
        if (!(set.weights[at] > 0)) continue;
        const joint = set.joints[at];
        if (!(joint >= 0 && joint < jointCount)) invalid(`a joint of vertex ${vertex}`, `below ${jointCount}`, joint);
        offsets[used] = Math.floor(joint) * PALETTE_STRIDE;
        weights[used++] = set.weights[at];
        total += set.weights[at];
      }
    }
    for (let at = starts[vertex]; at < used; at++) weights[at] /= total;
    starts[vertex + 1] = used;
  }
  return { starts, offsets: offsets.slice(0, used), weights: weights.slice(0, used) };
}

/** Moves each vertex's x, y and z by the palette. `w` is 1 for points and 0 for directions. One without joints stays. */
function blend(
  jointWeights: JointWeights,
  palette: Float64Array,
  from: Float32Array,
  to: Float32Array,
  w: number,
): void {
  const { starts, offsets, weights } = jointWeights;
  const stride = (from.length / (starts.length - 1)) | 0;
  for (let vertex = 0, at = 0; at < from.length; vertex++, at += stride) {
    const x = from[at];
    const y = from[at + 1];
    const z = from[at + 2];
    const start = starts[vertex];
    const end = starts[vertex + 1];
    const unbound = start === end ? 1 : 0;
    let sumX = unbound * x;
    let sumY = unbound * y;
    let sumZ = unbound * z;
    for (let i = start; i < end; i++) {
      const m = offsets[i];
      const weight = weights[i];
      sumX += weight * (palette[m] * x + palette[m + 3] * y + palette[m + 6] * z + palette[m + 9] * w);
      sumY += weight * (palette[m + 1] * x + palette[m + 4] * y + palette[m + 7] * z + palette[m + 10] * w);
      sumZ += weight * (palette[m + 2] * x + palette[m + 5] * y + palette[m + 8] * z + palette[m + 11] * w);
    }
    to[at] = sumX;
    to[at + 1] = sumY;
    to[at + 2] = sumZ;
  }
}
