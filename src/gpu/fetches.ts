// How shaders read this backend's buffers and textures.
import type { Expression } from '../language/expression.ts';
import { add, div, type Float, type Index, type Vec2, type Vec3, type Vec4 } from '../language/index.ts';
import type { Fields, Layout, Sizes } from '../language/layout.ts';
import { wgsl } from '../language/wgsl.ts';
import { FRAME, SHADOW_VIEW } from '../shading/layouts.ts';
import { PASS_INPUTS } from '../shading/pass-inputs.ts';
import type {
  FrameFields,
  FrameShader,
  MapFeatures,
  MaterialFeatures,
  PassFeatures,
  Shader,
} from '../shading/shader.ts';
import { SHADOW_TAPS } from '../shading/shadow-footprint.ts';
import { samplerName } from './bindings.ts';

const PARTS = 'xyzw';

/** The parts of a WGSL vector, given as its source or as a value. */
export function parts(vector: string | Expression, count: 2): Vec2;
export function parts(vector: string | Expression, count: 3): Vec3;
export function parts(vector: string | Expression, count: 4): Vec4;
export function parts(vector: string | Expression, count: number): readonly Float[];
export function parts(vector: string | Expression, count: number): readonly Float[] {
  return [...PARTS.slice(0, count)].map((part) =>
    typeof vector === 'string' ? wgsl('float', `${vector}.${part}`) : wgsl('float', `$0.${part}`, ['opaque', vector]),
  );
}

/** A float in an array of vec4f. */
export function floatIn(array: string, offset: number): Float {
  return wgsl('float', `${array}[${offset >> 2}].${PARTS[offset & 3]}`);
}

/** One of the records in an array of vec4f. Each vector is read once. */
export function recordIn<S extends Sizes>(array: string, layout: Layout<S>, index: Index): Fields<Layout<S>> {
  const count = layout.floats / 4;
  const rows = Array.from({ length: count }, (_, row) =>
    wgsl('opaque', `${array}[$0 * ${count} + ${row}]`, ['index', index]),
  );
  const floats = rows.flatMap((row) => parts(row, 4));
  return layout.read((offset) => floats[offset]);
}

function sample(texture: string, sampler: string, [x, y]: Vec2, level: Float): Vec4 {
  const template = `textureSampleLevel(${texture}, ${sampler}, vec2f($0, $1), $2)`;
  return parts(wgsl('opaque', template, ['float', x], ['float', y], ['float', level]), 4);
}

export function loadTexel(texture: string, [column, row]: Vec2): Vec4 {
  return parts(
    wgsl('opaque', `textureLoad(${texture}, vec2i(vec2f($0, $1)), 0)`, ['float', column], ['float', row]),
    4,
  );
}

/** `Fetches.shadowDepths`, for a shader that has no sampler. */
export function loadShadowDepths(layer: Float, [x, y]: Vec2): Float[] {
  return Array.from({ length: SHADOW_TAPS ** 2 }, (_, tap) => {
    const texel = `vec2i(vec2f($0, $1)) + vec2i(${tap % SHADOW_TAPS}, ${Math.floor(tap / SHADOW_TAPS)})`;
    return wgsl('float', `textureLoad(shadowMaps, ${texel}, i32($2), 0)`, ['float', x], ['float', y], ['float', layer]);
  });
}

function shadowDepths(frame: FrameFields, layer: Float, corner: Vec2): Float[] {
  const gather = (right: number, down: number): Vec4 => {
    const [x, y] = div(add(corner, [right, down]), frame.shadowSize);
    const template = 'textureGather(shadowMaps, shadowSampler, vec2f($0, $1), i32($2)).wzxy';
    return parts(wgsl('opaque', template, ['float', x], ['float', y], ['float', layer]), 4);
  };
  // Each gather reads the 2x2 texels around a point.
  const squares = [1, 3, 5].map((down) => [1, 3, 5].map((right) => gather(right, down)));
  return Array.from({ length: SHADOW_TAPS ** 2 }, (_, tap) => {
    const [row, column] = [Math.floor(tap / SHADOW_TAPS), tap % SHADOW_TAPS];
    return squares[row >> 1][column >> 1][(row & 1) * 2 + (column & 1)];
  });
}

export function frameShader(pass: PassFeatures): FrameShader {
  const frame = FRAME.read((offset) => floatIn('frame', offset));
  const fetch: FrameShader['fetch'] = {
    image: (name, at, level) => sample(`${name}Image`, `input_${samplerName(PASS_INPUTS[name].wrap)}`, at, level),
    texel: (name, texel) => loadTexel(`${name}Image`, texel),
    shadowView: (index) => recordIn('shadowViews', SHADOW_VIEW, index),
    shadowDepths: (layer, corner) => shadowDepths(frame, layer, corner),
  };
  return { pass, frame, fetch };
}

export function shaderFor(pass: PassFeatures, features: MaterialFeatures): Shader {
  return {
    ...frameShader(pass),
    features,
    materialFloat: (offset) => floatIn('material', offset),
    fetchMap(slot, at, level) {
      const { image, wrap } = features.maps[slot] as MapFeatures;
      return sample(`map${image}`, samplerName(wrap), at, level);
    },
  };
}
