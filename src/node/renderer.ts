import { CpuBackend } from '../cpu/backend.ts';
import { BaseRenderer } from '../renderer/renderer.ts';
import { checkRendererOptions } from '../renderer/request.ts';
import type { Renderer, RendererOptions } from '../renderer/types.ts';
import { usableCores } from './cores.ts';
import { startThread } from './threads.ts';

/** Makes a renderer. The CPU's threads start in the background, so call this before loading a scene. */
export async function createRenderer(options: RendererOptions = {}): Promise<Renderer> {
  const { threads = usableCores(), blocking = false } = checkRendererOptions(options);
  return new BaseRenderer(new CpuBackend({ threads, blocking, sharesMemory: true, startThread }));
}
