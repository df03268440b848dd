// Finds the faces that have a twin: the same outline, wound the other way, in another material.
import { none, nth, Span, structs } from './memory';
import { beginPlaces, beginTable, findFirstAtPlace, numberTriples } from './table';

/** The stretch of corners that a face's triangles take. */
@unmanaged
class Polygon {
  from: u32 = 0;
  to: u32 = 0;
  isBackward: bool = false;
}

/**
 * The area vector of some triangles, modulo 2^32, after each position is replaced by three hashes. Inner edges cancel,
 * so it depends on the outline alone: a twin's is the negative, and a closed surface's is zero.
 */
@unmanaged
class Signature {
  x: i32 = 0;
  y: i32 = 0;
  z: i32 = 0;
}

/** In place of a material's number, where several use a position. */
const SHARED = u32.MAX_VALUE;

/** For each corner, the first vertex that has its position. */
let corners = none<Span<u32>>();
/** For each triangle. */
export let hasTwin = none<Span<bool>>();

/** Welds the corners by position. It rewrites `indices`, which the functions below then read. */
export function beginTwins(positions: Span<f32>, vertexCount: u32, indices: Span<u32>, cornerCount: u32): void {
  const firsts = Span.of<u32>(vertexCount);
  beginPlaces(positions, vertexCount);
  findFirstAtPlace(0, vertexCount, firsts);
  for (let corner: u32 = 0; corner < cornerCount; corner++) indices[corner] = firsts[indices[corner]];
  corners = indices;
}

/**
 * Fills `hasTwin`, and returns whether any triangle has. `materials` has a number above 0 for each triangle, and `fans`
 * each polygon's first corner and number of sides, in order.
 */
export function findTwins(materials: Span<u32>, triangles: u32, vertices: u32, fans: Span<u32>, fanCount: u32): bool {
  const owners = ownersOfPositions(materials, triangles, vertices);
  const candidates = structs<Polygon>(triangles);
  let count: u32 = 0;
  for (let from: u32 = 0, fan: u32 = 0; from < triangles * 3; ) {
    const sides = fan < fanCount && fans[fan * 2] === from ? fans[fan++ * 2 + 1] : 3;
    const to = from + (sides - 2) * 3;
    if (owners[corners[from]] === SHARED && isAllShared(owners, from, to)) {
      nth(candidates, count).from = from;
      nth(candidates, count++).to = to;
    }
    from = to;
  }
  hasTwin = Span.filled<bool>(triangles, 0);
  return markOpposites(candidates, count, materials);
}

/** Whether the triangles of some runs, each a first corner and an end, make a surface without a border. */
export function isClosed(runs: Span<u32>, runCount: u32): bool {
  const sum = changetype<Signature>(memory.data(offsetof<Signature>()));
  memory.fill(changetype<usize>(sum), 0, offsetof<Signature>());
  for (let run: u32 = 0; run < runCount; run++) addTriangles(sum, runs[run * 2], runs[run * 2 + 1]);
  return (sum.x | sum.y | sum.z) === 0;
}

/** For each position, the one material that uses it, or `SHARED`. */
function ownersOfPositions(materials: Span<u32>, triangles: u32, vertices: u32): Span<u32> {
  const owners = Span.filled<u32>(vertices, 0);
  for (let triangle: u32 = 0; triangle < triangles; triangle++) {
    claim(owners, corners[triangle * 3], materials[triangle]);
    claim(owners, corners[triangle * 3 + 1], materials[triangle]);
    claim(owners, corners[triangle * 3 + 2], materials[triangle]);
  }
  return owners;
}

/** @inline */
function claim(owners: Span<u32>, position: u32, material: u32): void {
  const known = owners[position];
  if (known !== material) owners[position] = known === 0 ? material : SHARED;
}

/** Only a face whose corners all lie where another material has one too can have a twin. In most files few do. */
function isAllShared(owners: Span<u32>, from: u32, to: u32): bool {
  for (let corner = from; corner < to; corner++) if (owners[corners[corner]] !== SHARED) return false;
  return true;
}

/** Marks the faces whose signature is the negative of another's, in another material. */
function markOpposites(faces: Polygon, count: u32, materials: Span<u32>): bool {
  const outlines = numberOutlines(faces, count);
  // The materials of each outline's two sides.
  const sides = Span.filled<u32>(count * 2, 0);
  for (let i: u32 = 0; i < count; i++) {
    sides[outlines[i] * 2 + u32(nth(faces, i).isBackward)] = materials[nth(faces, i).from / 3];
  }
  let hasAny = false;
  for (let i: u32 = 0; i < count; i++) {
    const front = sides[outlines[i] * 2];
    const back = sides[outlines[i] * 2 + 1];
    if (front === 0 || back === 0 || front === back) continue;
    for (let corner = nth(faces, i).from; corner < nth(faces, i).to; corner += 3) hasTwin[corner / 3] = true;
    hasAny = true;
  }
  return hasAny;
}

/** Gives faces with the same outline the same number, and notes which way round each goes. */
function numberOutlines(faces: Polygon, count: u32): Span<u32> {
  const words = Span.filled<u32>(count * 3, 0);
  for (let i: u32 = 0; i < count; i++) {
    const face = nth(faces, i);
    const signature = nth(changetype<Signature>(words), i);
    addTriangles(signature, face.from, face.to);
    face.isBackward = signature.x < 0;
    if (!face.isBackward) continue;
    signature.x = -signature.x;
    signature.y = -signature.y;
    signature.z = -signature.z;
  }
  beginTable(count);
  numberTriples(words, count);
  return words;
}

function addTriangles(sum: Signature, from: u32, to: u32): void {
  for (let corner = from; corner < to; corner += 3) {
    addEdge(sum, corners[corner], corners[corner + 1]);
    addEdge(sum, corners[corner + 1], corners[corner + 2]);
    addEdge(sum, corners[corner + 2], corners[corner]);
  }
}

/** Adds the cross product of the edge's two ends. */
function addEdge(sum: Signature, from: u32, to: u32): void {
  sum.x += hashOf(from, 1) * hashOf(to, 2) - hashOf(from, 2) * hashOf(to, 1);
  sum.y += hashOf(from, 2) * hashOf(to, 0) - hashOf(from, 0) * hashOf(to, 2);
  sum.z += hashOf(from, 0) * hashOf(to, 1) - hashOf(from, 1) * hashOf(to, 0);
}

/** MurmurHash3's finaliser, of a number for each vertex and axis. @inline */
function hashOf(vertex: u32, axis: u32): i32 {
  const key = vertex * 3 + axis + 1;
  const once = (key ^ (key >>> 16)) * 0x85ebca6b;
  const twice = (once ^ (once >>> 13)) * 0xc2b2ae35;
  return i32(twice ^ (twice >>> 16));
}
