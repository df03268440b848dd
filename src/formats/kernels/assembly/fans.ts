// Sorts the corners at each rough vertex into fans, which are the runs between its sharp edges. The first fan keeps
// the vertex, and each of the others gets a copy with a normal of its own.
import { BY_ANGLE, FLAT } from '../layouts';
import { none, nth, Span, structs } from './memory';
import { CREASE_COSINE, face, measureFace, mesh, Point, storeUnit, Vector } from './mesh';
import { groupOf, isRough, leaderOf } from './normals';

/** An edge seldom has more triangles than two front ones and two back ones. The bound keeps the time linear. */
const MOST_TRIANGLES_ON_EDGE = 4;
const NONE = u32.MAX_VALUE;

/** A corner at a rough vertex. */
@unmanaged
class Corner {
  /** Its place among the surface's indices. */
  place: u32 = 0;
  vertex: u32 = 0;
  // The leaders of the triangle's other vertices.
  ahead: u32 = 0;
  behind: u32 = 0;
  group: i32 = 0;
  /** The previous corner with the same leader. */
  link: u32 = 0;
}

/** One triangle's part of the fan around the vertex being processed. As a vector it is its triangle's unit normal. */
@unmanaged
class Wedge extends Vector {
  // Where the wedge heads a fan: the sum of the fan's weighted normals.
  sumX: f64 = 0;
  sumY: f64 = 0;
  sumZ: f64 = 0;
  weight: f64 = 0;
  corner: Corner = none<Corner>();
  /** Its parent in the union-find forest, whose root heads its fan. */
  parent: u32 = 0;
  /** The previous wedge with the same vertex ahead. */
  sameEdge: u32 = 0;
  // Where the wedge heads a fan: the vertex that last asked for its normal, and the one that was given it.
  asker: u32 = 0;
  given: u32 = 0;

  @inline
  get sum(): Vector {
    return changetype<Vector>(changetype<usize>(this) + offsetof<Wedge>('sumX'));
  }
}

let corners = none<Corner>();
let cornerCount: u32 = 0;
/** By leader. */
let lastCorners = none<Span<u32>>();
/** By leader: the last wedge that has it ahead. */
let wedgesToward = none<Span<u32>>();
let isTaken = none<Span<bool>>();
let wedges = none<Wedge>();
let wedgeCapacity: u32 = 0;

/** For each copy, the vertex that it copies. */
export let copySources = none<Span<u32>>();
export let copyNormals = none<Point>();
export let copyCount: u32 = 0;
/** For each corner that moves to a copy: its place, and the copy. */
export let moves = none<Span<u32>>();
export let moveCount: u32 = 0;

export function countRoughCorners(indices: Span<u32>, count: u32): u32 {
  let rough: u32 = 0;
  for (let i: u32 = 0; i < count; i++) rough += u32(isRough(leaderOf(indices[i])));
  return rough;
}

export function beginFans(roughCorners: u32): void {
  corners = structs<Corner>(roughCorners);
  lastCorners = Span.filled<u32>(mesh.vertexCount, 0xff);
  wedgesToward = Span.filled<u32>(mesh.vertexCount, 0xff);
  isTaken = Span.filled<bool>(mesh.vertexCount, 0);
  copySources = Span.of<u32>(roughCorners);
  copyNormals = structs<Point>(roughCorners);
  moves = Span.of<u32>(roughCorners * 2);
  cornerCount = copyCount = moveCount = wedgeCapacity = 0;
}

/** Notes the rough corners of `count` triangles, the first of which is the surface's `first`. */
export function keepRoughCorners(indices: Span<u32>, groups: Span<i32>, first: u32, count: u32): void {
  for (let i: u32 = 0; i < count * 3; i++) {
    const leader = leaderOf(indices[i]);
    if (!isRough(leader)) continue;
    const side = i % 3;
    const corner = nth(corners, cornerCount);
    corner.place = first * 3 + i;
    corner.vertex = indices[i];
    corner.ahead = leaderOf(indices[i - side + ((side + 1) % 3)]);
    corner.behind = leaderOf(indices[i - side + ((side + 2) % 3)]);
    corner.group = groupOf(groups, i / 3);
    corner.link = lastCorners[leader];
    lastCorners[leader] = cornerCount++;
  }
}

