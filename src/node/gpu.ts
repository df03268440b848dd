import type { Backend } from '../frame/backend.ts';
import { GpuBackend } from '../gpu/backend.ts';
import { isHardware } from '../gpu/device.ts';
import { CatchlightError } from '../scene/index.ts';

/** One for the process: Dawn crashes if this is collected while anything that it made is still winding down. */
let gpu: GPU | undefined;

/** The WebGPU backend on Dawn, from the optional package `webgpu`. */
export async function createGpuBackend(hardwareOnly: boolean): Promise<Backend> {
  const dawn = await import('webgpu').catch((cause) => {
    throw new CatchlightError('no-gpu', 'the GPU backend needs the package webgpu: npm install webgpu', { cause });
  });
  gpu ??= dawn.create([]) as GPU;
  const adapter = await gpu.requestAdapter({ powerPreference: 'high-performance' });
  if (!adapter || (hardwareOnly && !isHardware(adapter))) {
    throw new CatchlightError('no-gpu', 'WebGPU found no adapter on this machine; the CPU backend needs none');
  }
  return GpuBackend.create(adapter);
}
