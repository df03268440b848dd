// The way into the path tracer, from any backend.
import type { CpuBackend } from '../cpu/backend.ts';
import type { Backend } from '../frame/backend.ts';
import type { GpuBackend } from '../gpu/backend.ts';
import { CpuTracer } from './cpu-tracer.ts';
import type { Exposure } from './exposure.ts';
import { GpuTracer } from './gpu-tracer.ts';
import { drawOverlay } from './overlay.ts';
import { Progressive, type Watchers } from './progressive.ts';
import type { Tracer } from './tracer.ts';

/** A tracer lasts as long as the memory or the device that it was made for. */
const tracers = new WeakMap<object, Tracer>();

function tracerOn<Hardware extends object>(hardware: Hardware, kind: new (hardware: Hardware) => Tracer): Tracer {
  const tracer = tracers.get(hardware) ?? new kind(hardware);
  tracers.set(hardware, tracer);
  return tracer;
}

/** Fills `pixels` with the frame's output, top row first. */
export function expose(backend: Backend, exposure: Exposure, watchers: Watchers, pixels: Uint8Array): Promise<void> {
  if (backend.delegate) return backend.delegate(exposure.frame, (chosen) => expose(chosen, exposure, watchers, pixels));
  const traceWith = async (tracer: Tracer): Promise<void> => {
    const progressive = new Progressive(tracer, exposure, watchers);
    await progressive.load();
    const texels = await progressive.run(await drawOverlay(backend, exposure));
    exposure.signal?.throwIfAborted();
    pixels.set(texels);
  };
  return backend.name === 'cpu'
    ? (backend as CpuBackend).lend((computer) => traceWith(tracerOn(computer, CpuTracer)))
    : (backend as GpuBackend).lend((device) => traceWith(tracerOn(device, GpuTracer)));
}