export function splitFans(from: u32, to: u32): void {
  for (let leader = from; leader < to; leader++) if (isRough(leader)) splitVertex(leader);
}

function splitVertex(leader: u32): void {
  const count = measureWedges(leader);
  for (let i: u32 = 0; i < count; i++) joinAcrossEdge(i);
  for (let i: u32 = 0; i < count; i++) {
    const wedge = nth(wedges, i);
    const sum = nth(wedges, headOf(i)).sum;
    sum.set(sum.x + wedge.x * wedge.weight, sum.y + wedge.y * wedge.weight, sum.z + wedge.z * wedge.weight);
    wedgesToward[wedge.corner.ahead] = NONE;
  }
  for (let i: u32 = 0; i < count; i++) {
    const wedge = nth(wedges, i);
    const vertex = vertexFor(wedge, nth(wedges, headOf(i)));
    if (vertex === wedge.corner.vertex) continue;
    moves[moveCount * 2] = wedge.corner.place;
    moves[moveCount * 2 + 1] = vertex;
    moveCount++;
  }
}

/** Makes a wedge of each corner whose triangle has an area, and returns their number. */
function measureWedges(leader: u32): u32 {
  let count: u32 = 0;
  for (let at = lastCorners[leader]; at !== NONE; at = nth(corners, at).link) count++;
  if (count > wedgeCapacity) {
    wedgeCapacity = count * 2;
    wedges = structs<Wedge>(wedgeCapacity);
  }
  count = 0;
  for (let at = lastCorners[leader]; at !== NONE; at = nth(corners, at).link) {
    const corner = nth(corners, at);
    if (!measureFace(leader, corner.ahead, corner.behind)) continue;
    const wedge = nth(wedges, count);
    const scale = 1 / face.length;
    wedge.set(face.x * scale, face.y * scale, face.z * scale);
    wedge.sum.set(0, 0, 0);
    wedge.weight = face.length * face.angleA;
    wedge.corner = corner;
    wedge.parent = count;
    wedge.asker = NONE;
    wedge.sameEdge = wedgesToward[corner.ahead];
    wedgesToward[corner.ahead] = count++;
  }
  return count;
}

/** The vertex behind one corner is ahead of its neighbour. */
function joinAcrossEdge(index: u32): void {
  const wedge = nth(wedges, index);
  const group = wedge.corner.group;
  if (group === FLAT) return;
  let at = wedgesToward[wedge.corner.behind];
  for (let tries = 0; at !== NONE && tries < MOST_TRIANGLES_ON_EDGE; tries++) {
    const other = nth(wedges, at);
    const isSmooth = other.corner.group === group && (group !== BY_ANGLE || wedge.dot(other) >= CREASE_COSINE);
    if (isSmooth) nth(wedges, headOf(index)).parent = headOf(at);
    at = other.sameEdge;
  }
}

/** Halves the path on its way. */
function headOf(index: u32): u32 {
  let at = index;
  for (let wedge = nth(wedges, at); wedge.parent !== at; wedge = nth(wedges, at)) {
    wedge.parent = nth(wedges, wedge.parent).parent;
    at = wedge.parent;
  }
  return at;
}

function vertexFor(wedge: Wedge, head: Wedge): u32 {
  const vertex = wedge.corner.vertex;
  // At the tip of a cone every edge is smooth, yet the mean normal suits none of the triangles.
  const least = wedge.corner.group === BY_ANGLE ? CREASE_COSINE * sqrt(head.sum.dot(head.sum)) : 0;
  if (wedge.dot(head.sum) <= least) return withNormal(vertex, wedge);
  if (head.asker !== vertex) head.given = withNormal(vertex, head.sum);
  head.asker = vertex;
  return head.given;
}

/** Gives the normal to the vertex if that is still free, and otherwise to a copy. */
function withNormal(vertex: u32, normal: Vector): u32 {
  const isCopy = isTaken[vertex];
  storeUnit(isCopy ? nth(copyNormals, copyCount) : nth(mesh.normals, vertex), normal.x, normal.y, normal.z);
  isTaken[vertex] = true;
  if (!isCopy) return vertex;
  copySources[copyCount] = vertex;
  return mesh.vertexCount + copyCount++;
}
