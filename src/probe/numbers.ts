// The shader on plain numbers: what the backends read from their memory, read from the frame and the scene.
import type { Frame } from '../frame/frame.ts';
import { type MapImage, mapImage } from '../frame/images.ts';
import type { SkyMap } from '../frame/sky-map.ts';
import type { Style } from '../frame/styles.ts';
import { mipSizes, type Size, skySizes } from '../frame/texels.ts';
import { srgbToLinear, type Vector3 } from '../scene/index.ts';
import { FRAME, MATERIAL, SHADOW_VIEW } from '../shading/layouts.ts';
import { type Mipmap, SKY_WRAP, sampleTrilinear, unpackSharedExponent } from '../shading/sampler.ts';
import type { Fetches, MapFeatures, Shader } from '../shading/shader.ts';
import { type Float, type Vec4, xyz } from '../trace/index.ts';
import type { Fields, Layout, Sizes } from '../trace/layout.ts';

/** On numbers, the shading functions return numbers. */
export function vectorOf(parts: readonly Float[]): Vector3 {
  return parts as Vector3;
}

export function recordAt<S extends Sizes>(layout: Layout<S>, data: Float32Array, index = 0): Fields<Layout<S>> {
  return layout.read((offset) => data[index * layout.floats + offset]);
}

export function numericShader(frame: Frame, style: Style, shadowDepths: Fetches['shadowDepths']): Shader {
  const { look } = frame;
  const { features } = style;
  return {
    look,
    features,
    frame: recordAt(FRAME, frame.uniforms),
    material: recordAt(MATERIAL, style.uniforms),
    fetch: {
      sky: (at, level) => xyz(sampleTrilinear(skyLevels(frame.skyMap as SkyMap), SKY_WRAP, at, level)),
      shadowView: (index) => recordAt(SHADOW_VIEW, frame.shadows.views, index as number),
      shadowDepths,
    },
    fetchMap(slot, at, level) {
      const { wrap } = features.maps[slot] as MapFeatures;
      return sampleTrilinear(pictureLevels(mapImage(look, style, slot)), wrap, at, level);
    },
  };
}

function levelsOf(sizes: readonly Size[], texel: (level: number, column: number, row: number) => Vec4): Mipmap {
  return {
    lastLevel: sizes.length - 1,
    level: (index) => ({
      size: [sizes[index as number].width, sizes[index as number].height],
      texels: (columns, rows) =>
        rows.flatMap((row) => columns.map((column) => texel(index as number, column as number, row as number))),
    }),
  };
}

function skyLevels(skyMap: SkyMap): Mipmap {
  const { levels } = skyMap;
  const sizes = skySizes(skyMap);
  return levelsOf(sizes, (level, column, row) =>
    unpackSharedExponent(levels[level][row * sizes[level].width + column]),
  );
}

/** A texel of a level is the mean of the picture's texels under it. */
function pictureLevels({ picture, decoded, premultiplied }: MapImage): Mipmap {
  const { width, height, data } = picture;
  const sizes = mipSizes(picture);
  const linear = Array.from({ length: 256 }, (_, byte) => (decoded ? srgbToLinear(byte / 255) : byte / 255));
  return levelsOf(sizes, (level, column, row) => {
    const [left, right] = [column, column + 1].map((edge) => Math.round((edge * width) / sizes[level].width));
    const [top, bottom] = [row, row + 1].map((edge) => Math.round((edge * height) / sizes[level].height));
    const share = 1 / ((right - left) * (bottom - top));
    const mean: [number, number, number, number] = [0, 0, 0, 0];
    for (let y = top; y < bottom; y++) {
      for (let at = (y * width + left) * 4; at < (y * width + right) * 4; at++) {
        const alpha = data[at | 3] / 255;
        mean[at & 3] += ((at & 3) === 3 ? alpha : linear[data[at]] * (premultiplied ? alpha : 1)) * share;
      }
    }
    return mean;
  });
}
