// From a primitive's id to triangles on the screen. Binning and rasterising both come this way, and get the same
// numbers: projecting a triangle again costs less than storing it and reading it back.
//
// A sink has `take(a, b, c, doubleArea, firstCell, lastCell, id)`. It gets triangles that run clockwise, whose corners
// have x and y in fixed point and z as a float.
import { aimClusters } from './clusters';
import { Draw, Slot, SUBPIXEL_BITS, WideLines } from './generated/structs';
import { add, intX, intY, mix, mul, splat, sub, wwww, xxxx, yyyy, zzzz } from './simd';
import { antialias, frameState, grid, sweep, workspace } from './thread';

/** Triangles are clipped only this far, in subpixels, from the picture's middle. Their edges then fit 24 bits. */
const GUARD_BAND: f32 = 4_000_000;
/** 1.5 * 2^23. Adding it rounds a float, and leaves the integer in the low bits. */
const ROUNDER: f32 = 12_582_912;
const POLYGON_BYTES: usize = 16 * 16;
const CLIP_PLANES = 5;
const STAGED_BYTES: usize = 48;

// From the mesh's space to (x w, y w, z, w), with x and y in subpixels from the picture's middle.
let columnX = splat(0);
let columnY = splat(0);
let columnZ = splat(0);
let columnW = splat(0);
let halfSize = splat(0);
let roundedToScreen = splat(0);
let culledSign: i64 = 0;
// Samples lie on a square grid. These are the first and last of its lines, across and down, that may be drawn to.
let firstLines = splat(0);
let lastLines = splat(0);
let gridShift = 0;
let halfStep = splat(0);
let justUnderHalfStep = splat(0);
let linesToCellsShift = 0;

/** Limits drawing to a rectangle of pixels in the current grid. */
export function setWindow(left: i32, top: i32, right: i32, bottom: i32): void {
  const linesShift = antialias ? 2 : 0;
  gridShift = SUBPIXEL_BITS - linesShift;
  halfStep = i32x4.splat(1 << (gridShift - 1));
  justUnderHalfStep = i32x4.splat((1 << (gridShift - 1)) - 1);
  linesToCellsShift = antialias ? 2 : 1;
  firstLines = i32x4.shl(i32x4(left, top, 0, 0), linesShift);
  const ends = i32x4(min(right, i32(grid.width)), min(bottom, i32(grid.height)), 1, 1);
  lastLines = i32x4.sub(i32x4.shl(ends, linesShift), i32x4.splat(1));

  const halfPixel = f32(1 << (SUBPIXEL_BITS - 1));
  halfSize = f32x4(grid.width * halfPixel, grid.height * halfPixel, 1, 1);
  roundedToScreen = i32x4.sub(i32x4.trunc_sat_f32x4_s(halfSize), splat(ROUNDER));
}

/** Makes an instance the aimed one, whose primitives the functions below project. */
export function aimAt(slot: Slot): void {
  const instance = slot.instance;
  const frame = frameState.frame;
  const high = sub(v128.load(instance.originHigh), v128.load(frame.eyeHigh));
  const low = sub(v128.load(instance.originLow), v128.load(frame.eyeLow));
  const toScreen = mul(halfSize, f32x4(1, -1, 1, 1));
  columnX = mul(projectDirection(v128.load(instance.axisX)), toScreen);
  columnY = mul(projectDirection(v128.load(instance.axisY)), toScreen);
  columnZ = mul(projectDirection(v128.load(instance.axisZ)), toScreen);
  columnW = mul(add(projectDirection(add(high, low)), v128.load(grid.viewProjection, 48)), toScreen);
  culledSign = slot.draw.culledSign;
}

/** Prepares to cull the aimed instance's clusters. */
export function aimAtClusters(): void {
  aimClusters(columnX, columnY, columnZ, columnW, halfSize, f32(culledSign));
}

/** @inline */
function projectDirection(world: v128): v128 {
  const matrix = grid.viewProjection;
  const x = mul(v128.load(matrix), xxxx(world));
  const y = mul(v128.load(matrix, 16), yyyy(world));
  const z = mul(v128.load(matrix, 32), zzzz(world));
  return mul(add(add(x, y), z), splat(frameState.frame.scale));
}

/** The point at an address times a matrix, given by its columns. @inline */
function transform(point: usize, x: v128, y: v128, z: v128, w: v128): v128 {
  const parts = v128.load(point);
  return add(add(mul(x, xxxx(parts)), mul(y, yyyy(parts))), add(mul(z, zzzz(parts)), w));
}

/** The vertex whose index is stored at an address. @inline */
function projectVertex(positions: usize, index: usize): v128 {
  return transform(positions + load<u32>(index) * 12, columnX, columnY, columnZ, columnW);
}

/** A bit for each side of the view that a point is beyond. @inline */
function outcode(point: v128): i32 {
  const limits = mul(wwww(point), halfSize);
  const beyondLow = f32x4.lt(point, mul(limits, f32x4(-1, -1, 0, 0)));
  return i32x4.bitmask(f32x4.gt(point, limits)) | (i32x4.bitmask(beyondLow) << 4);
}

