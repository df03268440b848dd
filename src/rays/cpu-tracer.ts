import type { Computer } from '../cpu/computer.ts';
import { roundUp } from '../cpu/struct.ts';
import { levelOf } from '../frame/images.ts';
import type { TraceFeatures } from '../shading/paths/context.ts';
import { texelBytes } from '../shading/texel-formats.ts';
import { runStage } from './computer.ts';
import { compileStage } from './cpu-kernels.ts';
import type { Exposure } from './exposure.ts';
import type { Film, Passes } from './film.ts';
import { RayScene } from './ray-scene.ts';
import { ESCAPE, START, type Stage } from './stages.ts';
import { Round } from './structs.ts';
import type { TileWork, Tracer } from './tracer.ts';

const CACHE_LINE_BYTES = 64;

/** Traces tiles on a CPU backend's threads. A tile's samples do not depend on which thread takes it. */
export class CpuTracer implements Tracer {
  readonly #computer: Computer;
  readonly #scene: RayScene;
  #packetBytes = 0;
  #round: Parameters<typeof Round.pack>[0][number] = {};
  #signal: AbortSignal | undefined;

  constructor(computer: Computer) {
    this.#computer = computer;
    this.#scene = new RayScene(computer);
  }

  async load(exposure: Exposure, { planes }: Film): Promise<void> {
    const { heap, kernels } = this.#computer;
    const { width, height } = exposure.frame.output;
    this.#signal = exposure.signal;
    const number = (stage: Stage, features: TraceFeatures): number => this.#kernelOf(stage, features);
    const { features, uniforms, root, sourceBits } = await this.#scene.load(exposure, number, planes);
    this.#round = {
      start: number(START, features),
      escape: number(ESCAPE, features),
      uniforms: heap.put('ray uniforms', uniforms),
      planes: Uint32Array.from(planes, (plane) => this.#scene.images.texelsOf(levelOf(plane))),
      filmWidth: planes[0].width,
      // An odd number of cache lines, so that the packets' like values do not fall into one set.
      packetBytes: roundUp(this.#packetBytes, 2 * CACHE_LINE_BYTES) + CACHE_LINE_BYTES,
      root,
      sourceBits,
      width,
      height,
    };
    kernels.install();
  }

  async trace({ tiles, firstSample, samples }: TileWork): Promise<void> {
    const round = this.#computer.heap.put('ray round', Round.pack([{ ...this.#round, firstSample, samples }]));
    const spans = tiles.map((target) => ({ arguments: round, target }));
    await runStage(this.#computer, 'traceTile', spans, this.#signal);
  }

  async run(passes: Passes): Promise<Uint8Array> {
    const { output } = passes[passes.length - 1];
    const { width, height, format } = output.image;
    // One at a time, since they write some images more than once.
    for (const pass of passes) await this.#scene.runImagePasses([pass], this.#signal);
    return this.#computer.read(this.#scene.images.texelsOf(output), width * height * texelBytes(format));
  }

  #kernelOf(stage: Stage, features: TraceFeatures): number {
    return this.#computer.kernels.once(`${JSON.stringify(features)} ${stage.key}`, () => {
      const { body, packetBytes } = compileStage(stage, features);
      this.#packetBytes = Math.max(this.#packetBytes, packetBytes);
      return body;
    });
  }
}
