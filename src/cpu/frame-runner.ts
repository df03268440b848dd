// One frame on the CPU: upload what has changed, and run the passes.
import { blends } from '../frame/draws.ts';
import { type Frame, imagesOf, passesKey } from '../frame/frame.ts';
import { type Image, type ImageLevel, type ImagePass, levelOf } from '../frame/images.ts';
import type { InstancesCopy } from '../frame/instances.ts';
import { type RasterPass, rasterPassesOf, type ShadowPass } from '../frame/passes.ts';
import { PASS_INPUT_NAMES } from '../shading/pass-inputs.ts';
import { texelBytes } from '../shading/texel-formats.ts';
import type { Computer } from './computer.ts';
import type { Task } from './engine.ts';
import type { Heap } from './heap.ts';
import { CpuImages } from './images.ts';
import { KernelTable } from './kernel-table.ts';
import type { Machine } from './machine.ts';
import { Programs } from './programs.ts';
import { roundUp } from './struct.ts';
import { CHUNK_BYTES, ClusterRun, FrameState, PAGE_BYTES, Progress, VertexRun } from './structs.ts';
import { type DrawTables, type PassDraws, writeDrawTables, writeLights } from './tables.ts';
import { cameraGrid, type Grid, shadowGrids, shadowMapBytes, tilePixels, tilesAcross, writeGrids } from './tiling.ts';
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

type StateFields = Partial<Record<keyof typeof FrameState.fields, number | Uint32Array>>;

interface KeptTables extends DrawTables {
  readonly draws: Frame['draws'];
  readonly key: string;
  readonly blends: boolean;
  /** Tables that have served twice have all the clusters that they will get. */
  readonly settled: boolean;
}

export class FrameRunner {
  readonly computer: Computer;
  readonly #machine: Machine;
  readonly #heap: Heap;
  readonly #threads: number;
  readonly #stateAddress: number;
  readonly #kernels: KernelTable;
  readonly #uploads: Uploads;
  readonly #images: CpuImages;
  readonly #programs: Programs;
  readonly #instances: InstancesCopy = { copiedAt: -1 };
  #state: StateFields = {};
  #signal: AbortSignal | undefined;
  #tables: KeptTables | undefined;
  /** The Draw records that the machine holds. */
  #loadedDraws: PassDraws | undefined;
  /** What the pools have grown to. A size that the heap refused is not kept, or it would fail each later frame too. */
  #grownPoolBytes = 0;
  #fragmentBytes = FIRST_FRAGMENT_BYTES;

  constructor(machine: Machine, heap: Heap, threads: number, stateAddress: number) {
    this.#machine = machine;
    this.#heap = heap;
    this.#threads = threads;
    this.#stateAddress = stateAddress;
    this.#kernels = new KernelTable((kernels) => machine.install(kernels));
    this.computer = {
      heap,
      kernels: this.#kernels,
      read: (address, length) => machine.read(address, length),
      runSpans: (items, count, signal) => {
        this.#signal = signal;
        return this.#run('runImageSpan', count, { items });
      },
    };
    this.#uploads = new Uploads(heap);
    this.#images = new CpuImages(heap, this.#kernels);
    this.#programs = new Programs(heap, this.#kernels);
  }

  get programCount(): number {
    return this.#programs.count;
  }

  get shadowMapsAt(): number {
    return this.#state.shadowMaps as number;
  }

  texelsOf(level: ImageLevel): number {
    return this.#images.texelsOf(level);
  }

  async draw(frame: Frame, pixels: Uint8Array, signal?: AbortSignal): Promise<void> {
    this.#signal = signal;
    const tables = this.#upload(frame);
    await this.#runImagePasses(this.#images.unbaked);
    this.#images.markBaked();
    await this.#measureClusters(tables);
    for (const [i, pass] of frame.passes.entries()) {
      this.#loadDraws(tables, tables.drawsByPass[i]);
      if (pass.kind === 'shadows') await this.#drawShadowMaps(pass);
      else if (pass.kind === 'image') await this.#runImagePasses([pass]);
      else await this.#rasterise(frame, pass, tables, pixels);
    }
    const last = frame.passes.at(-1);
    if (last?.kind === 'image' && last.output.image === frame.output)
      await this.#read(this.texelsOf(last.output), pixels);
  }