/** Whether a box in the aimed instance lies wholly outside the view. */
export function isOutOfView(least: v128, greatest: v128): bool {
  let beyond = -1;
  for (let corner = 0; corner < 8 && beyond !== 0; corner++) {
    const bits = i32x4(1, 2, 4, 8);
    v128.store(workspace.staged, v128.bitselect(greatest, least, i32x4.eq(v128.and(i32x4.splat(corner), bits), bits)));
    beyond &= outcode(transform(workspace.staged, columnX, columnY, columnZ, columnW));
  }
  return beyond !== 0;
}

/** Hands the sink what shows of the aimed instance's primitives whose ids lie at `ids`: STAGED_TRIANGLES at most. @inline */
export function projectPrimitives<Sink>(sink: Sink, slot: Slot, ids: usize, idsEnd: usize): void {
  const draw = slot.draw;
  if (draw.corners !== 3) {
    projectWide<Sink>(sink, slot, ids, idsEnd);
    return;
  }
  // Projecting all corners first lets the processor resolve a mispredicted branch on a triangle sooner.
  const toClip = stageTriangles(slot, ids, idsEnd);
  for (let at = ids, staged = workspace.staged, bit = 1; at < idsEnd; at += 4, staged += STAGED_BYTES, bit <<= 1) {
    const id = load<u32>(at);
    if (toClip & bit) clipPrimitive<Sink>(sink, draw, id - slot.firstId, id);
    else submit<Sink>(sink, v128.load(staged), v128.load(staged, 16), v128.load(staged, 32), id);
  }
}

/** Writes the triangles' corners on the screen, and returns a bit for each triangle that needs clipping. */
function stageTriangles(slot: Slot, ids: usize, idsEnd: usize): i32 {
  const positions = slot.draw.positions;
  const indices = slot.draw.indices - slot.firstId * 12;
  const x = columnX;
  const y = columnY;
  const z = columnZ;
  const w = columnW;
  let staged = workspace.staged;
  let at = ids;
  do {
    const corners = indices + load<u32>(at) * 12;
    v128.store(staged, transform(positions + load<u32>(corners) * 12, x, y, z, w));
    v128.store(staged, transform(positions + load<u32>(corners, 4) * 12, x, y, z, w), 16);
    v128.store(staged, transform(positions + load<u32>(corners, 8) * 12, x, y, z, w), 32);
    staged += STAGED_BYTES;
    at += 4;
  } while (at < idsEnd);

  const first = workspace.staged;
  const offset = roundedToScreen;
  let toClip = 0;
  do {
    staged -= STAGED_BYTES;
    const a = divide(v128.load(staged));
    const b = divide(v128.load(staged, 16));
    const c = divide(v128.load(staged, 32));
    toClip = (toClip << 1) | i32(needsClipping(a, b, c));
    v128.store(staged, snap(a, offset));
    v128.store(staged, snap(b, offset), 16);
    v128.store(staged, snap(c, offset), 32);
  } while (staged > first);
  return toClip;
}

/** Behind the eye, the last lane is not 1 but infinite or NaN. @inline */
function divide(point: v128): v128 {
  return f32x4.div(point, f32x4.pmax(wwww(point), splat(0)));
}

/** As integers, the sizes of floats keep their order, and NaN is the largest. @inline */
function needsClipping(a: v128, b: v128, c: v128): bool {
  const size = i32x4.splat(0x7fffffff);
  const largest = i32x4.max_s(i32x4.max_s(v128.and(a, size), v128.and(b, size)), v128.and(c, size));
  return v128.any_true(i32x4.gt_s(largest, f32x4(GUARD_BAND, GUARD_BAND, 1, 1)));
}

/** @inline */
function snap(divided: v128, offset: v128): v128 {
  return v128.shuffle<u32>(i32x4.add(add(divided, splat(ROUNDER)), offset), divided, 0, 1, 6, 7);
}

/** @inline */
function toScreen(point: v128): v128 {
  return snap(divide(point), roundedToScreen);
}

function clipPrimitive<Sink>(sink: Sink, draw: Draw, index: u32, id: u32): void {
  const corners = draw.indices + index * 12;
  const a = projectVertex(draw.positions, corners);
  const b = projectVertex(draw.positions, corners + 4);
  const c = projectVertex(draw.positions, corners + 8);
  clipTriangle<Sink>(sink, a, b, c, id);
}

/** Drops a triangle that is culled or falls between the samples. @inline */
function submit<Sink>(sink: Sink, a: v128, b: v128, c: v128, id: u32): void {
  const ab = i32x4.sub(b, a);
  const ac = i32x4.sub(c, a);
  const doubleArea = i64(intX(ab)) * i64(intY(ac)) - i64(intY(ab)) * i64(intX(ac));
  if (doubleArea === 0 || doubleArea * culledSign > 0) return;

  const least = i32x4.add(i32x4.min_s(i32x4.min_s(a, b), c), justUnderHalfStep);
  const greatest = i32x4.sub(i32x4.max_s(i32x4.max_s(a, b), c), halfStep);
  const first = i32x4.max_s(i32x4.shr_s(least, gridShift), firstLines);
  const last = i32x4.min_s(i32x4.shr_s(greatest, gridShift), lastLines);
  if (i32x4.bitmask(i32x4.gt_s(first, last)) & 0b11) return;

  const clockwise = doubleArea > 0;
  const firstCell = i32x4.shr_s(first, linesToCellsShift);
  const lastCell = i32x4.shr_s(last, linesToCellsShift);
  sink.take(a, clockwise ? b : c, clockwise ? c : b, abs(doubleArea), firstCell, lastCell, id);
}

