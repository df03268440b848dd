// A frame is a plain list of passes over named images, which a backend runs in order.
import { downsampleKernel } from '../shading/filters/downsample.ts';
import type { PassFeatures } from '../shading/shader.ts';
import type { TexelFormat } from '../shading/texel-formats.ts';
import { type Image, type ImagePass, levelOf } from './images.ts';
import { type Product, type Request, rasterSize } from './request.ts';

/** Draws the casters into the shadow maps. */
export interface ShadowPass {
  readonly kind: 'shadows';
}

/** Draws the scene: shades and blends its samples, tone-maps each, and averages those of a pixel. */
export interface RasterPass {
  readonly kind: 'raster';
  readonly features: PassFeatures;
  /** Whether it also finishes the picture. If not, its output is premultiplied, linear and without a background. */
  readonly presents: boolean;
  readonly output: Image;
  /** Equal for passes that run the same shaders. */
  readonly key: string;
}

export type Pass = ShadowPass | RasterPass | ImagePass;

export interface PassList {
  readonly passes: readonly Pass[];
  /** What the last pass writes. */
  readonly output: Image;
}

export interface PassContext {
  readonly features: PassFeatures;
  readonly hasShadows: boolean;
  readonly background: readonly number[];
}

const FORMATS: Record<Product, TexelFormat> = { picture: 'rgba8unorm', light: 'rgba32float', data: 'rgba32float' };

export function passesFor(request: Request, { features, hasShadows, background }: PassContext): PassList {
  const { settings, supersample, product } = request;
  const output = namedImage('the picture', settings.size, FORMATS[product]);
  const passes: Pass[] = hasShadows ? [{ kind: 'shadows' }] : [];
  if (supersample === 1) return { output, passes: [...passes, rasterPass(features, product !== 'data', output)] };

  const large = namedImage('the supersampled picture', rasterSize(request), 'rgba16float');
  passes.push(rasterPass(features, false, large), {
    kind: 'image',
    kernel: downsampleKernel(supersample, features),
    inputs: [levelOf(large)],
    uniforms: [...background, supersample],
    output: levelOf(output),
  });
  return { output, passes };
}

export function namedImage(name: string, [width, height]: readonly number[], format: TexelFormat, levels = 1): Image {
  return { name, width, height, format, levels };
}

function rasterPass(features: PassFeatures, presents: boolean, output: Image): RasterPass {
  return { kind: 'raster', features, presents, output, key: JSON.stringify([features, presents, output.format]) };
}

export function rasterPassesOf({ passes }: PassList): RasterPass[] {
  return passes.filter((pass) => pass.kind === 'raster');
}
