// Traces all of a tile's samples as one wavefront (Laine, Karras and Aila 2013). Rays go through the hierarchy one by
// one, and their hits are then queued by kernel, so that shading has four lanes of one material.
import { ImageSpan, Workspace } from '../../cpu/assembly/generated/structs';
import { add, dot, mul, splat } from '../../cpu/assembly/simd';
import {
  Film,
  MOST_VEILS,
  Path,
  Ray,
  RayInstance,
  ROUND_SAMPLES,
  Round,
  Sample,
  ShadowRay,
  SOURCE_COUNT,
  TILE_PIXELS,
} from './generated/structs';
import { intersect, STACK_BYTES } from './traverse';

const MOST_PATHS = TILE_PIXELS * TILE_PIXELS * ROUND_SAMPLES;
/** A path's shadow rays follow it. */
const PATH_BYTES = Path.BYTES + SOURCE_COUNT * ShadowRay.BYTES;
/** An entry of a queue is the address of a record, and the kernel that it waits for. */
const ENTRY_BYTES = 8;
const QUEUE_BYTES = MOST_PATHS * SOURCE_COUNT * ENTRY_BYTES;
/** A kernel takes this many packets at a time, whose values should fit the L1 cache. */
const BATCH_PACKETS = 12;

let workspace = changetype<Workspace>(0);
let round = changetype<Round>(0);
let stack: usize = 0;

/** @inline */
function enqueue(end: usize, record: usize, kernel: u32): usize {
  store<usize>(end, record);
  store<u32>(end, kernel, 4);
  return end + ENTRY_BYTES;
}

/** @inline */
function rayAt(entry: usize): Ray {
  return changetype<Ray>(load<usize>(entry));
}

/** @inline */
function instanceOf(ray: Ray): RayInstance {
  return changetype<RayInstance>(ray.instance);
}

/** A packet that is not full repeats its last record, and writes the same to it again. */
function runKernel(kernel: u32, start: usize, end: usize): void {
  workspace.sweepStart = workspace.records;
  workspace.sweepStep = round.packetBytes;
  for (let entry = start; entry < end; ) {
    let packet = workspace.records;
    for (let count = 0; count < BATCH_PACKETS && entry < end; count++, packet += round.packetBytes) {
      for (let lane = 0; lane < 4; lane++, entry += ENTRY_BYTES) {
        store<usize>(packet + lane * 4, load<usize>(min(entry, end - ENTRY_BYTES)));
      }
    }
    workspace.sweepEnd = packet;
    call_indirect<void>(kernel, changetype<usize>(workspace), round.uniforms);
  }
}

/** Runs each entry's kernel. The entries of one kernel are brought together first. */
function runQueue(start: usize, end: usize): void {
  while (start < end) {
    const kernel = load<u32>(start, 4);
    let others = start;
    for (let at = start; at < end; at += ENTRY_BYTES) {
      const entry = load<u64>(at);
      store<u64>(at, load<u64>(others));
      store<u64>(others, entry);
      others += <u32>(entry >> 32) === kernel ? ENTRY_BYTES : 0;
    }
    runKernel(kernel, start, others);
    start = others;
  }
}

/** Keeps the entries that still have a ray, and gives their end. */
function keepLiving(start: usize, end: usize): usize {
  let kept = start;
  for (let at = start; at < end; at += ENTRY_BYTES) {
    store<u64>(kept, load<u64>(at));
    kept += rayAt(at).kind !== 0 ? ENTRY_BYTES : 0;
  }
  return kept;
}

/** Delivers the rays that are clear, and queues those that meet a veil. */
function traceShadowRays(start: usize, end: usize, toPath: usize): usize {
  let veiled = start;
  for (let at = start; at < end; at += ENTRY_BYTES) {
    const ray = rayAt(at);
    const address = changetype<usize>(ray);
    if (intersect(ray, round.root, stack)) continue;
    if (ray.instance !== 0) veiled = enqueue(veiled, address, instanceOf(ray).veil);
    else {
      const sum = changetype<Path>(address - toPath).scattered;
      v128.store(sum, add(v128.load(sum), v128.load(changetype<ShadowRay>(address).scattered)));
    }
  }
  return veiled;
}

