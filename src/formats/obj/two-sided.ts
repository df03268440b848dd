// SketchUp and others paint the back of a face by writing it again, wound the other way. Drawn from both sides, the two
// would fight over every pixel, so each must show its front alone.
import type { Geometry, Runs } from '../geometry/geometry.ts';
import type { Polygons } from '../geometry/polygons.ts';
import { numberTriples } from '../geometry/triples.ts';
import type { Sections } from './sections.ts';

/** The stretch of corners that a face's triangles take. */
type Face = readonly [from: number, to: number];

/** Slots for each vertex in the table of places. Two places that share one only make more faces worth comparing. */
const SLOTS_PER_VERTEX = 4;
const MOST_SLOT_BITS = 26;
const SHARED = -1;

/** Finds the faces that have a twin: the same outline, wound the other way, in another material. */
export class Twins {
  readonly #geometry: Geometry;
  /** For each triangle. */
  readonly #hasTwin: Uint8Array;

  /** Nothing where no face has a twin. */
  static find(geometry: Geometry, polygons: Polygons, sections: Sections): Twins | undefined {
    const materials = materialNumbers(sections, geometry.indices.length);
    const faces = facesAmong(onSharedPlaces(geometry, materials), polygons);
    const twinned = withOpposites(faces, geometry, materials);
    return twinned.length > 0 ? new Twins(geometry, twinned) : undefined;
  }

