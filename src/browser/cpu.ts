import { CpuBackend } from '../cpu/backend.ts';
import type { Backend } from '../frame/backend.ts';
import { provideAllFeatures } from '../renderer/all-features.ts';
import type { RendererOptions } from '../renderer/types.ts';
import { startThread } from './threads.ts';

/** More threads than this gain little on a picture of a screen's size, and each takes memory. */
const MOST_THREADS = 16;
/** About what a worker's start takes. It cannot even begin until the page's script pauses. */
const STAND_IN_MS = 20;

export function createCpuBackend({ threads, blocking = false }: RendererOptions): Backend {
  provideAllFeatures();
  const count = crossOriginIsolated ? (threads ?? Math.min(navigator.hardwareConcurrency, MOST_THREADS)) : 1;
  const sharesMemory = crossOriginIsolated || blocking;
  return new CpuBackend({ threads: count, blocking, sharesMemory, standInMs: STAND_IN_MS, startThread });
}
