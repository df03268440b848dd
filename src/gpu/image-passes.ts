// This backend's way to run any image kernel: a compute shader packs texels into a buffer, which is copied to the image.
// That serves every format, also those that can be neither drawn into nor stored to.
import { bufferBytes, type ImagePass, MOST_UNIFORMS, sizeOf } from '../frame/images.ts';
import type { Vec2 } from '../language/index.ts';
import { Layout } from '../language/layout.ts';
import { WgslBody, wgsl } from '../language/wgsl.ts';
import type { ImageReader } from '../shading/filters/kernel.ts';
import { TEXEL_CODECS, texelBytes } from '../shading/texel-formats.ts';
import { type Binding, loadedTexture, shadowMaps, storage, uniform, visibleTo } from './bindings.ts';
import type { Context, Loaded } from './context.ts';
import { createGroup } from './device.ts';
import { floatIn, loadShadowDepths, loadTexel, parts } from './fetches.ts';
import { alignedRowBytes, BUFFER, STAGE } from './usage.ts';

/** Each way. */
const WORKGROUP_SIDE = 8;
/** A large image goes through the buffer in bands of about this size. */
const BAND_BYTES = 32 * 2 ** 20;

const BAND = new Layout({ uniforms: MOST_UNIFORMS, size: 2, firstRow: 1, rows: 1, rowWords: 1 });

function bindingsOf({ inputs, kernel }: ImagePass): Binding[] {
  return [
    uniform('band', BAND.floats, STAGE.compute),
    storage('words', 'i32', STAGE.compute),
    visibleTo(STAGE.compute, '<storage, read_write> texels: array<i32>', { buffer: { type: 'storage' } }),
    ...inputs.map((_, i) => loadedTexture(`input${i}`, 'f32', false, STAGE.compute)),
    ...(kernel.readsShadowMaps ? [shadowMaps(STAGE.compute)] : []),
  ];
}

function readerOf(name: string): ImageReader {
  return {
    size: parts(wgsl('opaque', `vec2f(textureDimensions(${name}))`), 2),
    load: (texel) => loadTexel(name, texel),
  };
}

function computeShader({ kernel, inputs, output }: ImagePass): string {
  const { uniforms, size, firstRow, rows, rowWords } = BAND.read((offset) => floatIn('band', offset));
  const body = new WgslBody();
  body.line(`if any(vec2f(id.xy) >= ${body.vector([size[0], rows])}) { return; }`);
  const pixel: Vec2 = [wgsl('float', 'f32(id.x)'), wgsl('float', 'f32(id.y) + $0', ['float', firstRow])];
  const images = inputs.map((_, i) => readerOf(`input${i}`));
  const texel = kernel.run({
    pixel,
    size,
    images,
    uniforms,
    word: (index) => wgsl('int', 'words[$0]', ['int', index]),
    shadowDepths: (_, layer, corner) => loadShadowDepths(layer, corner),
    record: (layout, index) =>
      layout.read((offset) =>
        wgsl('float', `bitcast<f32>(words[$0 * ${layout.floats} + ${offset}])`, ['index', index]),
      ),
  });
  const words = TEXEL_CODECS[output.image.format].pack(texel);
  body.emitInOrder(words);
  body.line(`let first = id.y * u32(${body.value(rowWords)}) + id.x * ${words.length};`);
  for (const [i, word] of words.entries()) body.line(`texels[first + ${i}] = ${body.value(word, 'int')};`);
  return `@compute @workgroup_size(${WORKGROUP_SIDE}, ${WORKGROUP_SIDE})
fn main(@builtin(global_invocation_id) id: vec3u) {
${body.text()}
}`;
}

/** Compiles a pass's pipeline, and gives the function that submits the pass. */
export async function prepareImagePass(
  context: Context,
  loaded: Loaded | undefined,
  pass: ImagePass,
): Promise<() => void> {
  const { kernel, inputs, output } = pass;
  const key = `${kernel.key} ${inputs.length} ${output.image.format}`;
  const pipeline = await context.pipelines.compute(key, () => ({
    groups: [bindingsOf(pass)],
    code: computeShader(pass),
  }));
  return () => {
    const { width, height } = sizeOf(output);
    const [first, end] = pass.rows ?? [0, height];
    const bytesPerRow = alignedRowBytes(width * texelBytes(output.image.format));
    const step = Math.ceil(BAND_BYTES / bytesPerRow);
    const words = uploadBuffer(context, pass);
    const maps = kernel.readsShadowMaps && loaded ? [loaded.shadowMaps.view] : [];
    for (let row = first; row < end; row += step) {
      submitBand(context, pass, { pipeline, words, maps, bytesPerRow, firstRow: row, rows: Math.min(step, end - row) });
    }
  };
}

function uploadBuffer({ device, scratch }: Context, pass: ImagePass): GPUBuffer {
  const words = scratch.buffer(pass.buffer ? 'a picture' : 'no picture', bufferBytes(pass), BUFFER.storage);
  let end = 0;
  for (const part of pass.buffer ?? []) {
    device.queue.writeBuffer(words, end, part);
    end += part.byteLength;
  }
  return words;
}

interface Band {
  readonly pipeline: GPUComputePipeline;
  readonly words: GPUBuffer;
  /** The shadow maps, where the kernel reads them. */
  readonly maps: readonly GPUTextureView[];
  readonly bytesPerRow: number;
  readonly firstRow: number;
  readonly rows: number;
}

function submitBand(context: Context, pass: ImagePass, band: Band): void {
  const { pipeline, words, maps, bytesPerRow, firstRow, rows } = band;
  const { device, scratch, images, pipelines } = context;
  const { inputs, uniforms = [], output } = pass;
  const { width, height } = sizeOf(output);
  const record = BAND.pack({ uniforms, size: [width, height], firstRow, rows, rowWords: bytesPerRow / 4 });
  const buffer = scratch.growingBuffer("an image pass's texels", bytesPerRow * rows, BUFFER.storage | BUFFER.copyFrom);
  const views = inputs.map(({ image, level }) =>
    images.get(image).texture.createView({ baseMipLevel: level, mipLevelCount: 1 }),
  );
  const resources = [scratch.upload('an image pass', record, BUFFER.uniform), words, buffer, ...views, ...maps];

  const encoder = device.createCommandEncoder();
  const compute = encoder.beginComputePass();
  compute.setPipeline(pipeline);
  compute.setBindGroup(0, createGroup(device, pipelines.layout(bindingsOf(pass)), resources));
  compute.dispatchWorkgroups(Math.ceil(width / WORKGROUP_SIDE), Math.ceil(rows / WORKGROUP_SIDE));
  compute.end();
  const target = { texture: images.get(output.image).texture, mipLevel: output.level, origin: [0, firstRow] };
  encoder.copyBufferToTexture({ buffer, bytesPerRow }, target, [width, rows]);
  device.queue.submit([encoder.finish()]);
}
