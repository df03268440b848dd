import type { Frame } from '../frame/frame.ts';
import type { Image } from '../frame/images.ts';
import type { PackedMaterial } from '../frame/materials.ts';
import type { PassInputs } from '../frame/passes.ts';
import type { Float } from '../language/index.ts';
import type { Fields, Layout, Sizes } from '../language/layout.ts';
import type { Vector3 } from '../scene/index.ts';
import { FRAME, SHADOW_VIEW } from '../shading/layouts.ts';
import { PASS_INPUTS } from '../shading/pass-inputs.ts';
import { type Mipmap, sampleTrilinear } from '../shading/sampler.ts';
import type { Fetches, MapFeatures, PassFeatures, Shader } from '../shading/shader.ts';
import { SHADOW_TAPS } from '../shading/shadow-footprint.ts';

/** A frame, with the features of the pass that draws its picture, and the means to read its images. */
export interface ProbedFrame extends Frame {
  readonly features: PassFeatures;
  readonly inputs: PassInputs;
  mipmapOf(image: Image): Mipmap;
  shadowMaps(): Float32Array;
}

/** On numbers, the shading functions return numbers. */
export function vectorOf(parts: readonly Float[]): Vector3 {
  return parts as Vector3;
}

export function recordAt<S extends Sizes>(layout: Layout<S>, data: Float32Array, index = 0): Fields<Layout<S>> {
  return layout.read((offset) => data[index * layout.floats + offset]);
}

function shadowDepths({ shadows: { size }, shadowMaps }: ProbedFrame): Fetches['shadowDepths'] {
  return (layer, [left, top]) => {
    const [depths, first] = [shadowMaps(), ((layer as number) * size + (top as number)) * size + (left as number)];
    return Array.from(
      { length: SHADOW_TAPS ** 2 },
      (_, tap) => depths[first + Math.floor(tap / SHADOW_TAPS) * size + (tap % SHADOW_TAPS)],
    );
  };
}

export function numericShader(frame: ProbedFrame, packed: PackedMaterial): Shader {
  const { features } = packed;
  return {
    pass: frame.features,
    features,
    frame: recordAt(FRAME, frame.uniforms),
    materialFloat: (offset) => packed.uniforms[offset],
    fetch: {
      image: (name, at, level) =>
        sampleTrilinear(frame.mipmapOf(frame.inputs[name] as Image), PASS_INPUTS[name].wrap, at, level),
      texel: (name, texel) =>
        frame
          .mipmapOf(frame.inputs[name] as Image)
          .level(0)
          .load(texel),
      shadowView: (index) => recordAt(SHADOW_VIEW, frame.shadows.views, index as number),
      shadowDepths: shadowDepths(frame),
    },
    fetchMap(slot, at, level) {
      const { image, wrap } = features.maps[slot] as MapFeatures;
      return sampleTrilinear(frame.mipmapOf(packed.images[image]), wrap, at, level);
    },
  };
}
