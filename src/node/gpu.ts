import type { Backend } from '../frame/backend.ts';
import { GpuBackend } from '../gpu/backend.ts';
import { isHardware } from '../gpu/device.ts';
import { CatchlightError } from '../scene/index.ts';
import { restingUntil } from './rest.ts';

/** For the life of the process: Dawn crashes if an instance is collected while anything that it made is still winding down. */
const kept = new Set<GPU>();

/** The WebGPU backend on Dawn, from the optional package `webgpu`. */
export async function createGpuBackend(hardwareOnly: boolean): Promise<Backend> {
  const dawn = await import('webgpu').catch((cause) => {
    throw new CatchlightError('no-gpu', 'the GPU backend needs the package webgpu: npm install webgpu', { cause });
  });
  const [instance = dawn.create([]) as GPU] = kept;
  const adapter = await instance.requestAdapter({ powerPreference: 'high-performance' });
  // One that found nothing is not kept, so that a later call looks again.
  if (adapter) kept.add(instance);
  if (!adapter || (hardwareOnly && !isHardware(adapter))) {
    throw new CatchlightError('no-gpu', 'WebGPU found no adapter on this machine; the CPU backend needs none');
  }
  const backend = await GpuBackend.create(adapter);
  const { name, description, lost } = backend;
  return {
    name,
    description,
    lost,
    draw: (frame, pixels) => restingUntil(backend.draw(frame, pixels)),
    dispose: () => backend.dispose(),
  };
}
