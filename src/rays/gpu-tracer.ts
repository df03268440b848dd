import type { Image } from '../frame/images.ts';
import { Context } from '../gpu/context.ts';
import { createGroup, promptly } from '../gpu/device.ts';
import { prepareImagePass } from '../gpu/image-passes.ts';
import { readImage } from '../gpu/read-image.ts';
import { BUFFER } from '../gpu/usage.ts';
import { texelBytes } from '../shading/texel-formats.ts';
import { LocalComputer } from './computer.ts';
import type { Exposure } from './exposure.ts';
import type { Film, Passes } from './film.ts';
import { BINDINGS, DISPATCH, traceShader } from './gpu-shader.ts';
import { RayScene } from './ray-scene.ts';
import type { Stage } from './stages.ts';
import type { TileWork, Tracer } from './tracer.ts';

/** The memory is sent to the device in pieces of this size. */
const UPLOAD_BYTES = 16 * 2 ** 20;
/** WebGPU's least limit on the workgroups of a dispatch. */
const MOST_TILES = 65_535;

interface Loaded {
  readonly pipeline: GPUComputePipeline;
  readonly uniforms: GPUBuffer;
  readonly memory: GPUBuffer;
  readonly film: GPUBuffer;
  readonly planes: readonly Image[];
  readonly size: { readonly width: number; readonly height: number };
}

/** Builds a scene's memory on the calling thread, and traces a copy of it with WebGPU. */
export class GpuTracer implements Tracer {
  readonly #context: Context;
  readonly #computer = new LocalComputer();
  readonly #scene = new RayScene(this.#computer);
  #loaded!: Loaded;

  constructor(device: GPUDevice) {
    this.#context = new Context(device);
  }

  async load(exposure: Exposure, { planes }: Film): Promise<void> {
    const { pipelines, scratch, images } = this.#context;
    const stages: Stage[] = [];
    const number = (stage: Stage): number => stages.findIndex(({ key }) => key === stage.key) + 1 || stages.push(stage);
    const { features, uniforms, sourceBits } = await this.#scene.load(exposure, number);
    const key = JSON.stringify([features, sourceBits, stages.map((stage) => stage.key)]);
    const describe = () => ({ groups: [BINDINGS], code: traceShader(stages, features, sourceBits) });
    images.keepOnly(planes);
    this.#loaded = {
      uniforms: scratch.upload('the uniforms of paths', uniforms, BUFFER.uniform),
      memory: this.#uploadMemory(),
      film: scratch.buffer('the film', planes.length * bytesOf(planes[0]), BUFFER.storage | BUFFER.copyFrom),
      pipeline: await pipelines.compute(key, describe),
      size: exposure.frame.output,
      planes,
    };
  }

  async trace({ tiles, firstSample, samples }: TileWork): Promise<void> {
    const { device, scratch, pipelines } = this.#context;
    const { pipeline, uniforms, memory, film, planes, size } = this.#loaded;
    const fields = { width: size.width, height: size.height, filmWidth: planes[0].width, firstSample, samples };
    const work = scratch.buffer('the tiles', DISPATCH.bytes + MOST_TILES * 4, BUFFER.storage);
    device.queue.writeBuffer(
      work,
      0,
      DISPATCH.pack(1, () => fields),
    );
    for (let first = 0; first < tiles.length; first += MOST_TILES) {
      const some = Uint32Array.from(tiles.slice(first, first + MOST_TILES));
      device.queue.writeBuffer(work, DISPATCH.bytes, some);
      this.#submit((encoder) => {
        const pass = encoder.beginComputePass();
        pass.setPipeline(pipeline);
        pass.setBindGroup(0, createGroup(device, pipelines.layout(BINDINGS), [uniforms, memory, memory, work, film]));
        pass.dispatchWorkgroups(some.length);
        pass.end();
      });
    }
    await promptly(device, device.queue.onSubmittedWorkDone());
  }

  async run(passes: Passes): Promise<Uint8Array> {
    const { film, planes } = this.#loaded;
    const submits = await Promise.all(passes.map((pass) => prepareImagePass(this.#context, undefined, pass)));
    this.#submit((encoder) => {
      for (const [i, plane] of planes.entries()) {
        const source = { buffer: film, offset: i * bytesOf(plane), bytesPerRow: bytesOf(plane) / plane.height };
        encoder.copyBufferToTexture(source, { texture: this.#context.images.get(plane).texture }, [
          plane.width,
          plane.height,
        ]);
      }
    });
    for (const submit of submits) submit();
    const { image } = passes[passes.length - 1].output;
    const texels = new Uint8Array(bytesOf(image));
    await readImage(this.#context, image, texels);
    return texels;
  }

  #uploadMemory(): GPUBuffer {
    const { device, scratch } = this.#context;
    const { end } = this.#computer.heap;
    const buffer = scratch.buffer('the scene that rays are traced in', end, BUFFER.storage);
    for (let start = 0; start < end; start += UPLOAD_BYTES) {
      device.queue.writeBuffer(buffer, start, this.#computer.read(start, Math.min(UPLOAD_BYTES, end - start)).slice());
    }
    return buffer;
  }

  #submit(encode: (encoder: GPUCommandEncoder) => void): void {
    const { device } = this.#context;
    const encoder = device.createCommandEncoder();
    encode(encoder);
    device.queue.submit([encoder.finish()]);
  }
}

function bytesOf({ width, height, format }: Image): number {
  return width * height * texelBytes(format);
}
