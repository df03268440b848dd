// Culls a large mesh's triangles a group of ids at a time, by a sphere around each group and a cone around its normals.
import { CLUSTER_RUN, Cluster, ClusterRun, Draw, ID_GROUP_SHIFT } from './generated/structs';
import { add, cross, dot, length, mul, splat, sub, wwww, xxxx, yyyy, zzzz } from './simd';
import { frameState } from './thread';

/** Widens each bound by far more than its rounding. */
const SLACK: f32 = 1.001;
/** No cone this wide ever faces away as a whole. */
const OPEN_CONE: f32 = 2;

export function measureClusters(item: u32): void {
  const run = changetype<ClusterRun>(frameState.items + item * ClusterRun.BYTES);
  const draw = run.draw;
  const end = min(run.firstTriangle + CLUSTER_RUN, draw.primitiveCount);
  for (let first = run.firstTriangle; first < end; first += 1 << ID_GROUP_SHIFT) {
    measureCluster(draw, first, min(first + (1 << ID_GROUP_SHIFT), end));
  }
}

/** @inline */
function clusterOf(draw: Draw, triangle: u32): Cluster {
  return changetype<Cluster>(draw.clusters + (triangle >> ID_GROUP_SHIFT) * Cluster.BYTES);
}

/** @inline */
function cornerOf(draw: Draw, triangle: u32, corner: u32): v128 {
  return v128.load(draw.positions + load<u32>(draw.indices + (triangle * 3 + corner) * 4) * 12);
}

/** NaN for a triangle without area, which then keeps its cluster from ever facing away. @inline */
function normalOf(draw: Draw, triangle: u32): v128 {
  const a = cornerOf(draw, triangle, 0);
  const normal = cross(sub(cornerOf(draw, triangle, 1), a), sub(cornerOf(draw, triangle, 2), a));
  return mul(normal, splat(1 / length(normal)));
}

function measureCluster(draw: Draw, first: u32, end: u32): void {
  let least = splat(Infinity);
  let greatest = splat(-Infinity);
  let normals = splat(0);
  for (let triangle = first; triangle < end; triangle++) {
    for (let corner: u32 = 0; corner < 3; corner++) {
      least = f32x4.pmin(least, cornerOf(draw, triangle, corner));
      greatest = f32x4.pmax(greatest, cornerOf(draw, triangle, corner));
    }
    normals = add(normals, normalOf(draw, triangle));
  }
  const axis = mul(normals, splat(1 / length(normals)));
  let widestCosine: f32 = 1;
  for (let triangle = first; triangle < end; triangle++)
    widestCosine = min(widestCosine, dot(axis, normalOf(draw, triangle)));

  const cluster = clusterOf(draw, first);
  cluster.center = mul(add(least, greatest), splat(0.5));
  cluster.radius = (length(sub(greatest, least)) / 2) * SLACK;
  cluster.axis = axis;
  cluster.sine = widestCosine > 0 ? sqrt(SLACK - widestCosine * widestCosine) : OPEN_CONE;
}

// The four sides of the view, one in each lane, as planes in the mesh's space that are above 0 inside.
let sidesX = splat(0);
let sidesY = splat(0);
let sidesZ = splat(0);
let sidesW = splat(0);
let sideLengths = splat(0);
// A triangle with the normal n at the point p is culled where n . (awayScale p + awayOffset) is above 0.
let awayScale: f32 = 0;
let awayOffset = splat(0);

/** Takes the columns of the matrix from the mesh to the screen, and half the screen's size. */
export function aimClusters(x: v128, y: v128, z: v128, w: v128, halfSize: v128, culledSign: f32): void {
  sidesX = sidesOf(x, halfSize);
  sidesY = sidesOf(y, halfSize);
  sidesZ = sidesOf(z, halfSize);
  sidesW = sidesOf(w, halfSize);
  sideLengths = f32x4.sqrt(add(add(mul(sidesX, sidesX), mul(sidesY, sidesY)), mul(sidesZ, sidesZ)));

  // A triangle's area on the screen has the sign of the determinant of its corners' (x, y, w).
  const acrossYZ = cross(withoutDepth(y), withoutDepth(z));
  const acrossZX = cross(withoutDepth(z), withoutDepth(x));
  const acrossXY = cross(withoutDepth(x), withoutDepth(y));
  const origin = mul(withoutDepth(w), splat(culledSign));
  awayScale = dot(withoutDepth(x), acrossYZ) * culledSign;
  awayOffset = f32x4(dot(origin, acrossYZ), dot(origin, acrossZX), dot(origin, acrossXY), 0);
}

/** @inline */
function sidesOf(column: v128, halfSize: v128): v128 {
  const limits = mul(wwww(column), v128.shuffle<u32>(halfSize, halfSize, 0, 0, 1, 1));
  return add(limits, mul(v128.shuffle<u32>(column, column, 0, 0, 1, 1), f32x4(1, -1, 1, -1)));
}

/** @inline */
function withoutDepth(column: v128): v128 {
  return v128.shuffle<u32>(column, column, 0, 1, 3, 3);
}

/** Whether the cluster that starts at a triangle of the aimed instance is out of view, or all culled. */
export function isClusterHidden(draw: Draw, triangle: u32): bool {
  const cluster = clusterOf(draw, triangle);
  const center = cluster.center;
  const heights = add(
    add(mul(sidesX, xxxx(center)), mul(sidesY, yyyy(center))),
    add(mul(sidesZ, zzzz(center)), sidesW),
  );
  if (v128.any_true(f32x4.lt(heights, mul(sideLengths, splat(-cluster.radius))))) return true;
  const away = add(mul(center, splat(awayScale)), awayOffset);
  return dot(cluster.axis, away) > cluster.sine * length(away) + 2 * cluster.radius * abs(awayScale);
}
