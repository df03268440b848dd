import { LocalImages } from '../cpu/local-images.ts';
import { type ImagePass, levelOf, namedImage, picturePasses } from '../frame/images.ts';
import { checkSupersample } from '../renderer/request.ts';
import type { Renderer, RenderOptions } from '../renderer/types.ts';
import type { ColorSpace } from '../scene/color.ts';
import { invalid } from '../scene/errors.ts';
import type { Scene } from '../scene/scene.ts';
import type { Picture } from '../scene/texture.ts';
import { downsampleKernel } from '../shading/filters/downsample.ts';

/** `renderer.render` with the option `supersample`. */
export function renderSupersampled(
  renderer: Renderer,
  scene: Scene,
  factor: number,
  options: RenderOptions = {},
): Promise<Picture<Uint8Array>> {
  return renderer.render(scene, { ...options, supersample: factor });
}

/** Averages blocks of `factor` by `factor` pixels in linear light, weighted by alpha, so that edges get no fringe. */
export function downsample(
  picture: Picture,
  factor: number,
  colorSpace: ColorSpace = 'srgb',
  into?: Uint8Array,
): Picture<Uint8Array> {
  const width = Math.floor(picture.width / checkSupersample(factor, 'factor'));
  const height = Math.floor(picture.height / factor);
  const data = into ?? new Uint8Array(width * height * 4);
  if (data.length !== width * height * 4) invalid('the length of into', `${width * height * 4}`, data.length);
  if (data.length === 0) return { width, height, data };

  const isSrgb = colorSpace === 'srgb';
  const large = namedImage('large', [picture.width, picture.height], 'rgba16float');
  const output = levelOf(namedImage('small', [width, height], 'rgba8unorm'));
  const kernel = downsampleKernel(factor, {
    encodes: isSrgb,
    toneMapping: 'none',
    transparent: true,
    addsLight: false,
  });
  const average: ImagePass = { kind: 'image', kernel, inputs: [levelOf(large)], uniforms: [0, 0, 0, factor], output };
  const images = new LocalImages();
  images.run([...picturePasses(picture, large, { isSrgb, premultiplies: true }), average]);
  data.set(images.bytesOf(output));
  return { width, height, data };
}
