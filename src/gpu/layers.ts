// Exact transparency for any shapes. See-through fragments go into a list for each pixel, out of one pool that grows to fit them, and
// the resolve blends them in depth order for each sample.
import { BRIGHTEST } from '../shading/color.ts';
import { div, min, project } from '../trace/index.ts';
import { type Binding, loadedTexture, visibleTo } from './bindings.ts';
import type { Context, Loaded } from './context.ts';
import { blends } from './passes.ts';
import { type Stage, shadeForward } from './stages.ts';
import { BUFFER, MAP_READ, STAGE } from './usage.ts';

/** The nearest this many fragments of a pixel are ordered exactly, and those behind them are averaged. */
const MOST_EXACT = 64;
const LAYER_BYTES = 24;

/** What the resolve needs to blend the lists. `code` defines `blendLayers(pixel, samples)`. */
export interface Layers {
  readonly bindings: readonly Binding[];
  readonly code: string;
  readonly group: GPUBindGroup;
}

/**
 * `heads[0]` counts the layers. A pixel's head, and a layer's `next`, is the number of a layer, or 0. Colours are 16-bit
 * floats and alpha is a 16-bit fraction. `slopes` has the upper halves of the depth's change per column and per row.
 */
const shared = (samples: number): string => `
struct Layer { redGreen: u32, blueAlpha: u32, depth: f32, slopes: u32, idAndSamples: u32, next: u32 }
const SAMPLES_X = ${samples > 1 ? 'vec4f(-1, 3, -3, 1) / 8' : 'vec4f()'};
const SAMPLES_Y = ${samples > 1 ? 'vec4f(-3, -1, 1, 3) / 8' : 'vec4f()'};
const SAMPLE_BITS = vec4u(1, 2, 4, 8);
fn headOf(pixel: vec2u, width: u32) -> u32 { return 1 + pixel.y * width + pixel.x; }`;

// Loops have their test at the bottom, as in WgslBody.repeatWhile, and read no more of a layer than they need.
const BLEND = `
fn alphaOf(i: u32) -> f32 { return f32(pool[i].blueAlpha >> 16) / 0xffff; }
fn coverageOf(idAndSamples: u32) -> vec4<bool> { return (vec4u(idAndSamples) & SAMPLE_BITS) != vec4u(); }
fn depthsOf(i: u32, depth: f32) -> vec4f {
  let slopes = pool[i].slopes;
  return depth + bitcast<f32>(slopes & 0xffff0000) * SAMPLES_X + bitcast<f32>(slopes << 16) * SAMPLES_Y;
}
fn outer(color: vec4f, shares: vec4f) -> mat4x4f { return mat4x4f(color * shares.x, color * shares.y, color * shares.z, color * shares.w); }
fn dimmed(colors: mat4x4f, by: vec4f) -> mat4x4f { return mat4x4f(colors[0] * by.x, colors[1] * by.y, colors[2] * by.z, colors[3] * by.w); }

fn countNearer(head: u32, depth: f32) -> u32 {
  var count = 0u;
  var i = head;
  loop {
    count += u32(pool[i].depth > depth);
    i = pool[i].next;
    continuing { break if i == 0; }
  }
  return count;
}

// The farthest depth that leaves few enough layers in front, by bisection over the bits of a float.
fn exactDownTo(head: u32) -> f32 {
  var tooFar = 0u;
  var tried = 0u;
  var bit = 1u << 30;
  loop {
    if (countNearer(head, bitcast<f32>(tried)) > ${MOST_EXACT}) { tooFar = tried; } else if (tried == 0) { return -1; }
    bit >>= 1;
    tried = tooFar | bit;
    continuing { break if bit == 0; }
  }
  return bitcast<f32>(tooFar + 1);
}

// Each layer shows by as much as those in front of it let through. At equal depth, the later node is in front.
fn throughTo(index: u32, after: u32, id: u32, depths: vec4f, head: u32, cutoff: f32) -> vec4f {
  var through = vec4f(1);
  var i = select(head, after, head == index);
  if (i == 0) { return through; }
  loop {
    let depth = pool[i].depth;
    let idAndSamples = pool[i].idAndSamples;
    let later = (idAndSamples >> 4) + u32(i > index) > id;
    let others = depthsOf(i, depth);
    let inFront = ((others > depths) | ((others == depths) & vec4(later))) & vec4(depth > cutoff);
    through = select(through, through * (1 - alphaOf(i)), inFront & coverageOf(idAndSamples));
    i = pool[i].next;
    i = select(i, after, i == index);
    continuing { break if i == 0; }
  }
  return through;
}

fn blendLayers(pixel: vec2u, opaque: mat4x4f) -> mat4x4f {
  let head = heads[headOf(pixel, textureDimensions(light).x)];
  if (head == 0) { return opaque; }
  let cutoff = exactDownTo(head);
  var near = mat4x4f();
  var throughNear = vec4f(1);
  var farSum = vec4f();
  var throughFar = vec4f(1);
  var i = head;
  loop {
    let layer = pool[i];
    let color = vec4f(unpack2x16float(layer.redGreen), unpack2x16float(layer.blueAlpha).x, alphaOf(i));
    let coverage = select(vec4f(), vec4f(1), coverageOf(layer.idAndSamples));
    if (layer.depth > cutoff) {
      near += outer(color, coverage * throughTo(i, layer.next, layer.idAndSamples >> 4, depthsOf(i, layer.depth), head, cutoff));
      throughNear *= 1 - color.a * coverage;
    } else {
      farSum += color;
      throughFar *= 1 - color.a * coverage;
    }
    i = layer.next;
    continuing { break if i == 0; }
  }
  let far = outer(farSum / max(farSum.a, 1e-9), 1 - throughFar) + dimmed(opaque, throughFar);
  return near + dimmed(far, throughNear);
}`;

