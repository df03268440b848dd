import { CpuBackend } from '../cpu/backend.ts';
import type { Backend } from '../frame/backend.ts';
import { BaseRenderer } from '../renderer/renderer.ts';
import { checkRendererOptions } from '../renderer/request.ts';
import type { Renderer, RendererOptions } from '../renderer/types.ts';
import { AutoBackend } from './auto.ts';
import { usableCores } from './cores.ts';
import { startThread } from './threads.ts';

async function gpuBackend(hardwareOnly: boolean): Promise<Backend> {
  const { createGpuBackend } = await import('./gpu.ts');
  return createGpuBackend(hardwareOnly);
}

/** Workers outlive the objects that started them, so a renderer that is dropped has its backend disposed of for it. */
const dropped = new FinalizationRegistry((backend: Backend) => backend.dispose());

class NodeRenderer extends BaseRenderer {
  constructor(backend: Backend) {
    super(backend);
    dropped.register(this, backend, this);
  }

  override dispose(): void {
    dropped.unregister(this);
    super.dispose();
  }
}

/**
 * Makes a renderer. The CPU's threads start in the background, so call this before loading a scene.
 *
 * @example
 * const renderer = await createRenderer();
 * const picture = await renderer.render(await loadScene('teapot.obj'), { width: 640, height: 480 });
 * await writeFile('teapot.png', await encodePng(picture));
 */
export async function createRenderer(options: RendererOptions = {}): Promise<Renderer> {
  const { backend = 'auto', threads = usableCores(), blocking = false } = checkRendererOptions(options);
  if (backend === 'gpu') return new NodeRenderer(await gpuBackend(false));
  const cpu = new CpuBackend({ threads, blocking, sharesMemory: true, startThread });
  return new NodeRenderer(backend === 'cpu' ? cpu : new AutoBackend(cpu, () => gpuBackend(true)));
}
