import { ImageStore } from '../frame/image-store.ts';
import {
  bufferBytes,
  type Image,
  type ImageLevel,
  type ImagePass,
  levelOf,
  picturePasses,
  sizeOf,
} from '../frame/images.ts';
import { texelBytes } from '../shading/texel-formats.ts';
import type { Block, Heap } from './heap.ts';
import { compileImageKernel, imageKernelKey } from './image-kernels.ts';
import type { KernelTable } from './kernel-table.ts';
import { LANES, roundUp } from './struct.ts';
import { ImageArguments, ImageSpan, MipLevel, Mipmap } from './structs.ts';

/** A thread takes at most this many texels at a time, and a small image is cut finer, since its kernel may be long. */
const SPAN_TEXELS = 2 ** 14;
const FEWEST_SPANS = 16;
/** The passes that run together have buffers of about this size in all. */
const BATCH_BYTES = 32 * 2 ** 20;

/** A Mipmap, and the address of each of its levels. */
interface ImageCopy extends Block {
  readonly levels: readonly number[];
}

/** ImageSpans that may run in any order. */
export interface SpanBatch {
  readonly address: number;
  readonly kernels: readonly number[];
}

/** The images in a machine's memory, and the passes over them. */
export class CpuImages extends ImageStore<ImageCopy> {
  readonly #heap: Heap;
  readonly #kernels: KernelTable;

  constructor(heap: Heap, kernels: KernelTable) {
    super((copy) => heap.free(copy));
    this.#heap = heap;
    this.#kernels = kernels;
  }

  texelsOf({ image, level }: ImageLevel): number {
    return this.get(image).levels[level];
  }

  /** Writes each batch's spans when it is asked for, which is once the batch before it has run. */
  *batchesOf(passes: readonly ImagePass[], shadowMaps = 0): Generator<SpanBatch> {
    const kernels = new Map(
      passes.map((pass) => [pass, this.#kernels.once(imageKernelKey(pass), () => compileImageKernel(pass))]),
    );
    this.#kernels.install();
    for (const batch of independentBatches(passes)) yield this.#writeBatch(batch, kernels, shadowMaps);
    if (passes.some(({ buffer }) => buffer)) this.#heap.reserve('image buffers', 0);
  }

  protected create(image: Image): { copy: ImageCopy; passes: ImagePass[] } {
    const { picture, format } = image;
    const sizes = Array.from({ length: image.levels }, (_, level) => sizeOf(levelOf(image, level)));
    const levelBytes = sizes.map(({ width, height }) => roundUp(width * height, LANES) * texelBytes(format));
    const block = this.#heap.allocate(levelBytes.reduce((a, b) => a + b, Mipmap.bytes));
    const levels = levelBytes.map((_, level) =>
      levelBytes.slice(0, level).reduce((a, b) => a + b, block.address + Mipmap.bytes),
    );
    const records = MipLevel.pack(sizes.map((size, level) => ({ ...size, texels: levels[level] })));
    this.#heap.write(block.address, Mipmap.pack([{ lastLevel: image.levels - 1, levels: records }]));
    const isSrgb = format === 'rgba8unorm-srgb';
    if (picture && !isSrgb) this.#heap.write(levels[0], picture.data);
    return { copy: { ...block, levels }, passes: picture && isSrgb ? picturePasses(picture, image, { isSrgb }) : [] };
  }

  #writeBatch(passes: readonly ImagePass[], kernels: ReadonlyMap<ImagePass, number>, shadowMaps: number): SpanBatch {
    const heap = this.#heap;
    const total = passes.reduce((sum, pass) => sum + bufferBytes(pass), 0);
    let end = total && heap.reserve('image buffers', total);
    const records = passes.map(({ buffer: parts = [], inputs, uniforms, output }) => {
      const buffer = end;
      for (const part of parts) {
        heap.write(end, part);
        end += part.byteLength;
      }
      const levels = inputs.map((input) => ({ ...sizeOf(input), texels: this.texelsOf(input) }));
      return { ...sizeOf(output), buffer, shadowMaps, uniforms, inputs: MipLevel.pack(levels) };
    });
    const first = heap.put('image arguments', ImageArguments.pack(records));
    const spans = passes.flatMap((pass, i) =>
      this.#spansOf(pass).map((span) => ({
        ...span,
        kernel: kernels.get(pass) as number,
        arguments: first + i * ImageArguments.bytes,
      })),
    );
    return { address: heap.put('image spans', ImageSpan.pack(spans)), kernels: spans.map(({ kernel }) => kernel) };
  }

  #spansOf({ output, rows }: ImagePass): Record<'target' | 'count' | 'column' | 'row', number>[] {
    const { width, height } = sizeOf(output);
    const [first, end] = (rows ?? [0, height]).map((row) => row * width);
    const step = Math.min(SPAN_TEXELS, roundUp((end - first) / FEWEST_SPANS, 16 * LANES));
    const texels = this.texelsOf(output);
    return Array.from({ length: Math.ceil((end - first) / step) }, (_, i) => {
      const start = first + i * step;
      const target = texels + start * texelBytes(output.image.format);
      return { target, count: Math.min(step, end - start), column: start % width, row: Math.floor(start / width) };
    });
  }
}

/** Groups passes, in order, so that none needs another of its own group. Each level is written by one step. */
function independentBatches(passes: readonly ImagePass[]): ImagePass[][] {
  const nameOf = ({ image, level }: ImageLevel): string => `${image.name}/${level}`;
  const stepsAfter = new Map<string, number>();
  const steps: ImagePass[][] = [];
  for (const pass of passes) {
    const step = Math.max(0, ...pass.inputs.map((input) => stepsAfter.get(nameOf(input)) ?? 0));
    stepsAfter.set(nameOf(pass.output), step + 1);
    steps[step] ??= [];
    steps[step].push(pass);
  }
  return steps.flatMap(withinBatchBytes);
}

function withinBatchBytes(passes: readonly ImagePass[]): ImagePass[][] {
  const batches: ImagePass[][] = [];
  let bytes = Infinity;
  for (const pass of passes) {
    if (bytes >= BATCH_BYTES) {
      batches.push([]);
      bytes = 0;
    }
    batches[batches.length - 1].push(pass);
    bytes += bufferBytes(pass);
  }
  return batches;
}
