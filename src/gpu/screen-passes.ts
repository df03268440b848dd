// The pipelines that cover the whole target: the sky, the resolve, and one level of a mipmap.

import { decodeSrgb, encodeSrgb } from '../shading/color.ts';
import { moreShading } from '../shading/optional.ts';
import type { Look } from '../shading/shader.ts';
import { add, each, mul, type Vec4, when } from '../trace/index.ts';
import { WgslBody, wgsl } from '../trace/wgsl.ts';
import { type Binding, FRAME_BINDINGS, loadedTexture } from './bindings.ts';
import { frameShader, parts } from './fetches.ts';
import { FULL_SCREEN, type Recipe } from './pipelines.ts';
import { forTarget } from './stages.ts';

export function screenShader(body: WgslBody, color: Vec4, declarations = ''): string {
  const result = body.vector(color);
  return `${FULL_SCREEN}${declarations}
@fragment fn fragment(in: Screen) -> @location(0) vec4f {
${body.text()}
return ${result};
}`;
}

/** It lies at depth 0, and so shows only where nothing has been drawn. */
export function skyRecipe(look: Look, format: GPUTextureFormat, samples: number): Recipe {
  const shader = frameShader(look);
  const color = forTarget(shader, format, moreShading.code.skyBackground(shader, parts('in.pixel', 2)));
  const depth = { depthWriteEnabled: false, depthCompare: 'equal' } as const;
  return { groups: [FRAME_BINDINGS], code: screenShader(new WgslBody(), color), targets: [format], samples, depth };
}

export function resolveBindings(samples: number): Binding[] {
  return [loadedTexture('light', 'f32', samples > 1)];
}

/** Averages four finished samples in linear light. Hardware would average them encoded, which darkens edges. */
export function averageRecipe(format: GPUTextureFormat): Recipe {
  const body = new WgslBody();
  const names = [0, 1, 2, 3].map((sample) => body.declare(`textureLoad(light, vec2u(in.pixel.xy), ${sample})`));
  const [a, b, c, d] = names;
  const onEdge = wgsl('mask', `any((${a} != ${b}) | (${a} != ${c}) | (${a} != ${d}))`);
  const color = when(onEdge, parts(a, 3), () => {
    const sum = names.map((name) => each(parts(name, 3), decodeSrgb)).reduce((total, next) => add(total, next));
    return each(mul(sum, 0.25), encodeSrgb);
  });
  return { groups: [FRAME_BINDINGS, resolveBindings(4)], code: screenShader(body, [...color, 1]), targets: [format] };
}
