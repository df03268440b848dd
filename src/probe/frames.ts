import { LocalFrames } from '../cpu/local-frames.ts';
import { LocalImages } from '../cpu/local-images.ts';
import { FrameBuilder } from '../frame/builder.ts';
import { type Frame, imagesOf } from '../frame/frame.ts';
import { type RasterPass, rasterPassesOf } from '../frame/passes.ts';
import { frameFor, withCodeFor } from '../renderer/request.ts';
import type { RenderOptions } from '../renderer/types.ts';
import type { Scene } from '../scene/index.ts';
import { clock } from '../scene/tracked.ts';
import type { ProbedFrame } from './numbers.ts';

/** What a renderer would keep of a scene. It draws all that the picture reads, but not the picture. */
export class ProbedFrames {
  readonly #builder = new FrameBuilder();
  readonly #baked = new LocalImages();
  #drawn: LocalFrames | undefined;
  #last: { inputs: unknown[]; frame: ProbedFrame } | undefined;
  #lastTurn: Promise<unknown> = Promise.resolve();

  /** Calls take turns, since a frame's images hold only until the next is drawn. */
  use<T>(scene: Scene, options: RenderOptions, job: (frame: ProbedFrame) => T): Promise<T> {
    const turn = this.#lastTurn.then(async () =>
      job(await withCodeFor(this.#builder, scene, options, () => this.#frameFor(scene, options))),
    );
    this.#lastTurn = turn.catch(() => {});
    return turn;
  }

  async #frameFor(scene: Scene, options: RenderOptions): Promise<ProbedFrame> {
    const { camera, signal, into, ...plain } = options;
    const inputsNow = (): unknown[] => [clock.now, camera, JSON.stringify(plain)];
    const last = this.#last;
    if (last && inputsNow().every((input, i) => input === last.inputs[i])) return last.frame;
    this.#last = undefined;
    const frame = frameFor(this.#builder, scene, { ...options, view: 'lit', supersample: 1 }, 'picture');
    this.#last = { inputs: inputsNow(), frame: await this.#drawInputs(frame) };
    return this.#last.frame;
  }

  async #drawInputs(frame: Frame): Promise<ProbedFrame> {
    const picture = rasterPassesOf(frame).at(-1) as RasterPass;
    const passes = frame.passes.slice(0, frame.passes.indexOf(picture));
    this.#baked.keepOnly(imagesOf(frame));
    if (passes.length > 0) {
      this.#drawn ??= new LocalFrames();
      await this.#drawn.draw({ ...frame, passes });
    }
    const drawn = this.#drawn as LocalFrames;
    return {
      ...frame,
      features: picture.features,
      inputs: picture.inputs,
      mipmapOf: (image) => (image.bake ? this.#baked : drawn).mipmapOf(image),
      shadowMaps: () => drawn.shadowMaps,
    };
  }
}
