// One frame on the CPU, from start to end: upload, bin, draw the shadow maps, light the vertices, draw the tiles.
import type { Frame } from '../frame/frame.ts';
import { srgbToLinear } from '../scene/index.ts';
import { clock } from '../scene/tracked.ts';
import type { Task } from './engine.ts';
import type { Heap } from './heap.ts';
import type { Machine } from './machine.ts';
import { shadowMapBytes, tilePixels, tilesAcross, writePasses } from './passes.ts';
import { Programs } from './programs.ts';
import { roundUp } from './struct.ts';
import { CHUNK_BYTES, ClusterRun, Job, PAGE_BYTES, Progress, VertexRun } from './structs.ts';
import { type DrawTables, writeDrawTables, writeLights } from './tables.ts';
import { Uploads } from './uploads.ts';

/** The picture leaves the machine in bands of about this size. */
const BAND_BYTES = 16 * 2 ** 20;
/** More slices share the binning more evenly, but every tile looks into each. */
const SLICES_PER_THREAD = 6;
const MOST_SLICES = 64;
const IDS_PER_SLICE = 4096;
/** First guesses, which grow when they prove too small. */
const MOST_FIRST_POOL_BYTES = 256 * 2 ** 20;
const FIRST_FRAGMENT_BYTES = 2 * 2 ** 20;
/** A word in a bin, and a little for the primitives that reach into several tiles. */
const POOL_BYTES_PER_ID = 5;
const REGROWTH = 3;

type JobFields = Partial<Record<keyof typeof Job.fields, number>>;

export class Pipeline {
  readonly #machine: Machine;
  readonly #heap: Heap;
  readonly #threads: number;
  readonly #jobAddress: number;
  readonly #uploads: Uploads;
  readonly #programs: Programs;
  #job: JobFields = {};
  #signal: AbortSignal | undefined;
  /** They are settled once they have served twice, and so have all the clusters that they will get. */
  #tables: (DrawTables & Pick<Frame, 'draws' | 'lookKey' | 'skyMap'> & { settled: boolean }) | undefined;
  #instances: { source: Frame['instances']; address: number; copiedAt: number } | undefined;
  /** What the pools have grown to. A size that the heap refused is not kept, or it would fail each later frame too. */
  #grownPoolBytes = 0;
  #fragmentBytes = FIRST_FRAGMENT_BYTES;

  constructor(machine: Machine, heap: Heap, threads: number, jobAddress: number) {
    this.#machine = machine;
    this.#heap = heap;
    this.#threads = threads;
    this.#jobAddress = jobAddress;
    this.#uploads = new Uploads(machine, heap);
    this.#programs = new Programs(machine, heap);
  }

  get programCount(): number {
    return this.#programs.count;
  }

