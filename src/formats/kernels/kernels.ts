import { kernelBytes } from '#kernels';
import { CatchlightError } from '../../scene/errors.ts';

/** A place in the kernels' memory. Those past 2 GB come back negative. */
export type Address = number;
type Variable = { readonly value: number };
type Flag = boolean | number;

/** See ./assembly for what each does. */
interface Exports {
  readonly memory: WebAssembly.Memory;
  reset(): void;
  allocate(bytes: number): Address;

  scanText(text: Address, length: number, runs: Address, values: Address): number;
  scannedLines(): number;
  unpackRows(
    start: Address,
    end: Address,
    types: Address,
    properties: number,
    bigEndian: Flag,
    most: number,
    values: Address,
  ): number;
  unpackedColumns(): number;
  unpackedEnd(): Address;

  beginTable(expected: number): void;
  tableCount(): number;
  tableTriples(): Address;
  numberTriples(words: Address, total: number): void;
  weldRecords(records: Address, triangles: number, indices: Address, colors: Address): Flag;
  weldPoints(points: Address, total: number, x: number, y: number, z: number, indices: Address): void;

  beginSplitting(vertices: number, corners: number): void;
  splitCorners(indices: Address, keys: Address, count: number): void;
  readonly splitKeys: Variable;
  readonly splitSources: Variable;
  readonly splitCount: Variable;

  beginNormals(positions: Address, vertexCount: number, welds: Flag, hasGroups: Flag): Address;
  findLeaders(from: number, to: number): void;
  addTriangles(indices: Address, groups: Address, count: number): void;
  finishSums(from: number, to: number): number;
  readonly opposedCorners: Variable;
  countRoughCorners(indices: Address, count: number): number;
  beginFans(roughCorners: number): void;
  keepRoughCorners(indices: Address, groups: Address, first: number, count: number): void;
  splitFans(from: number, to: number): void;
  readonly copySources: Variable;
  readonly copyNormals: Variable;
  readonly copyCount: Variable;
  readonly moves: Variable;
  readonly moveCount: Variable;

  findReversed(indices: Address, cornerCount: number, vertexCount: number): number;
  readonly reversedTriangles: Variable;

  beginTwins(positions: Address, vertexCount: number, indices: Address, cornerCount: number): void;
  findTwins(materials: Address, triangles: number, vertices: number, fans: Address, fanCount: number): Flag;
  readonly hasTwin: Variable;
  isClosed(runs: Address, runCount: number): Flag;
}

type ViewType<T> = new (buffer: ArrayBuffer, byteOffset: number, length: number) => T;

/** Each memory reserves gigabytes of addresses, and a scene file may open thousands of models at once. */
const MOST_JOBS = 8;

/** A memory up to this size is reused. Each new one hastens a full garbage collection, which would slow a batch. */
const MOST_BYTES_KEPT = 2 ** 25;

let running = 0;
const waiting: (() => void)[] = [];
let compiled: WebAssembly.Module | undefined;
/** Kept for the next job. The garbage collector may take those with a large memory first. */
const idle: Pick<WeakRef<Kernels>, 'deref'>[] = [];

/** An instance of the kernels, with a memory that one job has to itself. */
export class Kernels {
  readonly call: Exports;

  constructor() {
    compiled ??= new WebAssembly.Module(kernelBytes());
    this.call = new WebAssembly.Instance(compiled).exports as unknown as Exports;
  }

  /** A window on the memory. It lasts until a kernel next allocates. */
  view<T>(type: ViewType<T>, address: Address, length: number): T {
    return new type(this.call.memory.buffer, address >>> 0, length);
  }

  write({ buffer, byteOffset, byteLength }: ArrayBufferView, address: Address): void {
    this.view(Uint8Array, address, byteLength).set(new Uint8Array(buffer, byteOffset, byteLength));
  }
}

/** Room for something that is needed again and again, at sizes that seldom grow. */
export class ScratchMemory {
  readonly #kernels: Kernels;
  #address: Address = 0;
  #bytes = 0;

  constructor(kernels: Kernels) {
    this.#kernels = kernels;
  }

  reserve(bytes: number): Address {
    if (bytes > this.#bytes) {
      this.#bytes = Math.max(bytes, this.#bytes * 2);
      this.#address = this.#kernels.call.allocate(this.#bytes);
    }
    return this.#address;
  }

  hold(values: ArrayBufferView): Address {
    const address = this.reserve(values.byteLength);
    this.#kernels.write(values, address);
    return address;
  }
}

function referenceTo(kernels: Kernels): (typeof idle)[number] {
  const isKept = idle.length === 0 && kernels.call.memory.buffer.byteLength <= MOST_BYTES_KEPT;
  return isKept ? { deref: () => kernels } : new WeakRef(kernels);
}

function borrow(): Kernels {
  const kernels = idle.pop()?.deref() ?? new Kernels();
  kernels.call.reset();
  return kernels;
}

/** Lends the kernels to a job, which must not ask for them again. What it wants to keep, it must copy out. */
export async function withKernels<T>(job: (kernels: Kernels) => Promise<T>): Promise<T> {
  if (running === MOST_JOBS) await new Promise<void>((resolve) => waiting.push(resolve));
  else running++;
  let kernels: Kernels | undefined;
  try {
    kernels = borrow();
    return await job(kernels);
  } catch (cause) {
    const isOutOfMemory = cause instanceof WebAssembly.RuntimeError && cause.message.includes('unreachable');
    throw isOutOfMemory ? new CatchlightError('limit', 'one mesh needs more than 4 GB to read', { cause }) : cause;
  } finally {
    if (kernels) idle.push(referenceTo(kernels));
    const next = waiting.shift();
    if (next) next();
    else running--;
  }
}

/** For a job that never pauses, and so need not wait its turn. */
export function withKernelsAtOnce<T>(job: (kernels: Kernels) => T): T {
  const kernels = borrow();
  const result = job(kernels);
  idle.push(referenceTo(kernels));
  return result;
}
