// SketchUp and others paint the back of a face by writing it again, wound the other way. Drawn from both sides, the two
// would fight over every pixel, so each must show its front alone.
import type { Geometry, Runs } from '../geometry/geometry.ts';
import type { Polygons } from '../geometry/polygons.ts';
import { numberTriples } from '../geometry/triples.ts';
import type { Sections } from './sections.ts';

/** Finds the faces that have a twin: the same outline, wound the other way, in another material. */
export class Twins {
  /**
   * Three integers for each triangle: its area vector, modulo 2^32, after each position is replaced by a hash. Inner
   * edges cancel in a sum of these, so a face's does not depend on how it was cut, and its twin's is the negative.
   */
  readonly #signatures: Int32Array;
  readonly #hasTwin: Uint8Array;

  constructor({ arrays, indices }: Geometry, polygons: Polygons, sections: Sections) {
    this.#signatures = areaVectors(hashPositions(arrays.positions), indices);
    const byFace = this.#signatures.slice();
    polygons.forEach((from, to) => {
      const sum = this.#sumOver([from, to]);
      for (let at = from; at < to; at++) byFace[at] = sum[at % 3];
    });
    this.#hasTwin = findOpposites(byFace, materialNumbers(sections, indices.length));
  }

  /** Sorts a part's corners by whether their face has a twin. */
  divide(runs: Runs): { twinned: number[]; single: number[] } {
    const divided = { twinned: [] as number[], single: [] as number[] };
    for (let at = 0; at < runs.length; at += 2) {
      for (let corner = runs[at]; corner < runs[at + 1]; corner += 3) {
        const list = this.#hasTwin[corner / 3] ? divided.twinned : divided.single;
        if (list[list.length - 1] === corner) list[list.length - 1] += 3;
        else list.push(corner, corner + 3);
      }
    }
    // A closed solid that touches another hides the faces that they share.
    const isTouchingSolid =
      divided.twinned.length > 0 && divided.single.length > 0 && !this.#sumOver(runs).some(Boolean);
    return isTouchingSolid ? { twinned: [], single: Array.from(runs) } : divided;
  }

  #sumOver(runs: Runs): number[] {
    const sum = [0, 0, 0];
    for (let at = 0; at < runs.length; at += 2) {
      for (let i = runs[at]; i < runs[at + 1]; i++) sum[i % 3] = (sum[i % 3] + this.#signatures[i]) | 0;
    }
    return sum;
  }
}

/** MurmurHash3's finaliser. */
function mix(value: number): number {
  const once = Math.imul(value ^ (value >>> 16), 0x85ebca6b);
  const twice = Math.imul(once ^ (once >>> 13), 0xc2b2ae35);
  return twice ^ (twice >>> 16);
}

function hashPositions(positions: Float32Array): Int32Array {
  const bits = new Int32Array(positions.buffer, positions.byteOffset, positions.length);
  const hashes = new Int32Array(positions.length);
  for (let at = 0; at < bits.length; at += 3) {
    let hash = 1;
    // Zero may be written with either sign.
    for (let axis = at; axis < at + 3; axis++) hash = mix(hash + (positions[axis] === 0 ? 0 : bits[axis]));
    for (let axis = at; axis < at + 3; axis++)
      hashes[axis] = hash = mix(hash + (positions[axis] === 0 ? 1 : bits[axis]));
  }
  return hashes;
}

function areaVectors(points: Int32Array, indices: Uint32Array): Int32Array {
  const vectors = new Int32Array(indices.length);
  for (let at = 0; at < indices.length; at += 3) {
    const a = indices[at] * 3;
    const b = indices[at + 1] * 3;
    const c = indices[at + 2] * 3;
    for (let axis = 0, u = 1, v = 2; axis < 3; u = v, v = axis++) {
      const forward = Math.imul(points[b + u] - points[a + u], points[c + v] - points[a + v]);
      vectors[at + axis] = forward - Math.imul(points[b + v] - points[a + v], points[c + u] - points[a + u]);
    }
  }
  return vectors;
}

/** For each triangle, a number above 0 that stands for its material. */
function materialNumbers(sections: Sections, cornerCount: number): Uint32Array {
  const known = new Map<string | undefined, number>();
  const numbers = new Uint32Array(cornerCount / 3);
  sections.forEachRun('triangles', cornerCount, ({ material }, from, to) => {
    if (!known.has(material)) known.set(material, known.size + 1);
    numbers.fill(known.get(material) as number, from / 3, to / 3);
  });
  return numbers;
}

/** Whether the negative of each vector is among them too, with another material. */
function findOpposites(vectors: Int32Array, materials: Uint32Array): Uint8Array {
  const count = vectors.length / 3;
  const numbers = numberTriples(count, 1, (item, triple, at) => {
    const sign = Math.sign(vectors[item * 3]);
    for (let axis = 0; axis < 3; axis++) triple[at + axis] = vectors[item * 3 + axis] * sign;
  });
  const [backward, forward] = [new Uint32Array(count), new Uint32Array(count)];
  for (let item = 0; item < count; item++)
    (vectors[item * 3] < 0 ? backward : forward)[numbers[item]] = materials[item];
  const hasOpposite = new Uint8Array(count);
  for (let item = 0; item < count; item++) {
    const number = numbers[item];
    if (backward[number] && forward[number] && backward[number] !== forward[number]) hasOpposite[item] = 1;
  }
  return hasOpposite;
}
