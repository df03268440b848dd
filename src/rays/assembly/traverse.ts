// One ray at a time, against four boxes or four triangles at once.
import { ImageSpan, Workspace } from '../../cpu/assembly/generated/structs';
import { add, greatestLane, leastLane, mul, splat, sub, wwww, xxxx, yyyy, zzzz } from '../../cpu/assembly/simd';
import { BvhLeaf, BvhNode, INSTANCE_TAG, LEAF_TAG, Ray, RayInstance } from './generated/structs';

/** A box's far side is moved out by more than the rounding in its distance (Ize 2013). */
const BOX_SLACK: f32 = 1.0000005;
/** An entry of the stack is the distance to a child's box, and the child. */
const ENTRY_BYTES = 8;
/** Each of at most 34 levels of two hierarchies leaves three entries. */
export const STACK_BYTES = 4096;

let ray = changetype<Ray>(0);
/**
 * In the present mesh: the ray's two lesser axes and its greatest, two bits each; its origin and slopes in that order.
 */
let shearAxes = 0;
let shearOrigin = f32x4(0, 0, 0, 0);
let shearSlopes = f32x4(0, 0, 0, 0);

/**
 * Finds the ray's nearest hit. True where it met an instance that stops its kind, which may not be the nearest. @inline */
export function intersect(given: Ray, root: usize, stack: usize): bool {
  ray = given;
  given.instance = 0;
  given.distance = given.far;
  return walkInstances(root, stack);
}

export function castRay(workspace: Workspace, span: ImageSpan): void {
  intersect(changetype<Ray>(span.arguments), span.target, workspace.records);
}

/** It stays finite, so that a ray along a box's side gives no NaN. @inline */
function reciprocal(direction: v128): v128 {
  return f32x4.pmax(f32x4.pmin(f32x4.div(splat(1), direction), splat(1e30)), splat(-1e30));
}

/**
 * The distances at which a ray enters a node's boxes, with each lane's number in its low bits; all bits set for a miss.
 * @inline */
function entryKeys(node: usize, origin: v128, inverse: v128, signs: i32, near: v128, far: v128): v128 {
  const x = (signs & 1) << 4;
  const y = (signs & 2) << 3;
  const z = (signs & 4) << 2;
  const enterX = mul(sub(v128.load(node + x), xxxx(origin)), xxxx(inverse));
  const enterY = mul(sub(v128.load(node + y, 32), yyyy(origin)), yyyy(inverse));
  const enterZ = mul(sub(v128.load(node + z, 64), zzzz(origin)), zzzz(inverse));
  const leaveX = mul(sub(v128.load(node + (x ^ 16)), xxxx(origin)), xxxx(inverse));
  const leaveY = mul(sub(v128.load(node + (y ^ 16), 32), yyyy(origin)), yyyy(inverse));
  const leaveZ = mul(sub(v128.load(node + (z ^ 16), 64), zzzz(origin)), zzzz(inverse));
  const enter = f32x4.pmax(f32x4.pmax(near, enterX), f32x4.pmax(enterY, enterZ));
  const leave = f32x4.pmin(f32x4.pmin(far, leaveX), f32x4.pmin(leaveY, leaveZ));
  const keys = v128.or(v128.and(enter, i32x4.splat(~3)), i32x4(0, 1, 2, 3));
  return v128.or(keys, f32x4.gt(enter, mul(leave, splat(BOX_SLACK))));
}

/** Sorts four keys as unsigned numbers, the least first, by a network of three steps. @inline */
function sorted(keys: v128): v128 {
  const pairs = v128.shuffle<u32>(keys, keys, 1, 0, 3, 2);
  const a = v128.shuffle<u32>(i32x4.min_u(keys, pairs), i32x4.max_u(keys, pairs), 0, 5, 2, 7);
  const halves = v128.shuffle<u32>(a, a, 2, 3, 0, 1);
  const b = v128.shuffle<u32>(i32x4.min_u(a, halves), i32x4.max_u(a, halves), 0, 1, 6, 7);
  const middle = v128.shuffle<u32>(b, b, 0, 2, 1, 3);
  return v128.shuffle<u32>(i32x4.min_u(b, middle), i32x4.max_u(b, middle), 0, 1, 6, 7);
}

