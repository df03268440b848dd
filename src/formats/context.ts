import type { LoadBudget } from '../scene/budget.ts';
import type { Node, Picture, Scene } from '../scene/index.ts';

/** A file that a reader may open. */
export interface SourceFile {
  /** As messages show it. */
  readonly name: string;
  /** The same for every way of reaching one file, so that it is loaded once. */
  readonly key: string;
  /** In bytes. */
  readonly size: number;
  /** All of it. Do not write into the array: it may be the caller's own. */
  bytes(): Promise<Uint8Array>;
  /** Fills `target` with the bytes from `position` on, which must all lie within the file. */
  read(target: Uint8Array, position: number): Promise<void>;
  /** The file that this one names, looked for beside it. Rejects with `not-found` or `forbidden-path`. */
  sibling(reference: string): Promise<SourceFile>;
  /** Notes that this file names another, whether or not it is read, so that no output overwrites it. */
  mentions?(reference: string): void;
}

/** What an entry point provides to the readers, which know nothing of Node or of browsers. */
export interface LoadContext {
  readonly mergeGroups?: boolean;
  /** Keeps a file's lights in candela and lux. */
  readonly physicalLights?: boolean;
  /** Whether the materials of a variant are needed. Without it, all are. */
  wantsVariant?(name: string, index: number): boolean;
  /** Readers spend from it before they allocate anything that can be far larger than the bytes that ask for it. */
  readonly budget: LoadBudget;
  /** PNG, JPEG, WebP and whatever else the platform reads, paid for from this budget or the one given. `name` is for messages. */
  decodePicture(bytes: Uint8Array, name: string, budget?: LoadBudget): Promise<Picture>;
  /** Reports something that is wrong but leaves the model drawable. Throws when loading is strict. */
  warn(message: string): void;
  /** Await it between pieces of long work. It lets other tasks run now and then, and rejects once loading is aborted. */
  pause(): Promise<void>;
  readonly signal?: AbortSignal;
}

/** What a model file holds, in its own units and axes. */
export interface Model extends Partial<Pick<Scene, 'animations' | 'deformers'>> {
  root: Node;
  /** The axis that is up in this format. */
  up: 'y' | 'z';
}

export type ModelReader = (file: SourceFile, context: LoadContext) => Promise<Model>;