  /** Copies what has changed of the scene, all before the first wait. */
  #upload(frame: Frame): KeptTables {
    const heap = this.#heap;
    const { shadows } = frame;
    const tables = this.#tablesFor(frame, this.#uploadInstances(frame));
    for (const pass of rasterPassesOf(frame)) this.#stateFor(pass, tables);
    this.#kernels.install();
    this.#loadDraws(tables, tables.drawsByPass.find(Boolean));
    this.#state = {
      ...writeLights(frame, heap),
      frame: heap.put('frame', frame.uniforms),
      progress: heap.reserve('progress', Progress.bytes),
      owners: tables.owners,
      idCount: tables.idCount,
      shadowViews: heap.put('shadow views', shadows.views),
      shadowMaps: heap.reserve('shadow maps', shadows.count * shadowMapBytes(shadows)),
      ...this.#reserveFragments(this.#fragmentBytes),
    };
    return tables;
  }

  /** It also makes the pass's kernels and its inputs, where they are new. */
  #stateFor(pass: RasterPass, { blends, background }: KeptTables): StateFields {
    const addressOf = (image?: Image): number => (image ? this.#images.get(image).address : 0);
    const inputs = Uint32Array.from(PASS_INPUT_NAMES, (name) => addressOf(pass.inputs[name]));
    const sky = pass.showsSky ? background : 0;
    return { ...this.#programs.forPass(pass, blends), inputs, sky, texelBytes: texelBytes(pass.output.format) };
  }

  #tablesFor(frame: Frame, instances: number): KeptTables {
    const { draws } = frame;
    const [known, key] = [this.#tables, passesKey(frame)];
    const same = known?.draws === draws && known.key === key;
    if (same && known.settled) return known;
    this.#tables = undefined;
    this.#images.keepOnly(imagesOf(frame));
    const added = this.#uploads.addClusters(frame);
    const context = {
      heap: this.#heap,
      instances,
      uploads: this.#uploads,
      images: this.#images,
      programs: this.#programs,
    };
    const tables = same && !added ? known : writeDrawTables(frame, context);
    this.#tables = { ...tables, draws, key, blends: draws.some(blends), settled: same };
    return this.#tables;
  }

  #uploadInstances({ instances }: Frame): number {
    // The old block is gone even if the heap refuses the new one.
    if (this.#instances.source !== instances) this.#instances.source = this.#tables = undefined;
    const address = this.#heap.reserve('instances', instances.data.byteLength);
    instances.copyInto(this.#instances, (bytesBefore, records) => this.#heap.write(address + bytesBefore, records));
    return address;
  }

  /** Each raster pass has Draw records of its own, which take turns at one address. */
  #loadDraws({ drawsAt }: DrawTables, draws: PassDraws | undefined): void {
    if (!draws || this.#loadedDraws === draws) return;
    this.#heap.write(drawsAt, draws.records);
    this.#loadedDraws = draws;
  }

  #reserveFragments(fragmentBytes: number): StateFields {
    const fragments = this.#heap.reserve('fragments', fragmentBytes * this.#threads);
    this.#fragmentBytes = fragmentBytes;
    return { fragmentBytes, fragments };
  }

  async #run(task: Task, items: number, changes: StateFields = {}): Promise<void> {
    if (items === 0) return;
    this.#signal?.throwIfAborted();
    this.#heap.write(this.#stateAddress, FrameState.pack([Object.assign(this.#state, changes)]));
    await this.#machine.run(task, items, this.#signal);
    this.#signal?.throwIfAborted();
  }

  /** Runs a task, and tells whether it used up a pool. */
  async #runsOutOf(
    pool: 'outOfChunks' | 'outOfFragments',
    task: Task,
    items: number,
    changes: StateFields,
  ): Promise<boolean> {
    const progress = this.#state.progress as number;
    this.#heap.write(progress, new Uint8Array(Progress.bytes));
    await this.#run(task, items, changes);
    return (await this.#machine.read(progress, Progress.bytes))[Progress.at[pool]] > 0;
  }

  async #read(address: number, pixels: Uint8Array): Promise<void> {
    const bytes = await this.#machine.read(address, pixels.length);
    this.#signal?.throwIfAborted();
    pixels.set(bytes);
  }

  async #runImagePasses(passes: readonly ImagePass[]): Promise<void> {
    for (const { address, kernels } of this.#images.batchesOf(passes, this.#state.shadowMaps as number)) {
      await this.#run('runImageSpan', kernels.length, { items: address });
    }
  }

  async #measureClusters({ clusterRuns }: DrawTables): Promise<void> {
    if (this.#uploads.unmeasured.size === 0) return;
    const items = this.#heap.put('items', clusterRuns);
    await this.#run('measureClusters', clusterRuns.length / ClusterRun.bytes, { items });
    this.#uploads.unmeasured.clear();
  }

  async #drawShadowMaps({ maps, output }: ShadowPass): Promise<void> {
    const { count, size } = maps;
    const address = output ? this.#images.texelsOf(levelOf(output)) : this.shadowMapsAt;
    await this.#bin('shadow', shadowGrids(maps, address));
    while (await this.#runsOutOf('outOfFragments', 'drawShadowTile', count * tilesAcross(size, false) ** 2, {})) {
      this.#growFragments();
    }
  }

  async #rasterise(frame: Frame, pass: RasterPass, tables: KeptTables, pixels: Uint8Array): Promise<void> {
    const { output, uniforms = frame.uniforms } = pass;
    const vertexRuns = pass.features.view === 'lit' ? tables.vertexRuns : new Uint8Array();
    Object.assign(this.#state, this.#stateFor(pass, tables), { frame: this.#heap.put('frame', uniforms) });
    await this.#bin('camera', [cameraGrid(pass, uniforms)]);
    await this.#run('lightVertices', vertexRuns.length / VertexRun.bytes, {
      items: this.#heap.put('items', vertexRuns),
    });
    if (output === frame.output) await this.#drawBands(pass, pixels);
    else await this.#drawTileRows(pass, 0, Infinity, this.#images.texelsOf(levelOf(output)));
  }

  async #bin(name: string, targets: readonly Grid[]): Promise<void> {
    const { primitives } = this.#loadedDraws as PassDraws;
    const wanted = Math.ceil((this.#threads * SLICES_PER_THREAD) / targets.length);
    const sliceCount = Math.min(Math.ceil(primitives / IDS_PER_SLICE), wanted, MOST_SLICES);
    const { grids, bins } = writeGrids(name, targets, this.#heap, sliceCount);
    const guess = targets.length * (primitives * POOL_BYTES_PER_ID + sliceCount * PAGE_BYTES) + bins * CHUNK_BYTES;
    const first = Math.max(roundUp(Math.min(guess, MOST_FIRST_POOL_BYTES), PAGE_BYTES), this.#grownPoolBytes);
    for (let poolBytes = first; ; poolBytes *= REGROWTH) {
      const changes = { grids, sliceCount, pool: this.#heap.reserve(`${name} pool`, poolBytes), poolBytes };
      if (poolBytes > first) this.#grownPoolBytes = poolBytes;
      if (!(await this.#runsOutOf('outOfChunks', 'binSlice', targets.length * sliceCount, changes))) return;
    }
  }

  /** The frame's own output is never held whole. */
  async #drawBands(pass: RasterPass, pixels: Uint8Array): Promise<void> {
    const { output, antialias } = pass;
    const tileRows = tilesAcross(output.height, antialias);
    const tileRowBytes = (pixels.length / output.height) * tilePixels(antialias);
    const bandRows = Math.min(Math.ceil(BAND_BYTES / tileRowBytes), tileRows);
    const band = this.#heap.reserve('band', bandRows * tileRowBytes);
    for (let first = 0; first < tileRows; first += bandRows) {
      await this.#drawTileRows(pass, first, bandRows, band);
      await this.#read(band, pixels.subarray(first * tileRowBytes, (first + bandRows) * tileRowBytes));
    }
  }

  async #drawTileRows(
    { output: { width, height }, antialias }: RasterPass,
    bandStart: number,
    rows: number,
    pixels: number,
  ): Promise<void> {
    const tiles = Math.min(rows, tilesAcross(height, antialias) - bandStart) * tilesAcross(width, antialias);
    while (await this.#runsOutOf('outOfFragments', 'drawTile', tiles, { pixels, bandStart })) this.#growFragments();
  }

  #growFragments(): void {
    Object.assign(this.#state, this.#reserveFragments(this.#fragmentBytes * REGROWTH));
  }
}
