// The shader on plain numbers: what the backends read from their memory, read from the frame.
import type { LocalImages } from '../cpu/local-images.ts';
import type { Frame } from '../frame/frame.ts';
import type { Image } from '../frame/images.ts';
import type { PackedMaterial } from '../frame/materials.ts';
import type { PassInputs } from '../frame/passes.ts';
import type { Float } from '../language/index.ts';
import type { Fields, Layout, Sizes } from '../language/layout.ts';
import type { Vector3 } from '../scene/index.ts';
import { FRAME, SHADOW_VIEW } from '../shading/layouts.ts';
import { CLAMPED, PASS_INPUTS } from '../shading/pass-inputs.ts';
import { sampleTrilinear } from '../shading/sampler.ts';
import type { Fetches, MapFeatures, PassFeatures, Shader } from '../shading/shader.ts';

/** A frame, with the features of the pass that draws its picture, and the means to read its images. */
export interface ProbedFrame extends Frame {
  readonly features: PassFeatures;
  readonly inputs: PassInputs;
  readonly images: LocalImages;
}

/** On numbers, the shading functions return numbers. */
export function vectorOf(parts: readonly Float[]): Vector3 {
  return parts as Vector3;
}

export function recordAt<S extends Sizes>(layout: Layout<S>, data: Float32Array, index = 0): Fields<Layout<S>> {
  return layout.read((offset) => data[index * layout.floats + offset]);
}

export function numericShader(
  frame: ProbedFrame,
  packed: PackedMaterial,
  shadowDepths: Fetches['shadowDepths'],
): Shader {
  const { images } = frame;
  const { features } = packed;
  return {
    pass: frame.features,
    features,
    frame: recordAt(FRAME, frame.uniforms),
    materialFloat: (offset) => packed.uniforms[offset],
    fetch: {
      image: (name, at, level) =>
        sampleTrilinear(images.mipmapOf(frame.inputs[name] as Image), PASS_INPUTS[name].wrap, at, level),
      texel: (name, texel) =>
        images
          .mipmapOf(frame.inputs[name] as Image)
          .level(0)
          .load(texel),
      shadowView: (index) => recordAt(SHADOW_VIEW, frame.shadows.views, index as number),
      shadowDepths,
    },
    fetchMap(slot, at, level) {
      const { image, wrap } = features.maps[slot] as MapFeatures;
      return sampleTrilinear(images.mipmapOf(packed.images[image]), wrap, at, level);
    },
  };
}
