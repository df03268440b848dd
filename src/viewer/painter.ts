import type { BackendName, CanvasRenderer, RenderOptions, Scene, Vector2 } from '../browser/index.ts';
import { applyVariant, type Comparison, type Difference, subtract, type Variant } from './comparison.ts';
import { Pane } from './pane.ts';
import type { BackendChoice, Renderers } from './renderers.ts';

/** Everything that decides a picture, beside the scene's own state. */
export interface Subject {
  scene: Scene;
  backend: BackendChoice;
  comparison: Comparison | undefined;
  /** In device pixels. */
  size: Vector2;
  pixelRatio: number;
}

/** A frame that has been drawn. */
export interface FrameInfo {
  milliseconds: number;
  /** The share of the full resolution, which is below 1 while a slow scene moves. */
  scale: number;
  /** Under a comparison, that of the left side. */
  backend: BackendName;
  /** The renderers' descriptions. */
  renderer: string;
  /** Set while a comparison shows its difference. */
  difference?: Difference;
}

/** Draws frames into two panes, one for each side of a comparison, and knows whether they are up to date. */
export class PanePainter {
  readonly panes = [new Pane(), new Pane()];
  readonly #renderers: Renderers;
  /** The scene's revision that the panes show, or undefined where they have to be drawn again in any case. */
  #shown: number | undefined;

  constructor(renderers: Renderers) {
    this.#renderers = renderers;
  }

  invalidate(): void {
    this.#shown = undefined;
  }

  shows(scene: Scene): boolean {
    return this.#shown === scene.revision;
  }

  async paint({ scene, backend, comparison, size, pixelRatio }: Subject, scale: number): Promise<FrameInfo> {
    this.#shown = scene.revision;
    const variants: Variant[] = comparison ? [comparison.left, comparison.right] : [{}];
    const renderers = await Promise.all(variants.map((variant) => this.#renderers.get(variant.backend ?? backend)));
    const scaled: Vector2 = [Math.ceil(size[0] * scale), Math.ceil(size[1] * scale)];
    const started = performance.now();

    const eachSide = async <T>(draw: (side: number, options: RenderOptions) => Promise<T>): Promise<T[]> => {
      const results: T[] = [];
      for (const [side, variant] of variants.entries()) {
        const options = { ...settingsOf(variant), pixelRatio: pixelRatio * scale };
        results.push(await this.#under(variant, scene, () => draw(side, options)));
      }
      return results;
    };

    let difference: Difference | undefined;
    if (comparison?.difference) {
      const [left, right] = await eachSide((side, options) =>
        renderers[side].render(scene, { ...options, size: scaled }),
      );
      const { pixels, ...figures } = subtract(left, right, comparison.difference);
      await this.panes[0].show(pixels);
      difference = figures;
    } else {
      await eachSide((side, options) => this.panes[side].draw(renderers[side], scene, scaled, options));
    }
    if (!comparison || difference) this.panes[1].clear();
    return { milliseconds: performance.now() - started, scale, difference, ...describe(renderers) };
  }

  /** Draws with a variant's materials. */
  async #under<T>(variant: Variant, scene: Scene, draw: () => Promise<T>): Promise<T> {
    const restore = this.#unnoticed(scene, () => applyVariant(scene, variant));
    try {
      return await draw();
    } finally {
      this.#unnoticed(scene, restore);
    }
  }

  /** Makes a change that does not call for another frame. */
  #unnoticed<T>(scene: Scene, change: () => T): T {
    const wasShown = this.shows(scene);
    const result = change();
    if (wasShown) this.#shown = scene.revision;
    return result;
  }
}

function settingsOf({ label, backend, model, shading, ...settings }: Variant): RenderOptions {
  return settings;
}

function describe(renderers: CanvasRenderer[]): Pick<FrameInfo, 'backend' | 'renderer'> {
  const descriptions = new Set(renderers.map((renderer) => renderer.description));
  return { backend: renderers[0].backend, renderer: [...descriptions].join(' | ') };
}
