import type { LoadSceneOptions } from '../../formats/options.ts';
import type { DataChannel } from '../../post/data-set.ts';
import type { PathTraceOptions, RendererOptions } from '../../renderer/types.ts';
import type { Budget } from '../../scene/budget.ts';
import type { CatchlightError, ErrorCode } from '../../scene/errors.ts';
import type { Node } from '../../scene/node.ts';
import type { Scene } from '../../scene/scene.ts';
import type { SettingsOptions } from '../../scene/settings.ts';
import type { Shot, ShotOptions } from '../../shots/shots.ts';
import type { Look } from '../../staging/look.ts';
import { PICTURE_FORMATS } from '../encode.ts';

/** The last two hold linear light that is not tone-mapped. */
export const OUTPUT_FORMATS = [...PICTURE_FORMATS, 'exr', 'hdr'] as const;
export type OutputFormat = (typeof OUTPUT_FORMATS)[number];

export function isHdrFormat(format: OutputFormat | undefined): format is 'exr' | 'hdr' {
  return format === 'exr' || format === 'hdr';
}

/** What to make of each file. It is plain data, so that it can be sent to a thread. */
export interface JobOptions {
  /**
   * A file, a folder, `'-'` for standard output, or a template with `{name}`, `{ext}`, `{path}`, `{dir}`,
   * `{variant}`, `{view}` and `{frame}`.
   */
  output: string;
  /** By default, what the output's extension says, or PNG where it has none. */
  format?: OutputFormat;
  /** For JPEG and WebP, 1 to 100. */
  quality?: number;
  supersample?: number;
  /** Its functions and its `finish` apply only to a lone file that is drawn on the calling thread. */
  pathTrace?: boolean | PathTraceOptions;
  /** Exact arrays to write beside each picture, with the camera. A lighting preset then stays fixed in the world. */
  data?: readonly DataChannel[];
  load?: Pick<LoadSceneOptions, 'up' | 'strict' | 'camera' | 'animation' | 'variant' | 'physicalLights'> & {
    root?: string;
  };
  /** Draws each of an input's material variants. An input that has none is drawn once. */
  allVariants?: boolean;
  /** Here `sky` is `true` for the procedural sky, or the path of a picture. */
  look?: Omit<Look, 'sky'> & { sky?: string | boolean };
  shots?: ShotOptions;
  settings?: SettingsOptions;
  /** The most that one input may ask for: when it is loaded, in each frame, and for its outputs. */
  budget?: Budget;
}

export interface BatchOptions extends JobOptions, RendererOptions {
  /** How many threads to use in all. By default, as many as the process may use. */
  threads?: number;
  /** Draws a lone file that has no timeout on the calling thread, which starts sooner. */
  blocking?: boolean;
  /** Seconds after which a file fails. */
  timeout?: number;
  /** Passes over a file whose outputs are all there and whole. */
  skipExisting?: boolean;
  /** Takes only part `index` of `count`, counted from 1. A file's part depends on nothing but its name. */
  shard?: readonly [index: number, count: number];
  /** A file that gets each result as a line of JSON as it comes, or `'-'` for standard output. */
  report?: string;
  /** Called as each file ends. */
  onResult?(result: FileResult, done: number, total: number): void;
  signal?: AbortSignal;
}

/** What became of one input. */
export interface FileResult {
  input: string;
  status: 'drawn' | 'skipped' | 'failed';
  /** Empty for a file that failed. */
  outputs: string[];
  warnings: string[];
  milliseconds: number;
  /** `'internal'` is a fault of Catchlight's, or a lack of memory. */
  error?: { code: ErrorCode | 'internal'; message: string };
}

/** One input, with the names of all that it makes. */
export interface Task {
  /** As messages show it. */
  input: string;
  source: string | Uint8Array;
  /** Those to draw in turn, each with an equal part of `pictures` and `stems`. Without any, the input is drawn once. */
  variants?: readonly string[];
  /** For each shot. The frames of an animated WebP share one name. */
  pictures: string[];
  /** For each shot, what the names of its data files start with. */
  stems: string[];
  outputs: string[];
  /** Why it fails without being opened. It then has no outputs. */
  fault?: CatchlightError;
}

/** A scene that is loaded and dressed. */
export interface StagedScene {
  scene: Scene;
  shots: Shot[];
  /** The nodes of the look's edges and grid. */
  guides: Node[];
}