/** For the paths that have just met a surface. `toPath` is how far after its path each shadow ray lies. */
function castShadows(paths: usize, pathsEnd: usize, toPath: usize): void {
  const start = paths + QUEUE_BYTES;
  let end = start;
  for (let at = paths; at < pathsEnd; at += ENTRY_BYTES) {
    const ray = changetype<Ray>(load<usize>(at) + toPath);
    if (load<u32>(at, 4) === round.escape || ray.kind === 0) continue;
    end = enqueue(end, changetype<usize>(ray), ray.instance !== 0 ? instanceOf(ray).glow : 0);
  }
  runGlows(start, end);
  for (let veils = 0; end > start && veils < MOST_VEILS; veils++) {
    end = traceShadowRays(start, keepLiving(start, end), toPath);
    runQueue(start, end);
  }
}

function runGlows(start: usize, end: usize): void {
  const queue = start + QUEUE_BYTES;
  let queued = queue;
  for (let at = start; at < end; at += ENTRY_BYTES) {
    if (load<u32>(at, 4) !== 0) queued = enqueue(queued, load<usize>(at), load<u32>(at, 4));
  }
  runQueue(queue, queued);
}

function followPaths(start: usize, end: usize): void {
  while (end > start) {
    for (let at = start; at < end; at += ENTRY_BYTES) {
      const ray = rayAt(at);
      intersect(ray, round.root, stack);
      store<u32>(at, ray.instance !== 0 ? instanceOf(ray).scatter : round.escape, 4);
    }
    runQueue(start, end);
    for (let source = 0; source < SOURCE_COUNT; source++) {
      if (round.sourceBits & (1 << source)) castShadows(start, end, Path.BYTES + source * ShadowRay.BYTES);
    }
    end = keepLiving(start, end);
  }
}

function addToPlane(plane: i32, pixel: i32, value: v128): void {
  const texel = load<usize>(round.planes + plane * 4) + <usize>pixel * 16;
  v128.store(texel, round.firstSample === 0 ? value : add(v128.load(texel), value));
}

/** Adds the samples of one pixel, which start at the path `first`, to the film as a batch. */
function expose(first: usize): void {
  const packed = changetype<Path>(first).pixel;
  const pixel = (packed >>> 16) * round.filmWidth + (packed & 0xffff);
  const perSample = splat(1 / <f32>round.samples);
  let directSquares: f32 = 0;
  for (let offset = 0; offset < Sample.BYTES; offset += 16) {
    let sum = splat(0);
    for (let sample = 0; sample < round.samples; sample++) {
      sum = add(sum, v128.load(first + sample * PATH_BYTES + offset, Path.scatteredOffset));
    }
    const squares = mul(mul(sum, sum), perSample);
    if (offset === Film.scatteredOffset) addToPlane(Film.squaresOffset / 16, pixel, f32x4.replace_lane(squares, 3, 1));
    if (offset === Film.directOffset) directSquares = dot(squares, splat(1));
    addToPlane(offset / 16, pixel, offset === Film.unshadowedOffset ? f32x4.replace_lane(sum, 3, directSquares) : sum);
  }
}

/** The span's `target` is the tile's first pixel, packed as a path's is. */
export function traceTile(given: Workspace, span: ImageSpan): void {
  workspace = given;
  round = changetype<Round>(span.arguments);
  stack = given.setups;
  const queue = stack + STACK_BYTES;
  const paths = queue + 3 * QUEUE_BYTES;
  const left = <i32>span.target & 0xffff;
  const top = <i32>(span.target >>> 16);
  let path = paths;
  let end = queue;
  for (let y = top; y < min(top + TILE_PIXELS, round.height); y++) {
    for (let x = left; x < min(left + TILE_PIXELS, round.width); x++) {
      for (let sample = 0; sample < round.samples; sample++, path += PATH_BYTES) {
        changetype<Path>(path).pixel = x | (y << 16);
        changetype<Path>(path).sample = round.firstSample + sample;
        end = enqueue(end, path, round.start);
      }
    }
  }
  runKernel(round.start, queue, end);
  followPaths(queue, end);
  for (let first = paths; first < path; first += round.samples * PATH_BYTES) expose(first);
}
