// An image kernel is one function from a pixel to its texel. Each backend runs any such function over an image.
import { clamp, type Float, type Index, type Int, sub, type Vec2, type Vec4 } from '../../language/index.ts';
import type { Fields, Layout, Sizes } from '../../language/layout.ts';

/** One mip level of an image. */
export interface ImageReader {
  readonly size: Vec2;
  /** The texel in a column and a row, which are whole numbers inside the image. */
  load(texel: Vec2): Vec4;
}

/** All that a kernel can read. It means the same on every backend. */
export interface KernelInputs {
  /** The column and the row of the texel that is being made, and the size of its image. */
  readonly pixel: Vec2;
  readonly size: Vec2;
  readonly images: readonly ImageReader[];
  readonly uniforms: readonly Float[];
  /** A 32-bit word of the pass's buffer, which must have it. */
  word(index: Int): Int;
  /** As in `Fetches`, from maps with `side` texels each way. The kernel must say that it `readsShadowMaps`. */
  shadowDepths(side: Float, layer: Float, corner: Vec2): readonly Float[];
  /** One of the records that the buffer is an array of. */
  record<S extends Sizes>(layout: Layout<S>, index: Index): Fields<Layout<S>>;
}

export interface ImageKernel {
  /** Equal for kernels that compute the same. */
  readonly key: string;
  readonly readsShadowMaps?: boolean;
  run(inputs: KernelInputs): Vec4;
}

/** The nearest texel that the image has. */
export function loadClamped({ size, load }: ImageReader, [x, y]: Vec2): Vec4 {
  return load([clamp(x, 0, sub(size[0], 1)), clamp(y, 0, sub(size[1], 1))]);
}