function listBindings(writes: boolean): Binding[] {
  const [space, type] = writes ? ['<storage, read_write>', 'storage'] : ['<storage>', 'read-only-storage'];
  const declarations = [`heads: array<${writes ? 'atomic<u32>' : 'u32'}>`, 'pool: array<Layer>'];
  return declarations.map((declaration) => visibleTo(STAGE.fragment, `${space} ${declaration}`, { buffer: { type } }));
}

/** A shader that writes to memory may run before the depth test, so it makes the test itself. */
function layerStage(samples: number): Stage & { bindings: Binding[] } {
  const opaque = [0, 1, 2, 3].map((sample) => (sample < samples ? `textureLoad(opaqueDepth, pixel, ${sample})` : '2'));
  return {
    key: `layers${samples}`,
    targets: [],
    samples,
    readsDepth: true,
    bindings: [...listBindings(true), loadedTexture('opaqueDepth', 'depth', samples > 1)],
    declarations: shared(samples),
    parameters: '@builtin(sample_mask) covered: u32',
    writeFragment(body, shader, lit) {
      const color = body.vector(min(shadeForward(body, shader, lit), BRIGHTEST));
      // Under anti-aliasing, some adapters give the depth at the first sample in place of that at the pixel's centre.
      const [, , z, w] = project(shader.frame.viewProjection, lit.position);
      const depth = samples > 1 && shader.features.topology === 'triangles' ? body.value(div(z, w)) : 'in.pixel.z';
      body.line(`
let color = ${color};
let depth = ${depth};
let pixel = vec2u(in.pixel.xy);
let slope = vec2f(dpdxFine(in.pixel.z), dpdyFine(in.pixel.z));
let inFront = depth + slope.x * SAMPLES_X + slope.y * SAMPLES_Y > vec4f(${opaque});
let shown = covered & dot(vec4u(inFront), SAMPLE_BITS);
if (shown == 0 || color.a <= 0) { return; }
let index = atomicAdd(&heads[0], 1) + 1;
if (index >= arrayLength(&pool)) { return; }
let next = atomicExchange(&heads[headOf(pixel, textureDimensions(opaqueDepth).x)], index);
let blueAlpha = pack2x16float(vec2f(color.b, 0)) | (u32(saturate(color.a) * 0xffff + 0.5) << 16);
let halves = (bitcast<vec2u>(slope) + 0x8000) & vec2u(0xffff0000);
pool[index] = Layer(pack2x16float(color.rg), blueAlpha, depth, halves.x | (halves.y >> 16), (u32(in.id) << 4) | shown, next);`);
    },
  };
}

/** Room for a power of two of layers, so that the pool is seldom replaced, as far as the device allows. */
function poolBytes({ limits }: GPUDevice, count: number): number {
  const most = Math.floor(limits.maxStorageBufferBindingSize / LAYER_BYTES);
  return Math.max(Math.min(2 ** Math.ceil(Math.log2(count + 1)), most), Math.ceil(count + 1)) * LAYER_BYTES;
}

/** How many layers each device's last frame had. */
const lastCounts = new WeakMap<Context, number>();

/** Submits `started` with the layers after it, and draws them again if they outgrow the pool. */
export async function drawLayers(
  context: Context,
  loaded: Loaded,
  started: GPUCommandEncoder,
  depth: GPUTextureView,
): Promise<Layers> {
  const { device, scratch, pipelines } = context;
  const { frame, samples } = loaded;
  const pixels = frame.width * frame.height;
  const stage = layerStage(samples);
  const heads = scratch.buffer("the pixels' lists", (1 + pixels) * 4, BUFFER.storage | BUFFER.copyFrom);
  const counter = scratch.buffer('the count of layers', 4, BUFFER.mapRead);
  let count = Math.max(lastCounts.get(context) ?? 0, pixels / 2);
  for (let encoder = started; ; encoder = device.createCommandEncoder()) {
    const pool = scratch.buffer('the see-through fragments', poolBytes(device, count), BUFFER.storage);
    const group = scratch.group('layers', pipelines.layout(stage.bindings), [heads, pool, depth]);
    encoder.clearBuffer(heads);
    const pass = encoder.beginRenderPass({
      colorAttachments: [],
      depthStencilAttachment: { view: depth, depthReadOnly: true },
    });
    pass.executeBundles([
      context.bundles.get(loaded, { name: 'layers', stage, choose: (draws) => draws.filter(blends), group }),
    ]);
    pass.end();
    encoder.copyBufferToBuffer(heads, 0, counter, 0, 4);
    device.queue.submit([encoder.finish()]);

    await counter.mapAsync(MAP_READ);
    [count] = new Uint32Array(counter.getMappedRange());
    counter.unmap();
    if ((count + 1) * LAYER_BYTES > pool.size) continue;
    lastCounts.set(context, count);
    const bindings = listBindings(false);
    return {
      bindings,
      code: shared(samples) + BLEND,
      group: scratch.group('blend', pipelines.layout(bindings), [heads, pool]),
    };
  }
}