/** @inline */
function childOf(node: usize, key: i32): usize {
  return load<usize>(node + ((key & 3) << 2), BvhNode.childrenOffset);
}

/** Writes an entry, and keeps it if its key is a hit. @inline */
function push(top: usize, node: usize, key: i32): usize {
  store<i32>(top, key & ~3);
  store<usize>(top, childOf(node, key), 4);
  return top + (~key >>> 31) * ENTRY_BYTES;
}

/** @inline */
function walk(root: usize, bottom: usize, origin: v128, direction: v128, instance: usize, inMesh: bool): bool {
  const inverse = reciprocal(direction);
  const signs = i32x4.bitmask(inverse);
  const near = splat(ray.near);
  let top = bottom;
  let child = root;
  while (true) {
    if (child & (LEAF_TAG | INSTANCE_TAG)) {
      if (inMesh ? meetsLeaf(child - LEAF_TAG, origin, direction, instance) : meetsInstance(child - INSTANCE_TAG, top))
        return true;
    } else {
      const keys = entryKeys(child, origin, inverse, signs, near, splat(ray.distance));
      const hits = i32x4.bitmask(keys) ^ 15;
      if (hits !== 0) {
        if ((hits & (hits - 1)) === 0) child = childOf(child, ctz(hits));
        else {
          const order = sorted(keys);
          top = push(top, child, i32x4.extract_lane(order, 3));
          top = push(top, child, i32x4.extract_lane(order, 2));
          top = push(top, child, i32x4.extract_lane(order, 1));
          child = childOf(child, i32x4.extract_lane(order, 0));
        }
        continue;
      }
    }
    do {
      if (top === bottom) return false;
      top -= ENTRY_BYTES;
    } while (load<f32>(top) > ray.distance * BOX_SLACK);
    child = load<usize>(top, 4);
  }
}

function walkInstances(root: usize, stack: usize): bool {
  return walk(root, stack, v128.load(ray.origin), v128.load(ray.direction), 0, false);
}

/** @inline */
function transformed(instance: RayInstance, vector: v128): v128 {
  const columns = i32x4(-1, -1, -1, 0);
  const x = mul(v128.and(v128.load(instance.inverseX), columns), xxxx(vector));
  const y = mul(v128.and(v128.load(instance.inverseY), columns), yyyy(vector));
  return add(add(x, y), mul(v128.and(v128.load(instance.inverseZ), columns), zzzz(vector)));
}

function meetsInstance(address: usize, stack: usize): bool {
  const instance = changetype<RayInstance>(address);
  if (!(instance.metBy & ray.kind)) return false;
  const origin = transformed(
    instance,
    sub(v128.load(ray.origin), v128.and(v128.load(instance.origin), i32x4(-1, -1, -1, 0))),
  );
  const direction = transformed(instance, v128.load(ray.direction));
  setUpShear(origin, direction);
  return walk(instance.root, stack, origin, direction, address, true);
}

/** @inline */
function setUpShear(origin: v128, direction: v128): void {
  const size = f32x4.abs(direction);
  const z = ctz(i32x4.bitmask(f32x4.eq(size, greatestLane(size))) | 4);
  const x = select(0, z + 1, z === 2);
  const y = 3 - x - z;
  const order = i32x4.add(i32x4.mul(i32x4(x, y, z, z), i32x4.splat(0x04040404)), i32x4.splat(0x03020100));
  const along = i8x16.swizzle(direction, order);
  shearAxes = x | (y << 2) | (z << 4);
  shearOrigin = i8x16.swizzle(origin, order);
  shearSlopes = f32x4.div(along, wwww(along));
}

/** @inline */
function crossed(ax: v128, ay: v128, bx: v128, by: v128): v128 {
  return sub(mul(ax, by), mul(ay, bx));
}

/** A corner's coordinate along an axis, from the ray's origin. @inline */
function relative(leaf: usize, corner: i32, axis: i32, from: v128): v128 {
  return sub(v128.load(leaf + corner * BvhLeaf.firstBytes + axis * 16), from);
}

