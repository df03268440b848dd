import type { Image, ImagePass } from './images.ts';
import { Residents } from './residents.ts';

interface Entry<Copy> {
  readonly image: Image;
  readonly copy: Copy;
  /** The passes that are still to fill it. */
  pending: readonly ImagePass[];
}

/** A backend's images, by name, and what is still to be done to fill the new ones. */
export abstract class ImageStore<Copy> {
  readonly #entries: Residents<string, Entry<Copy>>;
  readonly #unbaked = new Set<Entry<Copy>>();

  constructor(free: (copy: Copy) => void) {
    this.#entries = new Residents((entry) => {
      this.#unbaked.delete(entry);
      free(entry.copy);
    });
  }

  /** Makes room for an image and gives it its `picture`, at once or by the passes that it returns. */
  protected abstract create(image: Image): { copy: Copy; passes: readonly ImagePass[] };

  get(image: Image): Copy {
    const create = (): Entry<Copy> => {
      const { copy, passes } = this.create(image);
      const entry = { image, copy, pending: [...passes, ...(image.bake?.() ?? [])] };
      // An image that it is made from has to be baked before it.
      const sources = entry.pending.flatMap(({ inputs }) => inputs.map((input) => input.image));
      for (const source of sources) if (source !== image && source.bake) this.get(source);
      if (entry.pending.length > 0) this.#unbaked.add(entry);
      return entry;
    };
    return this.#entries.get(image.name, create, (entry) => haveOneShape(entry.image, image)).copy;
  }

  keepOnly(images: readonly Image[]): void {
    this.#entries.keepOnly(images.map(({ name }) => name));
  }

  /** The passes that fill the new images. Until `markBaked` is called they stay due, so a failed frame loses nothing. */
  get unbaked(): ImagePass[] {
    return [...this.#unbaked].flatMap(({ pending }) => pending);
  }

  markBaked(): void {
    for (const entry of this.#unbaked) entry.pending = [];
    this.#unbaked.clear();
  }
}

function haveOneShape(a: Image, b: Image): boolean {
  return a.width === b.width && a.height === b.height && a.format === b.format && a.levels === b.levels;
}
