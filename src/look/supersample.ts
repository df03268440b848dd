import type { Renderer, RenderOptions } from '../renderer/types.ts';
import { type ColorSpace, linearToSrgb, srgbToLinear } from '../scene/color.ts';
import { invalid } from '../scene/errors.ts';
import type { Scene } from '../scene/scene.ts';
import type { Picture } from '../scene/texture.ts';
import { countUpTo } from './checks.ts';

export const supersampling = /* @__PURE__ */ countUpTo(8);

/** Enough that every 8-bit value comes back as itself, even on the steep foot of the sRGB curve. */
const LINEAR_STEPS = 16_384;

/** Draws `factor` times as wide and high, and averages down. That smooths highlights and textures as well as edges. */
export async function renderSupersampled(
  renderer: Renderer,
  scene: Scene,
  factor: number,
  options: RenderOptions = {},
): Promise<Picture<Uint8Array>> {
  if (supersampling(factor, 'supersample') === 1) return renderer.render(scene, options);
  const { size = scene.settings.size, width = size[0], height = size[1], pixelRatio = 1, into, ...others } = options;
  const large = await renderer.render(scene, {
    ...others,
    size: [width * factor, height * factor],
    pixelRatio: pixelRatio * factor,
  });
  return downsample(large, factor, options.colorSpace ?? scene.settings.colorSpace, into);
}

/** Averages blocks of `factor` by `factor` pixels in linear light, weighted by alpha, so that edges get no fringe. */
export function downsample(
  picture: Picture,
  factor: number,
  colorSpace: ColorSpace = 'srgb',
  into?: Uint8Array,
): Picture<Uint8Array> {
  const width = Math.floor(picture.width / supersampling(factor, 'factor'));
  const height = Math.floor(picture.height / factor);
  const data = into ?? new Uint8Array(width * height * 4);
  if (data.length !== width * height * 4) invalid('the length of into', `${width * height * 4}`, data.length);
  const { decoded, encoded } = curveTables(colorSpace);
  const sums = new Float32Array(width * 4);
  for (let y = 0; y < height; y++) {
    sums.fill(0);
    for (let row = y * factor; row < (y + 1) * factor; row++) {
      addRow(picture.data, row * picture.width * 4, factor, decoded, sums);
    }
    storeAverages(sums, factor * factor, encoded, data, y * width * 4);
  }
  return { width, height, data };
}

function curveTables(colorSpace: ColorSpace): { decoded: Float32Array; encoded: Uint8Array } {
  const same = (value: number): number => value;
  const [decode, encode] = colorSpace === 'srgb' ? [srgbToLinear, linearToSrgb] : [same, same];
  return {
    decoded: new Float32Array(256).map((_, byte) => decode(byte / 255) * LINEAR_STEPS),
    encoded: new Uint8Array(LINEAR_STEPS + 1).map((_, step) => Math.round(encode(step / LINEAR_STEPS) * 255)),
  };
}

function addRow(rgba: Picture['data'], start: number, factor: number, decoded: Float32Array, sums: Float32Array): void {
  for (let to = 0, from = start; to < sums.length; to += 4) {
    for (let i = 0; i < factor; i++, from += 4) {
      const alpha = rgba[from + 3];
      sums[to] += decoded[rgba[from]] * alpha;
      sums[to + 1] += decoded[rgba[from + 1]] * alpha;
      sums[to + 2] += decoded[rgba[from + 2]] * alpha;
      sums[to + 3] += alpha;
    }
  }
}

function storeAverages(sums: Float32Array, count: number, encoded: Uint8Array, out: Uint8Array, start: number): void {
  for (let i = 0; i < sums.length; i += 4) {
    const weight = 1 / (sums[i + 3] || 1);
    out[start + i] = encoded[(sums[i] * weight + 0.5) | 0];
    out[start + i + 1] = encoded[(sums[i + 1] * weight + 0.5) | 0];
    out[start + i + 2] = encoded[(sums[i + 2] * weight + 0.5) | 0];
    out[start + i + 3] = sums[i + 3] / count + 0.5;
  }
}
