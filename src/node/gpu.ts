import { GpuBackend } from '../gpu/backend.ts';
import { isHardware } from '../gpu/device.ts';
import { CatchlightError } from '../scene/index.ts';
import { askQuietly } from './batch/runner.ts';

/** For the life of the process: Dawn crashes if an instance is collected while anything that it made is still winding down. */
const kept = new Set<GPU>();

/** The WebGPU backend, on the runtime's own WebGPU as in Deno, or else on Dawn from the optional package `webgpu`. */
export async function createGpuBackend(hardwareOnly: boolean): Promise<GpuBackend> {
  const open = await findWebGpu();
  // Dawn and the drivers write to standard error as they search, which no call can turn off. Where the user did not
  // ask for a GPU, another process therefore finds out first whether there is one.
  const isWorthSearching = !hardwareOnly || (await askQuietly('has-hardware-gpu')) === true;
  const adapter = isWorthSearching ? await findAdapter(open, hardwareOnly) : undefined;
  if (!adapter) {
    throw new CatchlightError('no-gpu', 'WebGPU found no adapter on this machine; the CPU backend needs none');
  }
  return GpuBackend.create(adapter);
}

export async function hasHardwareGpu(): Promise<boolean> {
  return (await findAdapter(await findWebGpu(), true)) !== undefined;
}

/** Gives a function that opens an instance. */
async function findWebGpu(): Promise<() => GPU> {
  const own = globalThis.navigator?.gpu;
  if (own) return () => own;
  const dawn = await import('webgpu').catch((cause) => {
    throw new CatchlightError('no-gpu', 'the GPU backend needs the package webgpu: npm install webgpu', { cause });
  });
  return () => dawn.create([]) as GPU;
}

async function findAdapter(open: () => GPU, hardwareOnly: boolean): Promise<GPUAdapter | undefined> {
  const [instance = open()] = kept;
  const adapter = await instance.requestAdapter({ powerPreference: 'high-performance' });
  if (!adapter) return undefined;
  // One that found nothing is not kept, so that a later call looks again.
  kept.add(instance);
  return hardwareOnly && !isHardware(adapter) ? undefined : adapter;
}
