import type { Frame } from '../frame/frame.ts';
import { createBuffer, type Scratch } from './device.ts';
import { BUFFER, MAP_READ } from './usage.ts';

const FRAGMENT_BYTES = 24;
/** Room for this many times the last count, so that a moving camera seldom outgrows the pool. */
const HEADROOM = 1.5;

/** The buffer that see-through fragments go into. How many there were is known only after they were drawn. */
export class FragmentPool {
  readonly #device: GPUDevice;
  readonly #scratch: Scratch;
  #count = 0;
  /** The scene and the size that the count is known to suit. */
  #countedFor: Pick<Frame, 'instances' | 'width' | 'height'> | undefined;
  #counters: { counter: GPUBuffer; poolBytes: number }[] = [];

  constructor(device: GPUDevice, scratch: Scratch) {
    this.#device = device;
    this.#scratch = scratch;
  }

  /** Whether a frame like this one has fitted, so that this one very likely will. */
  suits({ instances, width, height }: Frame): boolean {
    const known = this.#countedFor;
    return known?.instances === instances && width * height <= known.width * known.height * HEADROOM;
  }

  /** It holds a power of two of fragments, so that it is seldom replaced, as far as the device allows. */
  buffer({ width, height }: Frame): GPUBuffer {
    const needed = this.#count + 1;
    const most = Math.floor(this.#device.limits.maxStorageBufferBindingSize / FRAGMENT_BYTES);
    const roomy = Math.min(2 ** Math.ceil(Math.log2(Math.max(needed * HEADROOM, (width * height) / 2))), most);
    // One that the device refuses would fail each later frame too.
    if (needed > most) this.#count = 0;
    return this.#scratch.buffer('the see-through fragments', Math.max(roomy, needed) * FRAGMENT_BYTES, BUFFER.storage);
  }

  /** Notes the count in the first word of `heads`, of the fragments that were meant for `pool`. */
  count(encoder: GPUCommandEncoder, heads: GPUBuffer, pool: GPUBuffer): void {
    const counter = createBuffer(this.#device, 'a count', 4, BUFFER.mapRead);
    encoder.copyBufferToBuffer(heads, 0, counter, 0, 4);
    this.#counters.push({ counter, poolBytes: pool.size });
  }

  /** Call it once the frame has been submitted. False where fragments were lost, and the pool has grown for them. */
  async fitted({ instances, width, height }: Frame): Promise<boolean> {
    const counters = this.#counters.splice(0);
    if (counters.length === 0) return true;
    const counts = await Promise.all(counters.map(({ counter }) => readAndFree(counter)));
    const fits = counts.every((count, i) => (count + 1) * FRAGMENT_BYTES <= counters[i].poolBytes);
    this.#count = Math.max(...counts);
    this.#countedFor = fits ? { instances, width, height } : undefined;
    return fits;
  }
}

async function readAndFree(counter: GPUBuffer): Promise<number> {
  await counter.mapAsync(MAP_READ);
  const [count] = new Uint32Array(counter.getMappedRange());
  counter.destroy();
  return count;
}
