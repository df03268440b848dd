import { CpuBackend } from '../cpu/backend.ts';
import type { Backend } from '../frame/backend.ts';
import type { RendererOptions } from '../renderer/types.ts';
import { startThread } from './threads.ts';

/** More threads than this gain little on a picture of a screen's size, and each takes memory. */
const MOST_THREADS = 16;

export function createCpuBackend({ threads, blocking = false }: RendererOptions): Backend {
  // WebKit can be cross-origin isolated and still have no shared memory to send to a worker.
  const canShare = globalThis.crossOriginIsolated && 'SharedArrayBuffer' in globalThis;
  const count = canShare ? (threads ?? Math.min(navigator.hardwareConcurrency, MOST_THREADS)) : 1;
  return new CpuBackend({ threads: count, blocking, sharesMemory: canShare || blocking, startThread });
}
