import type { MapImage } from '../frame/images.ts';
import type { SkyMap } from '../frame/sky-map.ts';
import { mipSizes, texelsOf } from '../frame/texels.ts';
import { WgslBody } from '../trace/wgsl.ts';
import { type Binding, filteredTexture } from './bindings.ts';
import { createGroup, createTexture } from './device.ts';
import { parts } from './fetches.ts';
import type { Pipelines, Recipe } from './pipelines.ts';
import { screenShader } from './screen-passes.ts';
import { TEXTURE } from './usage.ts';

const TEXEL_BYTES = 4;
const MIPMAP_BINDINGS: readonly Binding[] = /* @__PURE__ */ filteredTexture('finer');

/**
 * Each texel is the mean of the area that it covers. Split at its middle texel's centre, that area is four boxes which
 * each lie in two texels each way, and so are one bilinear sample.
 */
function mipmapRecipe(format: GPUTextureFormat): Recipe {
  const body = new WgslBody();
  const read = (x: string, y: string): string => `textureSampleLevel(finer, finerSampler, vec2f(${x}.x, ${y}.y), 0)`;
  const row = (y: string): string => `mix(${read('low', y)}, ${read('high', y)}, share.x)`;
  body.line(`
let size = vec2f(textureDimensions(finer));
if (all(size % 2 == vec2f())) { return textureSampleLevel(finer, finerSampler, in.pixel.xy * 2 / size, 0); }
let span = size / max(floor(size / 2), vec2f(1));
let middle = floor(in.pixel.xy) * 2 + 1.5;
let before = middle - floor(in.pixel.xy) * span;
let after = max(span - before, vec2f(0.5));
let low = (middle - 1 + 0.5 / before) / size;
let high = (middle + 1 - 0.5 / after) / size;
let share = after / (before + after);
let texel = mix(${row('low')}, ${row('high')}, share.y);`);
  return { groups: [MIPMAP_BINDINGS], code: screenShader(body, parts('texel', 4)), targets: [format] };
}

export function createSkyTexture(device: GPUDevice, { width, levels }: SkyMap): GPUTexture {
  const texture = createTexture(device, 'the sky', {
    size: [width, width / 2],
    format: 'rgb9e5ufloat',
    mipLevelCount: levels.length,
    usage: TEXTURE.sampled | TEXTURE.copyTo,
  });
  for (const [level, texels] of levels.entries()) writeLevel(device, texture, level, texels);
  return texture;
}

export function createMapTexture(device: GPUDevice, pipelines: Pipelines, image: MapImage): GPUTexture {
  const { picture, decoded } = image;
  const texture = createTexture(device, 'a texture', {
    size: [picture.width, picture.height],
    format: decoded ? 'rgba8unorm-srgb' : 'rgba8unorm',
    mipLevelCount: mipSizes(picture).length,
    usage: TEXTURE.sampled | TEXTURE.copyTo | TEXTURE.attachment,
  });
  writeLevel(device, texture, 0, texelsOf(image));
  buildMipmap(device, pipelines, texture);
  return texture;
}

function writeLevel({ queue }: GPUDevice, texture: GPUTexture, mipLevel: number, texels: ArrayBufferView): void {
  const size = [texture.width >> mipLevel, texture.height >> mipLevel];
  queue.writeTexture({ texture, mipLevel }, texels, { bytesPerRow: size[0] * TEXEL_BYTES }, size);
}

function buildMipmap(device: GPUDevice, pipelines: Pipelines, texture: GPUTexture): void {
  const encoder = device.createCommandEncoder();
  const sampler = device.createSampler({ minFilter: 'linear', magFilter: 'linear' });
  const level = (baseMipLevel: number): GPUTextureView => texture.createView({ baseMipLevel, mipLevelCount: 1 });
  for (let index = 1; index < texture.mipLevelCount; index++) {
    const pass = encoder.beginRenderPass({
      colorAttachments: [{ view: level(index), loadOp: 'clear', storeOp: 'store' }],
    });
    pass.setPipeline(pipelines.get(`mipmap ${texture.format}`, () => mipmapRecipe(texture.format)));
    pass.setBindGroup(0, createGroup(device, pipelines.layout(MIPMAP_BINDINGS), [level(index - 1), sampler]));
    pass.draw(3);
    pass.end();
  }
  device.queue.submit([encoder.finish()]);
}
