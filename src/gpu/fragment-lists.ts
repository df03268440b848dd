// Order-independent transparency. See-through fragments are appended to a linked list for each pixel, and each list is
// sorted. The resolve then composites them.
import type { RasterPass } from '../frame/passes.ts';
import {
  abs,
  add,
  div,
  dot,
  each,
  type Float,
  type Index,
  max,
  min,
  project,
  type Vec2,
  where,
} from '../language/index.ts';
import { WgslBody, wgsl } from '../language/wgsl.ts';
import { BRIGHTEST } from '../shading/color.ts';
import type { FragmentList } from '../shading/transparency.ts';
import { type Binding, loadedTexture, visibleTo } from './bindings.ts';
import type { Bound, Context, Encode } from './context.ts';
import { parts } from './fetches.ts';
import { type MeshPass, shadeForward } from './mesh-pass.ts';
import { BUFFER, STAGE } from './usage.ts';

const SORT_WORKGROUP = 64;
/**
 * An adapter may move an edge by this share of a pixel, and so draw a closed surface a little past its outline, where
 * the planes of its front and back have crossed. Back faces are set back by as much.
 */
const SNAPPING = 1 / 16;

/** From the pixel's centre: WebGPU's standard pattern. */
function sampleOffsets(samples: number): Vec2[] {
  // biome-ignore format: x and y
  return samples === 1 ? [[0, 0]] : [[-1 / 8, -3 / 8], [3 / 8, -1 / 8], [-3 / 8, 1 / 8], [1 / 8, 3 / 8]];
}

/**
 * `heads[0]` counts the fragments, and the pixels' heads follow. A head, or a `next`, is a place in the pool, or 0.
 * Colours are 16-bit floats and alpha is a 16-bit fraction. `slopes` has the upper halves of the depth's change per
 * column and per row.
 */
export const FRAGMENT_STRUCT = `
struct Fragment { redGreen: u32, blueAlpha: u32, depth: f32, slopes: u32, idAndSamples: u32, next: u32 }
fn slopesOf(bits: u32) -> vec2f { return bitcast<vec2f>(vec2u(bits & 0xffff0000, bits << 16)); }
fn colorOf(redGreen: u32, blueAlpha: u32) -> vec4f {
  return vec4f(unpack2x16float(redGreen), unpack2x16float(blueAlpha).x, f32(blueAlpha >> 16) / 0xffff);
}`;

function listBindings(visibility: number, use: 'append' | 'sort' | 'read'): Binding[] {
  const [space, type] = use === 'read' ? ['<storage>', 'read-only-storage'] : ['<storage, read_write>', 'storage'];
  const declarations = [`heads: array<${use === 'append' ? 'atomic<u32>' : 'u32'}>`, 'pool: array<Fragment>'];
  return declarations.map((declaration) => visibleTo(visibility, `${space} ${declaration}`, { buffer: { type } }));
}

export const LIST_BINDINGS: readonly Binding[] = /* @__PURE__ */ listBindings(STAGE.fragment, 'read');

/** The list that starts at `first`, in a shader that has the pool. */
export function fragmentList(first: Index, samples: number): FragmentList {
  const offsets = sampleOffsets(samples);
  const vector = (source: string, fragment: Index, count: number): readonly Float[] =>
    parts(wgsl('opaque', source, ['index', fragment]), count);
  const depthOf = (fragment: Index): Float => wgsl('float', 'pool[$0].depth', ['index', fragment]);
  const risesOf = (fragment: Index): Float[] => {
    const slopes = vector('slopesOf(pool[$0].slopes)', fragment, 2);
    return offsets.map((offset) => dot(slopes, offset));
  };
  return {
    first,
    next: (fragment) => wgsl('index', 'i32(pool[$0].next)', ['index', fragment]),
    // The pattern is the same when it is turned by half a turn.
    nearest: (fragment) => add(depthOf(fragment), max(0, ...each(risesOf(fragment).slice(0, 2), abs))),
    samples(fragment) {
      const [red, green, blue, alpha] = vector('colorOf(pool[$0].redGreen, pool[$0].blueAlpha)', fragment, 4);
      const [depth, mask] = [depthOf(fragment), wgsl('opaque', 'pool[$0].idAndSamples', ['index', fragment])];
      return risesOf(fragment).map((rise, sample) => {
        const covers = wgsl('mask', `($0 & ${1 << sample}) != 0`, ['opaque', mask]);
        return { depth: where(covers, add(depth, rise), 0), color: where(covers, [red, green, blue, alpha], 0) };
      });
    },
  };
}

