import type { CanvasRenderer, RenderOptions, Scene, Vector2 } from '../browser/index.ts';
import { element } from './dom.ts';

/** One picture of the viewer. */
export class Pane {
  readonly element = element('div', { class: 'pane' });
  #canvas: HTMLCanvasElement | undefined;
  /** The renderer that drew on the canvas. A canvas keeps its first context, so another needs a new canvas. */
  #owner: object | undefined;

  draw(renderer: CanvasRenderer, scene: Scene, size: Vector2, options: RenderOptions): Promise<void> {
    return this.#paint(renderer, size, (canvas) => renderer.draw(scene, canvas, options));
  }

  show(pixels: ImageData): Promise<void> {
    return this.#paint(this, [pixels.width, pixels.height], (canvas) =>
      canvas.getContext('2d')?.putImageData(pixels, 0, 0),
    );
  }

  clear(): void {
    this.element.replaceChildren();
    this.#canvas = this.#owner = undefined;
  }

  /** Resizing a canvas blanks it, so a new size gets a new canvas, which takes the old one's place once it is drawn. */
  async #paint(owner: object, [width, height]: Vector2, paint: (canvas: HTMLCanvasElement) => unknown): Promise<void> {
    const shown = this.#canvas;
    const fits = shown?.width === width && shown.height === height && this.#owner === owner;
    const canvas = fits ? shown : Object.assign(document.createElement('canvas'), { width, height });
    await paint(canvas);
    if (canvas !== this.#canvas) this.element.replaceChildren(canvas);
    this.#canvas = canvas;
    this.#owner = owner;
  }
}
