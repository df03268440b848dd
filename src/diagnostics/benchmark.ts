import type { BackendName, Renderer, RenderOptions } from '../renderer/types.ts';
import { countUpTo } from '../scene/checks.ts';
import type { Scene } from '../scene/scene.ts';
import type { Picture } from '../scene/texture.ts';

export interface BenchmarkOptions extends Omit<RenderOptions, 'into'> {
  /** How many frames to time, after the first. */
  frames?: number;
}

export interface Benchmark {
  medianMs: number;
  minMs: number;
  maxMs: number;
  /** The frame before the timed ones, which compiles the shaders and takes in the meshes. */
  firstMs: number;
  frames: number;
  width: number;
  height: number;
  backend: BackendName;
  description: string;
}

const MOST_FRAMES = 1_000_000;

/** Times steady frames. Each is drawn in full, to pixels in memory. */
export async function benchmark(renderer: Renderer, scene: Scene, options: BenchmarkOptions = {}): Promise<Benchmark> {
  const { frames = 30, ...renderOptions } = options;
  countUpTo(MOST_FRAMES)(frames, 'frames');
  const moving = [scene, options.camera ?? scene.camera, ...scene.lights];
  const durations: number[] = [];
  let picture: Picture<Uint8Array> | undefined;
  do {
    // Marking these as changed keeps the renderer from reusing shadow maps or the last frame.
    for (const node of moving) node?.changed();
    const start = performance.now();
    picture = await renderer.render(scene, { ...renderOptions, into: picture?.data });
    durations.push(performance.now() - start);
  } while (durations.length <= frames);

  const steady = Float64Array.from(durations.slice(1)).sort();
  return {
    medianMs: (steady[(frames - 1) >> 1] + steady[frames >> 1]) / 2,
    minMs: steady[0],
    maxMs: steady[frames - 1],
    firstMs: durations[0],
    frames,
    width: picture.width,
    height: picture.height,
    backend: renderer.backend,
    description: renderer.description,
  };
}
