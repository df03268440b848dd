// Traces a picture in rounds, until each tile is clean or has all its samples, or the time is up.
import type { Exposure } from './exposure.ts';
import { Film } from './film.ts';
import { ROUND_SAMPLES, TILE_PIXELS } from './structs.ts';
import type { Tracer } from './tracer.ts';

/** No tile is judged on fewer samples, and after that they are judged this often. */
const JUDGED_EVERY = 16;
/** The work that is handed out at a time is sized to take about this long, so that a caller is never kept waiting. */
const SLICE_MS = 120;
const FIRST_SLICE_TILES = 64;
/** Partial pictures take at most about this share of the time. */
const SHARE_FOR_PICTURES = 0.3;

export interface TraceProgress {
  /** From 0 to 1. It runs ahead where tiles come clean early. */
  readonly done: number;
  /** What the noisiest pixels have so far. */
  readonly samples: number;
  readonly secondsLeft: number;
}

export interface Watchers {
  /** Once this has aborted, the picture is finished with the samples that it has. */
  readonly finish?: AbortSignal;
  onProgress?(progress: TraceProgress): void;
  /** The texels hold only during the call. */
  onTexels?(texels: Uint8Array): void;
}

/** It does not depend on time, so neither does the picture. The first rounds are short, to have something to show. */
function samplesOfRound(done: number, most: number): number {
  return Math.min(Math.max(done, 1), ROUND_SAMPLES, most - done);
}

function nextTask(): Promise<void> {
  return new Promise((resolve) => (globalThis.setImmediate ?? setTimeout)(resolve));
}

export class Progressive {
  readonly #tracer: Tracer;
  readonly #exposure: Exposure;
  readonly #watchers: Watchers;
  readonly #film: Film;
  readonly #calledAt = performance.now();
  #startedAt = 0;
  #pictureDueAt = 0;
  /** The numbers of the tiles that are still noisy, row by row. */
  #noisy: number[];
  #samples = 0;
  /** In samples of a tile. */
  #worked = 0;
  #sliceWork = FIRST_SLICE_TILES;

  constructor(tracer: Tracer, exposure: Exposure, watchers: Watchers) {
    this.#tracer = tracer;
    this.#exposure = exposure;
    this.#watchers = watchers;
    this.#film = new Film(exposure);
    this.#noisy = Array.from({ length: this.#film.tileColumns * this.#film.tileRows }, (_, tile) => tile);
  }

  /** Copies the scene before it first waits. */
  load(): Promise<void> {
    return this.#tracer.load(this.#exposure, this.#film);
  }

  /** Gives the finished picture's texels, with `overlay` laid over them. */
  async run(overlay: Float32Array | undefined): Promise<Uint8Array> {
    const { samples: most, tolerance } = this.#exposure.options;
    const develop = (): Promise<Uint8Array> => this.#tracer.run(this.#film.developing(overlay));
    this.#startedAt = performance.now();
    for (;;) {
      await this.#traceRound(samplesOfRound(this.#samples, most));
      if (this.#samples === most || this.#isCutShort()) break;
      if (tolerance > 0 && this.#samples % JUDGED_EVERY === 0) await this.#retireCleanTiles();
      if (this.#noisy.length === 0) break;
      await this.#showIfDue(develop);
    }
    const texels = await develop();
    this.#watchers.onProgress?.({ done: 1, samples: this.#samples, secondsLeft: 0 });
    return texels;
  }

  /** Every pixel gets its first sample, come what may. */
  #isCutShort(): boolean {
    return this.#samples > 0 && (!!this.#watchers.finish?.aborted || this.#secondsToLimit() <= 0);
  }

  #secondsToLimit(): number {
    return this.#exposure.options.timeLimit - (performance.now() - this.#calledAt) / 1000;
  }

  async #traceRound(samples: number): Promise<void> {
    const { tileColumns } = this.#film;
    const firstPixelOf = (tile: number): number =>
      ((tile % tileColumns) + Math.floor(tile / tileColumns) * 2 ** 16) * TILE_PIXELS;
    for (let first = 0; first < this.#noisy.length; ) {
      if (this.#isCutShort()) return;
      const tiles = this.#noisy.slice(first, first + Math.ceil(this.#sliceWork / samples)).map(firstPixelOf);
      const started = performance.now();
      await this.#tracer.trace({ tiles, firstSample: this.#samples, samples });
      const affordable = (tiles.length * samples * SLICE_MS) / (performance.now() - started + 1);
      this.#sliceWork = Math.max(Math.min(affordable, this.#sliceWork * 2), this.#sliceWork / 2, FIRST_SLICE_TILES);
      this.#worked += tiles.length * samples;
      first += tiles.length;
      this.#report(first * samples);
      await nextTask();
      this.#exposure.signal?.throwIfAborted();
    }
    this.#samples += samples;
  }

  #report(ofRound: number): void {
    const left = this.#noisy.length * (this.#exposure.options.samples - this.#samples) - ofRound;
    const seconds = (performance.now() - this.#startedAt) / 1000;
    const secondsLeft = Math.max(Math.min((seconds * left) / this.#worked, this.#secondsToLimit()), 0);
    const done = Math.max(this.#worked / (this.#worked + left), seconds / (seconds + secondsLeft) || 0);
    this.#watchers.onProgress?.({ done, samples: this.#samples, secondsLeft });
  }

  /** A tile goes on while it or one beside it is noisy: its own samples may have missed what that one's found. */
  async #retireCleanTiles(): Promise<void> {
    const { tileColumns } = this.#film;
    const errors = new Float32Array((await this.#tracer.run(this.#film.judging())).slice().buffer);
    const most = this.#exposure.options.tolerance / 255;
    const isNoisy = (tile: number, leeway: number): boolean => errors[tile * 4] > most * leeway;
    const beside = [-1, 1, -tileColumns, tileColumns];
    this.#noisy = this.#noisy.filter((tile) => isNoisy(tile, 1) || beside.some((step) => isNoisy(tile + step, 2)));
  }

  async #showIfDue(develop: () => Promise<Uint8Array>): Promise<void> {
    const { onTexels } = this.#watchers;
    const started = performance.now();
    if (!onTexels || started < this.#pictureDueAt) return;
    onTexels(await develop());
    this.#pictureDueAt = started + (performance.now() - started) / SHARE_FOR_PICTURES;
  }
}
