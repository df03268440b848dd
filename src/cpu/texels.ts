// How this backend stores images, and how kernels read and write their texels.
import { type ImageLevel, sizeOf } from '../frame/images.ts';
import type { Value } from '../language/expression.ts';
import {
  addIndex,
  addInt,
  each,
  type Index,
  type Int,
  mul,
  mulInt,
  saturate,
  shiftLeft,
  sqrt,
  square,
  toFloat,
  toInt,
  type Vec4,
  xyz,
} from '../language/index.ts';
import { gather, gatherRow, interleave, loadUniform, splatIndex, transpose } from '../language/wasm-memory.ts';
import type { ImageReader } from '../shading/filters/kernel.ts';
import type { Mipmap as Levels } from '../shading/sampler.ts';
import { packBytes, TEXEL_CODECS, type TexelCodec, type TexelFormat, unpackBytes } from '../shading/texel-formats.ts';
import { MipLevel, Mipmap } from './structs.ts';

interface Codec extends TexelCodec {
  /** What `unpack` gives is still to be multiplied by this. Filtering is linear, so that can be done once, afterwards. */
  readonly scale: Vec4;
}

/** sRGB colours are stored as roots, which spends 8 bits almost as well and decodes by one product. */
const ROOTS: Codec = {
  words: 1,
  pack: (texel) => [packBytes([...each(saturate(xyz(texel)), sqrt), saturate(texel[3])])],
  unpack([word]) {
    const bytes = unpackBytes(word);
    return [...each(xyz(bytes), square), bytes[3]];
  },
  scale: [255 ** -2, 255 ** -2, 255 ** -2, 1 / 255],
};

const BYTES: Codec = {
  ...TEXEL_CODECS.rgba8unorm,
  unpack: ([word]) => unpackBytes(word),
  scale: [1 / 255, 1 / 255, 1 / 255, 1 / 255],
};

export function codecOf(format: TexelFormat): Codec {
  if (format === 'rgba8unorm-srgb') return ROOTS;
  return format === 'rgba8unorm' ? BYTES : { ...TEXEL_CODECS[format], scale: [1, 1, 1, 1] };
}

/** A level whose texels start at an address. They come without the codec's scale. */
export function unscaledLevel(format: TexelFormat, start: Int, width: Int, height: Int): ImageReader {
  const { words, unpack } = codecOf(format);
  const texelShift = Math.log2(words * 4);
  const rowBytes = shiftLeft(width, texelShift);
  // The texels of a filter share their rows and columns.
  const rowAt = remembering((row) => addInt(start, mulInt(toInt(row), rowBytes)));
  const columnAt = remembering((column) => shiftLeft(toInt(column), texelShift));
  return {
    size: [toFloat(width), toFloat(height)],
    load([column, row]) {
      const address = addInt(rowAt(row), columnAt(column));
      return unpack(words === 1 ? [gather('int', address)] : gatherRow('int', address));
    },
  };
}

function remembering<Key extends Vec4[number]>(make: (key: Key) => Int): (key: Key) => Int {
  const known = new Map<Key, Int>();
  return (key) => known.get(key) ?? (known.set(key, make(key)).get(key) as Int);
}

/** The levels of the Mipmap at an address, likewise. */
export function unscaledLevels(mipmap: Index, format: TexelFormat): Levels {
  const firstLevel = splatIndex(addIndex(mipmap, Mipmap.at.levels));
  return {
    lastLevel: loadUniform('float', mipmap, Mipmap.at.lastLevel),
    level(index) {
      const [start, width, height] = gatherRow('int', addInt(firstLevel, toInt(mul(index, MipLevel.bytes))));
      return unscaledLevel(format, start, width, height);
    },
  };
}

/** The vectors that hold four texels, one from each lane, as they lie in memory. */
export function packLanes(format: TexelFormat, texel: Vec4): readonly Value[] {
  const words = codecOf(format).pack(texel);
  if (words.length === 1) return words;
  return words.length === 2 ? interleave('int', words[0], words[1]) : transpose('int', words);
}

/** The MipLevel at an offset from an address. */
export function readerAt(address: Index, offset: number, format: TexelFormat): ImageReader {
  const field = (name: keyof typeof MipLevel.at): Int => loadUniform('int', address, offset + MipLevel.at[name]);
  const { size, load } = unscaledLevel(format, field('texels'), field('width'), field('height'));
  return { size, load: (texel) => mul(load(texel), codecOf(format).scale) };
}

/** A level whose texels start where `bytes` do, to be read on plain numbers. */
export function readerOver({ buffer, byteOffset }: Uint8Array, level: ImageLevel): ImageReader {
  const { width, height } = sizeOf(level);
  const { words, unpack, scale } = codecOf(level.image.format);
  const wordsAt = (texel: number): number[] => [...new Int32Array(buffer, byteOffset + texel * words * 4, words)];
  return {
    size: [width, height],
    load: ([column, row]) => mul(unpack(wordsAt((row as number) * width + (column as number))), scale),
  };
}