/** A shader that writes to memory may run before the depth test, so it makes the test itself. */
function appendPass({ features, key, takes }: RasterPass, samples: number): MeshPass & { bindings: Binding[] } {
  const tests = sampleOffsets(samples).map(
    (offset, i) => `(u32(depth + dot(slopes, vec2f(${offset})) > textureLoad(opaqueDepth, pixel, ${i})) << ${i})`,
  );
  return {
    key: `append${samples}${key}`,
    features,
    targets: [],
    samples,
    depthReadOnly: true,
    bindings: [...listBindings(STAGE.fragment, 'append'), loadedTexture('opaqueDepth', 'depth', samples > 1)],
    declarations: FRAGMENT_STRUCT,
    parameters: '@builtin(sample_mask) covered: u32',
    set: takes,
    takes: ({ alpha }) => alpha === 'blend',
    shade(body, shader, surface) {
      body.line('let slopes = vec2f(dpdxFine(in.pixel.z), dpdyFine(in.pixel.z));');
      const color = body.vector(min(shadeForward(shader, surface), BRIGHTEST));
      // Under anti-aliasing, some adapters give the depth at the first sample in place of that at the pixel's centre.
      const isTriangle = shader.features.topology === 'triangles';
      const [, , z, w] = project(shader.frame.viewProjection, surface.position);
      const depth = samples > 1 && isTriangle ? body.value(div(z, w)) : 'in.pixel.z';
      body.line(`
let color = ${color};
let depth = ${depth} - select(dot(abs(slopes), vec2f(${SNAPPING})), 0, ${isTriangle ? 'front' : true});
let pixel = vec2u(in.pixel.xy);
let shown = covered & (${tests.join(' | ')});
if (shown == 0 || color.a <= 0) { return; }
let index = atomicAdd(&heads[0], 1) + 1;
if (index >= arrayLength(&pool)) { return; }
let next = atomicExchange(&heads[1 + pixel.y * textureDimensions(opaqueDepth).x + pixel.x], index);
let blueAlpha = pack2x16float(vec2f(color.b, 0)) | (u32(saturate(color.a) * 0xffff + 0.5) << 16);
let halves = (bitcast<vec2u>(slopes) + 0x8000) & vec2u(0xffff0000);
pool[index] = Fragment(pack2x16float(color.rg), blueAlpha, depth, halves.x | (halves.y >> 16), (u32(in.instance.x) << 4) | shown, next);`);
      return [];
    },
  };
}

/** A bottom-up merge sort of each list, in place. `runs[k]` is empty, or a sorted list of 2^k fragments. */
function sortShader(samples: number): string {
  const body = new WgslBody();
  const nearest = body.value(fragmentList(0, samples).nearest(wgsl('index', 'i32(fragment)')));
  return `${FRAGMENT_STRUCT}
fn nearest(fragment: u32) -> f32 { ${body.text()} return ${nearest}; }

fn comesBefore(a: u32, b: u32) -> bool {
  let depths = vec2f(nearest(a), nearest(b));
  if (depths.x != depths.y) { return depths.x > depths.y; }
  return (pool[a].idAndSamples >> 4) + u32(a > b) > (pool[b].idAndSamples >> 4);
}

fn merge(first: u32, second: u32) -> u32 {
  var a = first;
  var b = second;
  var head = a | b;
  var tail = 0u;
  while (a != 0 && b != 0) {
    let taken = select(b, a, comesBefore(a, b));
    if (tail == 0) { head = taken; } else { pool[tail].next = taken; }
    if (taken == a) { a = pool[a].next; } else { b = pool[b].next; }
    tail = taken;
  }
  if (tail != 0) { pool[tail].next = a | b; }
  return head;
}

@compute @workgroup_size(${SORT_WORKGROUP})
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
  let pixel = 1 + id.y * groups.x * ${SORT_WORKGROUP} + id.x;
  if (pixel >= arrayLength(&heads)) { return; }
  var rest = heads[pixel];
  if (rest == 0 || pool[rest].next == 0) { return; }
  var runs: array<u32, 28>;
  var longest = 0u;
  while (rest != 0) {
    var run = rest;
    rest = pool[run].next;
    pool[run].next = 0;
    var k = 0u;
    for (; runs[k] != 0; k++) { run = merge(runs[k], run); runs[k] = 0; }
    runs[k] = run;
    longest = max(longest, k);
  }
  var sorted = 0u;
  for (var k = 0u; k <= longest; k++) { sorted = merge(runs[k], sorted); }
  heads[pixel] = sorted;
}`;
}

/** `group` has the sorted lists, for LIST_BINDINGS. */
export async function prepareFragmentLists(
  { scratch, pipelines, recorder, fragments }: Context,
  bound: Bound,
  pass: RasterPass,
  depth: GPUTextureView,
): Promise<{ encode: Encode; group: GPUBindGroup }> {
  const { frame, samples } = bound;
  const append = appendPass(pass, samples);
  const sortBindings = listBindings(STAGE.compute, 'sort');
  const heads = scratch.buffer(
    "the pixels' lists",
    (1 + Math.max(frame.width * frame.height, bound.size.width * bound.size.height)) * 4,
    BUFFER.storage | BUFFER.copyFrom,
  );
  const pool = fragments.buffer(frame);
  const group = scratch.group('append', pipelines.layout(append.bindings), [heads, pool, depth]);
  const [draw, sort] = await Promise.all([
    recorder.get(`append to ${pass.output.name}`, append, { ...bound, group }),
    pipelines.compute(`sort${samples}`, () => ({ groups: [sortBindings], code: sortShader(samples) })),
  ]);
  const encode: Encode = (encoder) => {
    encoder.clearBuffer(heads);
    const appending = encoder.beginRenderPass({
      colorAttachments: [],
      depthStencilAttachment: { view: depth, depthReadOnly: true },
    });
    draw(appending);
    appending.end();
    fragments.count(encoder, heads, pool);
    const sorting = encoder.beginComputePass();
    sorting.setPipeline(sort);
    sorting.setBindGroup(0, scratch.group('sort', pipelines.layout(sortBindings), [heads, pool]));
    sorting.dispatchWorkgroups(Math.ceil(bound.size.width / SORT_WORKGROUP), bound.size.height);
    sorting.end();
  };
  return { encode, group: scratch.group('composite', pipelines.layout(LIST_BINDINGS), [heads, pool]) };
}