/**
 * Each edge's side of the ray is d . (a x b), worked out alike by both of its triangles but for the sign, so that no
 * ray slips between them. The products are taken along the ray (Woop, Benthin and Wald 2013), which keeps small
 * triangles precise. @inline
 */
function meetsLeaf(leaf: usize, origin: v128, direction: v128, instance: usize): bool {
  const x = shearAxes & 3;
  const y = (shearAxes >> 2) & 3;
  const z = shearAxes >> 4;
  const from = shearOrigin;
  const shear = shearSlopes;
  const az = relative(leaf, 0, z, zzzz(from));
  const bz = relative(leaf, 1, z, zzzz(from));
  const cz = relative(leaf, 2, z, zzzz(from));
  const ax = sub(relative(leaf, 0, x, xxxx(from)), mul(xxxx(shear), az));
  const ay = sub(relative(leaf, 0, y, yyyy(from)), mul(yyyy(shear), az));
  const bx = sub(relative(leaf, 1, x, xxxx(from)), mul(xxxx(shear), bz));
  const by = sub(relative(leaf, 1, y, yyyy(from)), mul(yyyy(shear), bz));
  const cx = sub(relative(leaf, 2, x, xxxx(from)), mul(xxxx(shear), cz));
  const cy = sub(relative(leaf, 2, y, yyyy(from)), mul(yyyy(shear), cz));
  const u = crossed(bx, by, cx, cy);
  const v = crossed(cx, cy, ax, ay);
  const w = crossed(ax, ay, bx, by);
  const least = f32x4.pmin(f32x4.pmin(u, v), w);
  const most = f32x4.pmax(f32x4.pmax(u, v), w);
  // Both hold for a triangle that is seen edge on.
  const candidates = v128.xor(f32x4.ge(least, splat(0)), f32x4.le(most, splat(0)));
  if (!v128.any_true(candidates)) return false;

  const distance = distanceToPlanes(leaf, origin, direction);
  const inRange = v128.and(f32x4.gt(distance, splat(ray.near)), f32x4.lt(distance, splat(ray.distance)));
  const hits = v128.and(candidates, inRange);
  if (!v128.any_true(hits)) return false;
  if (changetype<RayInstance>(instance).stops & ray.kind) return true;
  const total = add(add(u, v), w);
  keepNearest(leaf, v128.bitselect(distance, splat(Infinity), hits), f32x4.div(v, total), f32x4.div(w, total));
  ray.instance = <i32>instance;
  return false;
}

/** By the triangles' normals, so that its sign is that of the origin's side, however large they are. @inline */
function distanceToPlanes(leaf: usize, origin: v128, direction: v128): v128 {
  const ax = v128.load(leaf);
  const ay = v128.load(leaf, 16);
  const az = v128.load(leaf, 32);
  const bx = relative(leaf, 1, 0, ax);
  const by = relative(leaf, 1, 1, ay);
  const bz = relative(leaf, 1, 2, az);
  const cx = relative(leaf, 2, 0, ax);
  const cy = relative(leaf, 2, 1, ay);
  const cz = relative(leaf, 2, 2, az);
  const x = crossed(by, bz, cy, cz);
  const y = crossed(bz, bx, cz, cx);
  const z = crossed(bx, by, cx, cy);
  const height = add(add(mul(x, sub(ax, xxxx(origin))), mul(y, sub(ay, yyyy(origin)))), mul(z, sub(az, zzzz(origin))));
  return f32x4.div(height, add(add(mul(x, xxxx(direction)), mul(y, yyyy(direction))), mul(z, zzzz(direction))));
}

/** @inline */
function keepNearest(leaf: usize, distances: v128, second: v128, third: v128): void {
  const nearest = leastLane(distances);
  const lane = ctz(i32x4.bitmask(f32x4.eq(distances, nearest)));
  const pick = i32x4.splat(0x03020100 + lane * 0x04040404);
  ray.distance = f32x4.extract_lane(nearest, 0);
  store<f32>(ray.weights, f32x4.extract_lane(i8x16.swizzle(second, pick), 0));
  store<f32>(ray.weights, f32x4.extract_lane(i8x16.swizzle(third, pick), 0), 4);
  ray.triangle = load<i32>(leaf + lane * 4, BvhLeaf.trianglesOffset);
}