/** Above 0 inside: the near plane first, then the guard band's four sides. @inline */
function distanceInside(point: v128, plane: i32): f32 {
  const w = f32x4.extract_lane(point, 3);
  if (plane === 0) return w - f32x4.extract_lane(point, 2);
  const along = plane > 2 ? f32x4.extract_lane(point, 1) : f32x4.extract_lane(point, 0);
  return w * GUARD_BAND + (plane & 1 ? along : -along);
}

/** Where an edge crosses a clip plane. It interpolates from the inner end, so that both triangles on an edge get the same point. @inline */
function crossing(inner: v128, innerDistance: f32, outer: v128, outerDistance: f32): v128 {
  return mix(inner, outer, splat(innerDistance / (innerDistance - outerDistance)));
}

/** Sutherland and Hodgman (1974). Shading goes back to the whole triangle, so no attribute needs clipping. */
function clipTriangle<Sink>(sink: Sink, a: v128, b: v128, c: v128, id: u32): void {
  const sum = add(add(a, b), c);
  const finite = i32x4.all_true(f32x4.eq(sub(sum, sum), splat(0)));
  if (!finite || outcode(a) & outcode(b) & outcode(c)) return;
  let polygon = workspace.polygons;
  let spare = polygon + POLYGON_BYTES;
  v128.store(polygon, a);
  v128.store(polygon, b, 16);
  v128.store(polygon, c, 32);
  let bytes: usize = 48;
  for (let plane = 0; plane < CLIP_PLANES && bytes > 0; plane++) {
    bytes = clipPolygon(polygon, bytes, spare, plane);
    const clipped = spare;
    spare = polygon;
    polygon = clipped;
  }
  const hub = toScreen(v128.load(polygon));
  for (let at = polygon + 32; at < polygon + bytes; at += 16) {
    submit<Sink>(sink, hub, toScreen(v128.load(at - 16)), toScreen(v128.load(at)), id);
  }
}

/** Returns the size of what is left. */
function clipPolygon(polygon: usize, bytes: usize, clipped: usize, plane: i32): usize {
  let end = clipped;
  let previous = v128.load(polygon + bytes - 16);
  for (let at = polygon; at < polygon + bytes; at += 16) {
    const point = v128.load(at);
    const before = distanceInside(previous, plane);
    const now = distanceInside(point, plane);
    if (before >= 0 !== now >= 0) {
      v128.store(end, now >= 0 ? crossing(point, now, previous, before) : crossing(previous, before, point, now));
      end += 16;
    }
    if (now >= 0) {
      v128.store(end, point);
      end += 16;
    }
    previous = point;
  }
  return end - clipped;
}

/** The vector of a line in one of the fields of the WideLines. @inline */
function wideLineAt(line: usize, fieldOffset: i32): usize {
  return workspace.wideLines + (line / 4) * WideLines.BYTES + fieldOffset + (line % 4) * 16;
}

/** Lines and points become rectangles, by the draw's own kernel. */
function projectWide<Sink>(sink: Sink, slot: Slot, ids: usize, idsEnd: usize): void {
  const draw = slot.draw;
  const count = (idsEnd - ids) / 4;
  for (let line: usize = 0; line < count; line++) {
    const ends = draw.indices + (load<u32>(ids + line * 4) - slot.firstId) * draw.corners * 4;
    v128.store(wideLineAt(line, WideLines.startsOffset), projectVertex(draw.positions, ends));
    if (draw.corners === 2) v128.store(wideLineAt(line, WideLines.endsOffset), projectVertex(draw.positions, ends + 4));
  }
  workspace.draw = draw;
  sweep(draw.widen, workspace.wideLines, workspace.wideLines + ((count + 3) / 4) * WideLines.BYTES, WideLines.BYTES);
  for (let line: usize = 0; line < count; line++) {
    submitRectangle<Sink>(sink, wideLineAt(line, WideLines.cornersOffset), load<u32>(ids + line * 4));
  }
}

/** Its corners are 64 bytes apart. @inline */
function submitRectangle<Sink>(sink: Sink, corners: usize, id: u32): void {
  const a = v128.load(corners);
  const c = v128.load(corners, 128);
  const first = divide(a);
  const third = divide(c);
  for (let half = 0; half < 2; half++) {
    const other = v128.load(corners + half * 128, 64);
    if (needsClipping(first, divide(other), third)) clipTriangle<Sink>(sink, a, other, c, id);
    else submit<Sink>(sink, toScreen(a), toScreen(other), toScreen(c), id);
  }
}
