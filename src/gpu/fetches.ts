// How traced code reads this backend's buffers and textures.

import { FRAME, MATERIAL, SHADOW_VIEW } from '../shading/layouts.ts';
import type { Features, FrameShader, Look, Shader } from '../shading/shader.ts';
import type { Traced } from '../trace/graph.ts';
import { type Float, type Index, type Vec2, type Vec3, type Vec4, xyz } from '../trace/index.ts';
import type { Fields, Layout, Sizes } from '../trace/layout.ts';
import { wgsl, wgslRead } from '../trace/wgsl.ts';
import { moreGpu } from './optional.ts';

const PARTS = 'xyzw';

/** The parts of a WGSL vector, given as an expression or as a traced value. */
export function parts(vector: string | Traced, count: 2): Vec2;
export function parts(vector: string | Traced, count: 3): Vec3;
export function parts(vector: string | Traced, count: 4): Vec4;
export function parts(vector: string | Traced, count: number): readonly Float[];
export function parts(vector: string | Traced, count: number): readonly Float[] {
  return [...PARTS.slice(0, count)].map((part) =>
    typeof vector === 'string'
      ? wgslRead('float', `${vector}.${part}`)
      : wgslRead('float', `$0.${part}`, ['opaque', vector]),
  );
}

/** A record in an array of vec4f. `skip` floats come before the first record. */
export function recordIn<S extends Sizes>(
  array: string,
  layout: Layout<S>,
  index: Index = 0,
  skip = 0,
): Fields<Layout<S>> {
  return layout.read((offset) => {
    const element = `${array}[$0 * ${layout.floats / 4} + ${(skip + offset) >> 2}]`;
    return wgslRead('float', `${element}.${PARTS[offset & 3]}`, ['index', index]);
  });
}

function sample(texture: string, [x, y]: Vec2, level: Float): Vec4 {
  const template = `textureSampleLevel(${texture}, ${texture}Sampler, vec2f($0, $1), $2)`;
  return parts(wgsl('opaque', template, ['float', x], ['float', y], ['float', level]), 4);
}

export function frameShader(look: Look): FrameShader {
  const frame = recordIn('frame', FRAME);
  const fetch: FrameShader['fetch'] = {
    sky: (at, level) => xyz(sample('sky', at, level)),
    shadowView: (index) => recordIn('shadowViews', SHADOW_VIEW, index),
    shadowDepths: (layer, corner) => moreGpu.code.shadowDepths(frame, layer, corner),
  };
  return { look, frame, fetch };
}

export function shaderFor(look: Look, features: Features): Shader {
  return { ...frameShader(look), features, material: recordIn('material', MATERIAL), fetchMap: sample };
}
