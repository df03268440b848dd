// The film's planes, and the image passes that judge it and develop it into a picture.
import { roundUp } from '../cpu/struct.ts';
import { glowPasses } from '../frame/bloom.ts';
import { type Image, type ImagePass, levelOf, namedImage } from '../frame/images.ts';
import { bloomKernel } from '../shading/filters/bloom.ts';
import { A_TROUS, GUIDES, NOISY_LIGHT, NOISY_SHADOW } from '../shading/filters/denoise.ts';
import { developKernel, tileErrorKernel } from '../shading/filters/film.ts';
import type { ImageKernel } from '../shading/filters/kernel.ts';
import { FRAME } from '../shading/layouts.ts';
import { FILM } from '../shading/paths/records.ts';
import { ROW_WORDS } from '../shading/paths/words.ts';
import type { TexelFormat } from '../shading/texel-formats.ts';
import type { Exposure } from './exposure.ts';
import { TILE_PIXELS } from './structs.ts';

/** WebGPU copies rows of a multiple of 256 bytes. */
const ROW_PIXELS = 16;
/** The distance between the denoiser's taps in each of its passes. */
const DENOISER_STEPS = [1, 2, 4, 8];

/** About the share of the variance that it leaves. */
const LEFT_BY_DENOISER = 1 / 9;

/** Passes in order, of which the last makes the result. */
export type Passes = readonly ImagePass[];

export class Film {
  readonly planes: readonly Image[];
  readonly tileColumns: number;
  readonly tileRows: number;
  readonly #exposure: Exposure;

  constructor(exposure: Exposure) {
    const { width, height } = exposure.frame.output;
    const size = [roundUp(width, ROW_PIXELS), height];
    this.#exposure = exposure;
    this.planes = Array.from({ length: FILM.words / ROW_WORDS }, (_, i) =>
      namedImage(`film ${i}`, size, 'rgba32float'),
    );
    this.tileColumns = Math.ceil(width / TILE_PIXELS);
    this.tileRows = Math.ceil(height / TILE_PIXELS);
  }

  /** Each tile's noise, in the first of four floats. */
  judging(): Passes {
    const { width, height } = this.#exposure.frame.output;
    const errors = namedImage('the noise of tiles', [this.tileColumns, this.tileRows], 'rgba32float');
    return [
      pass(tileErrorKernel(TILE_PIXELS), this.planes, errors, [
        width,
        height,
        TILE_PIXELS,
        this.#exposure.options.denoise ? LEFT_BY_DENOISER : 1,
      ]),
    ];
  }

  /** `overlay` has four floats for each pixel, premultiplied, which are laid over the picture. */
  developing(overlay: Float32Array | undefined): Passes {
    const { frame, drawing, options, bloom } = this.#exposure;
    const hasCatcher = frame.draws.some(({ packed: { features } }) => features.model === 'shadow-catcher');
    const guides = pass(GUIDES, this.planes, this.#image('the guides'));
    const light = options.denoise ? this.#denoising('light', NOISY_LIGHT, [guides.output.image]) : [];
    const shadow = options.denoise && hasCatcher ? this.#denoising('shadow', NOISY_SHADOW, []) : [];
    const denoised = [light, shadow].flatMap((passes) => passes.slice(-1).map(({ output }) => output.image));

    const background = [...frame.uniforms.subarray(FRAME.at.background, FRAME.at.background + 3)];
    const features = {
      ...drawing.features,
      addsLight: drawing.features.transparent && (drawing.features.addsLight || bloom > 0),
    };
    const kernel = developKernel(
      { ...features, showsSky: drawing.showsSky, overlaid: !!overlay, presents: bloom === 0 },
      denoised.length,
    );
    const output = bloom === 0 ? frame.output : this.#image("the picture's light", 'rgba16float');
    const developed = {
      ...pass(kernel, [...this.planes, ...denoised], output, background),
      buffer: overlay && [overlay],
    };
    const passes = [...(options.denoise ? [guides] : []), ...light, ...shadow, developed];
    if (bloom === 0) return passes;
    const glow = glowPasses(output);
    const bloomed = pass(bloomKernel(features, true), [output, glow.output], frame.output, [...background, bloom]);
    return [...passes, ...(glow.passes as Passes), bloomed];
  }

  #denoising(name: string, prepare: ImageKernel, guides: readonly Image[]): ImagePass[] {
    const { frustum } = this.#exposure.frame.cameraView;
    const pixelSize = (2 * frustum.spread[1]) / this.planes[0].height;
    const widening = frustum.perspective ? [0, pixelSize] : [pixelSize, 0];
    const images = [0, 1].map((i) => this.#image(`the ${name} being denoised, ${i}`));
    const steps = DENOISER_STEPS.map((step, i) =>
      pass(A_TROUS, [images[i % 2], ...guides], images[(i + 1) % 2], [step, ...widening]),
    );
    return [pass(prepare, this.planes, images[0]), ...steps];
  }

  #image(name: string, format: TexelFormat = 'rgba32float'): Image {
    const { width, height } = this.#exposure.frame.output;
    return namedImage(name, [width, height], format);
  }
}

function pass(kernel: ImageKernel, inputs: readonly Image[], output: Image, uniforms: number[] = []): ImagePass {
  return { kind: 'image', kernel, inputs: inputs.map((image) => levelOf(image)), uniforms, output: levelOf(output) };
}
