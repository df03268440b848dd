import { type BackendName, type CanvasRenderer, createRenderer } from '../browser/index.ts';

export const BACKENDS = ['auto', 'cpu', 'gpu'] as const;
export type BackendChoice = BackendName | 'auto';

/** A viewer's renderers: at most one for each backend, made when it is first needed and again after it is lost. */
export class Renderers {
  #made = new Map<BackendChoice, Promise<CanvasRenderer>>();
  readonly #onLost: () => void;

  constructor(onLost: () => void) {
    this.#onLost = onLost;
  }

  get(backend: BackendChoice): Promise<CanvasRenderer> {
    const renderer = this.#made.get(backend) ?? this.#make(backend);
    this.#made.set(backend, renderer);
    return renderer;
  }

  /** Disposes of all renderers. Later calls make new ones. */
  clear(): void {
    for (const renderer of this.#made.values()) {
      renderer.then(
        (made) => made.dispose(),
        () => undefined,
      );
    }
    this.#made = new Map();
  }

  async #make(backend: BackendChoice): Promise<CanvasRenderer> {
    const made = this.#made;
    const automatic = backend === 'auto' ? undefined : await made.get('auto');
    if (automatic?.backend === backend) return automatic;
    const renderer = await createRenderer({ backend });
    // One that has been disposed of is lost too, and no longer matters.
    renderer.lost.then(() => made === this.#made && this.#onLost());
    return renderer;
  }
}
