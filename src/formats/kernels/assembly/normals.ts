// One pass over the triangles gives the normals of smooth vertices, and marks those that may lie on a crease as rough.
import { BY_ANGLE, FLAT } from '../layouts';
import { none, nth, Span, structs } from './memory';
import { face, measureFace, mesh, Point, storeUnit } from './mesh';
import { beginPlaces, findFirstAtPlace } from './table';

/**
 * A vertex is smooth while each triangle lies within 16 degrees of the mean of those before: this is that cosine,
 * squared. The mean drifts, hence less than half the crease angle.
 */
const SMOOTH_COSINE_SQUARED = 0.924;
/** A triangle opposes the mean where they are over 135 degrees apart: this is that cosine, squared. */
const OPPOSED_COSINE_SQUARED = 0.5;

/** How many corners opposed the mean at their vertex, as those of a triangle that is wound the wrong way do. */
export let opposedCorners: u32 = 0;
/** For each vertex, its leader: the first vertex at the same position. Absent where vertices are not welded. */
let leaders = none<Span<u32>>();
/** By leader. */
let roughMarks = none<Span<bool>>();
/** By leader: the smoothing group last seen there, or `FLAT` before any. */
let groupsSeen = none<Span<i32>>();

/** @inline */
export function leaderOf(vertex: u32): u32 {
  return changetype<usize>(leaders) ? leaders[vertex] : vertex;
}

/** @inline */
export function isRough(leader: u32): bool {
  return roughMarks[leader];
}

/** Returns where the normals will be. */
export function beginNormals(positions: Point, vertexCount: u32, welds: bool, hasGroups: bool): Point {
  opposedCorners = 0;
  mesh.positions = positions;
  mesh.vertexCount = vertexCount;
  mesh.normals = structs<Point>(vertexCount);
  memory.fill(changetype<usize>(mesh.normals), 0, vertexCount * offsetof<Point>());
  roughMarks = Span.filled<bool>(vertexCount, 0);
  groupsSeen = hasGroups ? Span.filled<i32>(vertexCount, 0) : none<Span<i32>>();
  leaders = welds ? Span.of<u32>(vertexCount) : none<Span<u32>>();
  if (welds) beginPlaces(changetype<Span<f32>>(positions), vertexCount);
  return mesh.normals;
}

export function findLeaders(from: u32, to: u32): void {
  findFirstAtPlace(from, to, leaders);
}

/** The smoothing group of a triangle, where `groups` holds them if the surface has any. @inline */
export function groupOf(groups: Span<i32>, triangle: u32): i32 {
  return changetype<usize>(groupsSeen) ? groups[triangle] : BY_ANGLE;
}

export function addTriangles(indices: Span<u32>, groups: Span<i32>, count: u32): void {
  for (let i: u32 = 0; i < count; i++) {
    addTriangle(
      leaderOf(indices[i * 3]),
      leaderOf(indices[i * 3 + 1]),
      leaderOf(indices[i * 3 + 2]),
      groupOf(groups, i),
    );
  }
}

function addTriangle(a: u32, b: u32, c: u32, group: i32): void {
  if (!measureFace(a, b, c)) return;
  addCorner(a, face.angleA, group);
  addCorner(b, face.angleB, group);
  addCorner(c, face.angleC, group);
}

/** @inline */
function addCorner(leader: u32, angle: f64, group: i32): void {
  const sum = nth(mesh.normals, leader);
  const x = f64(sum.x);
  const y = f64(sum.y);
  const z = f64(sum.z);
  const along = face.x * x + face.y * y + face.z * z;
  const lengthsSquared = face.length * face.length * (x * x + y * y + z * z);
  if (along * abs(along) < SMOOTH_COSINE_SQUARED * lengthsSquared) {
    roughMarks[leader] = true;
    if (along * abs(along) < -OPPOSED_COSINE_SQUARED * lengthsSquared) opposedCorners++;
  }
  sum.x = f32(x + face.x * angle);
  sum.y = f32(y + face.y * angle);
  sum.z = f32(z + face.z * angle);
  if (!changetype<usize>(groupsSeen)) return;
  if (group === FLAT || (groupsSeen[leader] !== FLAT && groupsSeen[leader] !== group)) roughMarks[leader] = true;
  groupsSeen[leader] = group;
}

/** Turns the sums into normals, and returns how many of the vertices are rough. A leader comes before its followers. */
export function finishSums(from: u32, to: u32): u32 {
  let rough: u32 = 0;
  for (let vertex = from; vertex < to; vertex++) {
    const sum = nth(mesh.normals, leaderOf(vertex));
    storeUnit(nth(mesh.normals, vertex), sum.x, sum.y, sum.z);
    rough += u32(roughMarks[vertex]);
  }
  return rough;
}
