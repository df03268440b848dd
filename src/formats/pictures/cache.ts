import { CatchlightError, type Picture } from '../../scene/index.ts';
import type { LoadContext, SourceFile } from '../context.ts';

/** Resolves as `work` does, or to `undefined` after a warning where a file is missing or bad. A limit stays an error. */
export async function orWarn<T>(work: Promise<T>, context: LoadContext): Promise<T | undefined> {
  try {
    return await work;
  } catch (error) {
    if (!(error instanceof CatchlightError) || error.code === 'limit') throw error;
    context.warn(error.message);
    return undefined;
  }
}

/** The pictures of one model. Each is decoded once, however many materials name it and however they spell it. */
export class PictureCache {
  readonly #context: LoadContext;
  readonly #pictures = new Map<string, Promise<Picture>>();

  constructor(context: LoadContext) {
    this.#context = context;
  }

  /** A picture that cannot be had is a warning. */
  get(opening: Promise<SourceFile>): Promise<Picture | undefined> {
    const decoding = opening.then((file) => {
      const picture = this.#pictures.get(file.key) ?? this.#decode(file);
      this.#pictures.set(file.key, picture);
      return picture;
    });
    return orWarn(decoding, this.#context);
  }

  async #decode(file: SourceFile): Promise<Picture> {
    this.#context.signal?.throwIfAborted();
    return this.#context.decodePicture(await file.bytes(), file.name);
  }
}
