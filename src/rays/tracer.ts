import type { Exposure } from './exposure.ts';
import type { Film, Passes } from './film.ts';

/** Some samples for each pixel of some tiles. A tile is its first pixel: the column, and the row times 2^16. */
export interface TileWork {
  readonly tiles: readonly number[];
  readonly firstSample: number;
  readonly samples: number;
}

/** All that a backend provides for path tracing. It keeps what it can from one exposure to the next. */
export interface Tracer {
  /** It copies the scene before it first waits. */
  load(exposure: Exposure, film: Film): Promise<void>;
  /** Adds to the film. The first samples of a tile replace what was there. */
  trace(work: TileWork): Promise<void>;
  /** The texels of the last pass's output, which hold until the next call. */
  run(passes: Passes): Promise<Uint8Array>;
}