  async draw(frame: Frame, pixels: Uint8Array, signal?: AbortSignal): Promise<void> {
    const tables = this.#upload(frame);
    const { shadows } = frame;
    this.#signal = undefined;
    await this.#buildMipmaps();
    await this.#measureClusters(tables);
    this.#signal = signal;
    await this.#bin(frame, tables.idCount);
    await this.#run('drawShadowTile', shadows.count * tilesAcross(shadows.size, false) ** 2);
    const { vertexRuns } = tables;
    await this.#run('lightVertices', vertexRuns.length / VertexRun.bytes, {
      items: this.#heap.put('items', vertexRuns),
    });
    await this.#drawBands(frame, pixels);
  }

  /** Copies what has changed of the scene, all before the first wait. */
  #upload(frame: Frame): DrawTables {
    const heap = this.#heap;
    const { skyMap, shadows } = frame;
    const tables = this.#tablesFor(frame, this.#uploadInstances(frame));
    const { toneMap, present } = this.#programs.forLook(frame);
    this.#programs.install();
    this.#job = {
      ...writeLights(frame, heap),
      frame: heap.put('frame', frame.uniforms),
      progress: heap.reserve('progress', Progress.bytes),
      owners: tables.owners,
      idCount: tables.idCount,
      shadowViews: heap.put('shadow views', shadows.views),
      shadowMaps: heap.reserve('shadow maps', shadows.count * shadowMapBytes(frame)),
      sky: frame.showsSky ? tables.background : 0,
      skyMap: skyMap && this.#uploads.sky(skyMap),
      toneMap,
      present,
      ...this.#reserveFragments(this.#fragmentBytes),
    };
    return tables;
  }

  #tablesFor(frame: Frame, instances: number): DrawTables {
    const { draws, lookKey, skyMap } = frame;
    const known = this.#tables;
    const same = known?.draws === draws && known.lookKey === lookKey && known.skyMap === skyMap;
    if (same && known.settled) return known;
    this.#tables = undefined;
    const added = this.#uploads.addClusters(frame);
    const context = { heap: this.#heap, instances, uploads: this.#uploads, programs: this.#programs };
    const tables = same && !added ? known : writeDrawTables(frame, context);
    this.#tables = { ...tables, draws, lookKey, skyMap, settled: same };
    return tables;
  }

  #uploadInstances({ instances: source }: Frame): number {
    if (this.#instances?.source !== source) {
      // The old block is gone even if the heap refuses the new one.
      this.#instances = this.#tables = undefined;
      this.#instances = { source, address: this.#heap.reserve('instances', source.data.byteLength), copiedAt: -1 };
    }
    const { address, copiedAt } = this.#instances;
    const changes = source.changesSince(copiedAt);
    if (changes) this.#machine.write(address + changes.bytesBefore, changes.records);
    this.#instances.copiedAt = clock.now;
    return address;
  }

  #reserveFragments(fragmentBytes: number): JobFields {
    const fragments = this.#heap.reserve('fragments', fragmentBytes * this.#threads);
    this.#fragmentBytes = fragmentBytes;
    return { fragmentBytes, fragments };
  }

  /** Runs a task, and tells which pools proved too small for it. */
  async #run(task: Task, items: number, changes: JobFields = {}): Promise<{ chunks: boolean; fragments: boolean }> {
    const progress = new Uint8Array(Progress.bytes);
    if (items > 0) {
      const job = Object.assign(this.#job, changes);
      this.#signal?.throwIfAborted();
      this.#machine.write(this.#jobAddress, Job.pack([job]));
      this.#machine.write(job.progress as number, progress);
      await this.#machine.run(task, items, this.#signal);
      this.#signal?.throwIfAborted();
      await this.#machine.read(job.progress as number, progress);
    }
    return { chunks: progress[Progress.at.outOfChunks] > 0, fragments: progress[Progress.at.outOfFragments] > 0 };
  }

  /** Never aborted, since a texture that is half converted could be neither used nor converted again. */
  async #buildMipmaps(): Promise<void> {
    const mipmaps = Uint32Array.from(this.#uploads.unfinished);
    if (mipmaps.length === 0) return;
    this.#uploads.unfinished.clear();
    const roots = Uint8Array.from({ length: 256 }, (_, byte) => Math.round(Math.sqrt(srgbToLinear(byte / 255)) * 255));
    const fields = { items: this.#heap.put('items', mipmaps), srgbToRoot: this.#heap.put('roots', roots) };
    await this.#run('buildMipmap', mipmaps.length, fields);
  }

  async #measureClusters({ clusterRuns }: DrawTables): Promise<void> {
    if (this.#uploads.unmeasured.size === 0) return;
    await this.#run('measureClusters', clusterRuns.length / ClusterRun.bytes, {
      items: this.#heap.put('items', clusterRuns),
    });
    this.#uploads.unmeasured.clear();
  }

  async #bin(frame: Frame, idCount: number): Promise<void> {
    const sliceCount = Math.min(Math.ceil(idCount / IDS_PER_SLICE), this.#threads * SLICES_PER_THREAD, MOST_SLICES);
    const { passes, count, bins } = writePasses(frame, this.#heap, sliceCount, this.#job.shadowMaps as number);
    const guess = count * (idCount * POOL_BYTES_PER_ID + sliceCount * PAGE_BYTES) + bins * CHUNK_BYTES;
    const first = Math.max(roundUp(Math.min(guess, MOST_FIRST_POOL_BYTES), PAGE_BYTES), this.#grownPoolBytes);
    for (let poolBytes = first; ; poolBytes *= REGROWTH) {
      const pool = this.#heap.reserve('pool', poolBytes);
      if (poolBytes > first) this.#grownPoolBytes = poolBytes;
      if (!(await this.#run('binSlice', count * sliceCount, { passes, sliceCount, pool, poolBytes })).chunks) return;
    }
  }

  async #drawBands({ width, height, antialias }: Frame, pixels: Uint8Array): Promise<void> {
    const tileRows = tilesAcross(height, antialias);
    const tileRowBytes = (pixels.length / height) * tilePixels(antialias);
    const bandRows = Math.min(Math.ceil(BAND_BYTES / tileRowBytes), tileRows);
    const band = this.#heap.reserve('band', bandRows * tileRowBytes);
    for (let bandStart = 0; bandStart < tileRows; bandStart += bandRows) {
      const tiles = Math.min(bandRows, tileRows - bandStart) * tilesAcross(width, antialias);
      while ((await this.#run('drawTile', tiles, { pixels: band, bandStart })).fragments) {
        Object.assign(this.#job, this.#reserveFragments(this.#fragmentBytes * REGROWTH));
      }
      await this.#machine.read(band, pixels.subarray(bandStart * tileRowBytes, (bandStart + bandRows) * tileRowBytes));
    }
  }
}