  private constructor(geometry: Geometry, faces: readonly Face[]) {
    this.#geometry = geometry;
    this.#hasTwin = new Uint8Array(geometry.indices.length / 3);
    for (const [from, to] of faces) this.#hasTwin.fill(1, from / 3, to / 3);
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
      divided.twinned.length > 0 && divided.single.length > 0 && !signatureOf(this.#geometry, runs).some(Boolean);
    return isTouchingSolid ? { twinned: [], single: Array.from(runs) } : divided;
  }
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

/** MurmurHash3's finaliser. */
function mix(value: number): number {
  const once = Math.imul(value ^ (value >>> 16), 0x85ebca6b);
  const twice = Math.imul(once ^ (once >>> 13), 0xc2b2ae35);
  return twice ^ (twice >>> 16);
}

function bitsOf(values: Float32Array): Int32Array {
  return new Int32Array(values.buffer, values.byteOffset, values.length);
}

/** Each seed gives another hash of a vertex's position. */
function hashOf(bits: Int32Array, vertex: number, seed: number): number {
  let hash = seed;
  // Zero may be written with either sign.
  for (let at = vertex * 3; at < vertex * 3 + 3; at++) hash = mix((hash + (bits[at] << 1 ? bits[at] : 0)) | 0);
  return hash;
}

/** Whether each triangle's corners all lie where another material has one too. In most files few do. */
function onSharedPlaces({ arrays, indices, vertexCount }: Geometry, materials: Uint32Array): Uint8Array {
  const owners = ownersOfVertices(indices, materials, vertexCount);
  const slotBits = Math.min(Math.ceil(Math.log2(vertexCount * SLOTS_PER_VERTEX)), MOST_SLOT_BITS);
  const slots = slotsOf(bitsOf(arrays.positions), slotBits);
  const byPlace = ownersOfPlaces(owners, slots, 2 ** slotBits);
  for (let vertex = 0; vertex < vertexCount; vertex++) owners[vertex] = byPlace[slots[vertex]];
  return allShared(indices, owners);
}

/** An owner is a material's number, `SHARED`, or 0 for none. */
function jointOwner(known: number, added: number): number {
  if (known === 0 || known === added) return added;
  return added === 0 ? known : SHARED;
}

function ownersOfVertices(indices: Uint32Array, materials: Uint32Array, vertexCount: number): Int32Array {
  const owners = new Int32Array(vertexCount);
  for (let at = 0; at < indices.length; at++)
    owners[indices[at]] = jointOwner(owners[indices[at]], materials[(at / 3) | 0]);
  return owners;
}

function slotsOf(bits: Int32Array, slotBits: number): Int32Array {
  const slots = new Int32Array(bits.length / 3);
  for (let vertex = 0; vertex < slots.length; vertex++) slots[vertex] = hashOf(bits, vertex, 1) >>> (32 - slotBits);
  return slots;
}

function ownersOfPlaces(owners: Int32Array, slots: Int32Array, slotCount: number): Int32Array {
  const byPlace = new Int32Array(slotCount);
  for (let vertex = 0; vertex < slots.length; vertex++)
    byPlace[slots[vertex]] = jointOwner(byPlace[slots[vertex]], owners[vertex]);
  return byPlace;
}

function allShared(indices: Uint32Array, owners: Int32Array): Uint8Array {
  const isShared = new Uint8Array(indices.length / 3);
  for (let triangle = 0, at = 0; at < indices.length; triangle++, at += 3) {
    if (owners[indices[at]] !== SHARED) continue;
    if (owners[indices[at + 1]] === SHARED && owners[indices[at + 2]] === SHARED) isShared[triangle] = 1;
  }
  return isShared;
}

/** The faces that start with a marked triangle. It clears the marks of polygons. */
function facesAmong(marks: Uint8Array, polygons: Polygons): Face[] {
  const faces: Face[] = [];
  polygons.forEach((from, to) => {
    if (!marks[from / 3]) return;
    faces.push([from, to]);
    marks.fill(0, from / 3, to / 3);
  });
  for (let at = marks.indexOf(1); at >= 0; at = marks.indexOf(1, at + 1)) faces.push([at * 3, at * 3 + 3]);
  return faces;
}

/**
 * The area vector of some triangles, modulo 2^32, after each position is replaced by three hashes. Inner edges cancel,
 * so it depends on the outline alone: a twin's is the negative, and a closed surface's is zero.
 */
function signatureOf({ arrays, indices }: Geometry, runs: Runs): number[] {
  const bits = bitsOf(arrays.positions);
  const sum = [0, 0, 0];
  const pointAt = (corner: number): number[] => [
    hashOf(bits, indices[corner], 1),
    hashOf(bits, indices[corner], 2),
    hashOf(bits, indices[corner], 3),
  ];
  const addEdge = (from: number[], to: number[]): void => {
    for (let axis = 0, u = 1, v = 2; axis < 3; u = v, v = axis++) {
      sum[axis] = (sum[axis] + Math.imul(from[u], to[v]) - Math.imul(from[v], to[u])) | 0;
    }
  };
  for (let run = 0; run < runs.length; run += 2) {
    for (let at = runs[run]; at < runs[run + 1]; at += 3) {
      const [a, b, c] = [pointAt(at), pointAt(at + 1), pointAt(at + 2)];
      addEdge(a, b);
      addEdge(b, c);
      addEdge(c, a);
    }
  }
  return sum;
}

/** The faces whose signature is the negative of another's, in another material. */
function withOpposites(faces: readonly Face[], geometry: Geometry, materials: Uint32Array): Face[] {
  const isBackward = new Uint8Array(faces.length);
  const numbers = numberTriples(faces.length, 1, (face, triple, at) => {
    const signature = signatureOf(geometry, faces[face]);
    isBackward[face] = Number(signature[0] < 0);
    for (let axis = 0; axis < 3; axis++) triple[at + axis] = signature[axis] * Math.sign(signature[0]);
  });
  const [backward, forward] = [new Uint32Array(faces.length), new Uint32Array(faces.length)];
  for (const [face, [from]] of faces.entries())
    (isBackward[face] ? backward : forward)[numbers[face]] = materials[from / 3];
  return faces.filter((_, face) => {
    const number = numbers[face];
    return backward[number] && forward[number] && backward[number] !== forward[number];
  });
}
