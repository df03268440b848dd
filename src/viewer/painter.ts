import type {
  BackendName,
  CanvasRenderer,
  PathTraceProgress,
  Picture,
  RenderOptions,
  Scene,
  Vector2,
} from '../browser/index.ts';
import { applyVariant, type Comparison, type Difference, subtract, type Variant } from './comparison.ts';
import { Pane } from './pane.ts';
import type { BackendChoice, Renderers } from './renderers.ts';

/** Everything that decides a picture, beside the scene's own state. */
export interface Subject {
  scene: Scene;
  backend: BackendChoice;
  comparison: Comparison | undefined;
  pathTrace: boolean;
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

/** How far the path tracer has come with one side. */
export interface Refinement extends PathTraceProgress {
  /** 1 for the right side of a comparison, and otherwise 0. */
  side: number;
  /** Set while a comparison shows its difference. */
  difference?: Difference;
}

function variantsOf({ comparison }: Subject): Variant[] {
  return comparison ? [comparison.left, comparison.right] : [{}];
}

export function tracedSides(subject: Subject): number[] {
  return variantsOf(subject).flatMap((variant, side) => ((variant.pathTrace ?? subject.pathTrace) ? [side] : []));
}

/** Draws frames into two panes, one for each side of a comparison, and knows whether they are up to date. */
export class PanePainter {
  readonly panes = [new Pane(), new Pane()];
  /** Whether a comparison's materials stand in for the scene's own at this moment. */
  hasChangedMaterials = false;
  readonly #renderers: Renderers;
  /** The scene's revision that the panes show, or undefined where they have to be drawn again in any case. */
  #shown: number | undefined;
  /** The latest picture of each side, where it has been in memory: under a difference, or once it is traced. */
  #pictures: (Picture | undefined)[] = [];

  constructor(renderers: Renderers) {
    this.#renderers = renderers;
  }

  invalidate(): void {
    this.#shown = undefined;
  }

  shows(scene: Scene): boolean {
    return this.#shown === scene.revision;
  }

  async paint(subject: Subject, scale: number): Promise<FrameInfo> {
    const { scene, backend, comparison, size, pixelRatio } = subject;
    this.#pictures = [];
    this.#shown = scene.revision;
    const variants = variantsOf(subject);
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
      this.#pictures = await eachSide((side, options) => renderers[side].render(scene, { ...options, size: scaled }));
      difference = await this.#showDifference(comparison.difference);
    } else {
      await eachSide((side, options) => this.panes[side].draw(renderers[side], scene, scaled, options));
    }
    if (!comparison || difference) this.panes[1].clear();
    return { milliseconds: performance.now() - started, scale, difference, ...describe(renderers) };
  }

  /** What the path tracer has made of the scene so far, where that is what the viewer shows. */
  tracedPicture({ scene, comparison }: Subject): Picture | undefined {
    return !comparison && this.shows(scene) ? this.#pictures[0] : undefined;
  }

  /** Path-traces one side of the frame that is shown, and shows it as it comes. */
  async refine(
    subject: Subject,
    side: number,
    signal: AbortSignal,
    report: (state: Refinement) => void,
  ): Promise<void> {
    const { scene, backend, comparison, size, pixelRatio } = subject;
    const variant = variantsOf(subject)[side];
    const renderer = await this.#renderers.get(variant.backend ?? backend);
    let difference: Difference | undefined;
    const show = async (picture: Picture): Promise<void> => {
      if (signal.aborted) return;
      this.#pictures[side] = picture;
      if (comparison?.difference) difference = await this.#showDifference(comparison.difference);
      else await this.panes[side].show(new ImageData(new Uint8ClampedArray(picture.data), ...size));
    };
    let latest: PathTraceProgress | undefined;
    // The variant's materials are needed only until the scene has been copied, which the first progress tells.
    const { tracing } = await this.#under(variant, scene, async () => {
      let started = (): void => {};
      const onProgress = (progress: PathTraceProgress): void => {
        started();
        latest = progress;
        if (progress.done < 1) report({ ...progress, side, difference });
      };
      const pathTrace = { onProgress, onPicture: (picture: unknown) => show(picture as Picture) };
      const tracing = renderer.render(scene, { ...settingsOf(variant), size, pixelRatio, signal, pathTrace });
      await Promise.race([tracing, new Promise<void>((resolve) => (started = resolve))]);
      return { tracing };
    });
    await show(await tracing);
    report({ done: 1, secondsLeft: 0, samples: latest?.samples ?? 0, side, difference });
  }

  async #showDifference(gain: number): Promise<Difference> {
    const [left, right] = this.#pictures as Picture[];
    const { pixels, ...figures } = subtract(left, right, gain);
    await this.panes[0].show(pixels);
    return figures;
  }

  /** Draws with a variant's materials. */
  async #under<T>(variant: Variant, scene: Scene, draw: () => Promise<T>): Promise<T> {
    const restore = this.#unnoticed(scene, () => applyVariant(scene, variant));
    this.hasChangedMaterials = !!(variant.model ?? variant.shading);
    try {
      return await draw();
    } finally {
      this.hasChangedMaterials = false;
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

function settingsOf({ label, backend, model, shading, pathTrace, ...settings }: Variant): RenderOptions {
  return settings;
}

function describe(renderers: CanvasRenderer[]): Pick<FrameInfo, 'backend' | 'renderer'> {
  const descriptions = new Set(renderers.map((renderer) => renderer.description));
  return { backend: renderers[0].backend, renderer: [...descriptions].join(' | ') };
}
