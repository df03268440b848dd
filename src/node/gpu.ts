import type * as Dawn from 'webgpu';
import { GpuBackend } from '../gpu/backend.ts';
import { isHardware } from '../gpu/device.ts';
import { CatchlightError } from '../scene/index.ts';
import { askQuietly } from './batch/runner.ts';

/** For the life of the process: Dawn crashes if an instance is collected while anything that it made is still winding down. */
const kept = new Set<GPU>();

/** The WebGPU backend on Dawn, from the optional package `webgpu`. */
export async function createGpuBackend(hardwareOnly: boolean): Promise<GpuBackend> {
  const dawn = await importDawn();
  // Dawn and the drivers write to standard error as they search, which no call can turn off. Where the user did not
  // ask for a GPU, another process therefore finds out first whether there is one.
  const isWorthSearching = !hardwareOnly || (await askQuietly('has-hardware-gpu')) === true;
  const adapter = isWorthSearching ? await findAdapter(dawn, hardwareOnly) : undefined;
  if (!adapter) {
    throw new CatchlightError('no-gpu', 'WebGPU found no adapter on this machine; the CPU backend needs none');
  }
  return GpuBackend.create(adapter);
}

export async function hasHardwareGpu(): Promise<boolean> {
  return (await findAdapter(await importDawn(), true)) !== undefined;
}

function importDawn(): Promise<typeof Dawn> {
  return import('webgpu').catch((cause) => {
    throw new CatchlightError('no-gpu', 'the GPU backend needs the package webgpu: npm install webgpu', { cause });
  });
}

async function findAdapter(dawn: typeof Dawn, hardwareOnly: boolean): Promise<GPUAdapter | undefined> {
  const [instance = dawn.create([]) as GPU] = kept;
  const adapter = await instance.requestAdapter({ powerPreference: 'high-performance' });
  if (!adapter) return undefined;
  // One that found nothing is not kept, so that a later call looks again.
  kept.add(instance);
  return hardwareOnly && !isHardware(adapter) ? undefined : adapter;
}
