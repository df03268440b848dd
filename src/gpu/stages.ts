// A stage is one way of drawing meshes: into a shadow map, the picture, the G-buffer or the lists of layers.
import type { Draw } from '../frame/draws.ts';
import { BRIGHTEST, present, toneMap } from '../shading/color.ts';
import { addLight, finish, isKept, lightsPixels, startSum } from '../shading/lighting.ts';
import type { FrameShader, Look, Shader } from '../shading/shader.ts';
import { type Surface, surface } from '../shading/surface.ts';
import { min, type Vec4 } from '../trace/index.ts';
import { WgslBody } from '../trace/wgsl.ts';
import { type Binding, FRAME_BINDINGS, MESH_BINDINGS, materialBindings } from './bindings.ts';
import { parts, shaderFor } from './fetches.ts';
import { sumLights } from './light-loops.ts';
import type { Recipe } from './pipelines.ts';
import { interpolatedPoint, vertexBuffers, vertexStage } from './vertex-stage.ts';

export interface Stage {
  /** Equal for stages whose pipelines are the same. */
  readonly key: string;
  readonly targets: readonly GPUTextureFormat[];
  readonly samples: number;
  /** Shadow maps take both sides of everything, and only depth. */
  readonly shadows?: boolean;
  readonly readsDepth?: boolean;
  readonly depth?: Recipe['depth'];
  readonly blend?: GPUBlendState;
  /** Bound after the frame and the material. */
  readonly bindings?: readonly Binding[];
  /** WGSL that the fragment shader needs, its further parameters, and what follows its `)`. */
  readonly declarations?: string;
  readonly parameters?: string;
  readonly returns?: string;
  writeFragment(body: WgslBody, shader: Shader, surface: Surface): void;
}

/** A draw that may be of one side alone. */
export interface SidedDraw extends Draw {
  readonly culls?: GPUCullMode;
}

/** The fragment's colour, premultiplied, under all lights. */
export function shadeForward(body: WgslBody, shader: Shader, lit: Surface): Vec4 {
  const start = startSum(shader, lit);
  if (!lightsPixels(shader.look, shader.features)) return finish(shader, lit, start);
  const point = { pixel: parts('in.pixel', 2), position: lit.position };
  const sum = sumLights(
    body,
    shader,
    start,
    (light, kind, before) => addLight(shader, lit, light, kind, before),
    point,
  );
  return finish(shader, lit, sum);
}

/** What a colour target holds: the data view's numbers, linear light in 16-bit floats, or the finished colour. */
export function forTarget({ look, frame }: FrameShader, format: GPUTextureFormat, color: Vec4): Vec4 {
  if (format === 'rgba32float') return color;
  return format === 'rgba16float' ? min(color, BRIGHTEST) : present(look, frame, toneMap(look, color));
}

export function colorStage(format: GPUTextureFormat, samples: number): Stage {
  return {
    key: format + samples,
    targets: [format],
    samples,
    returns: '-> @location(0) vec4f',
    writeFragment(body, shader, lit) {
      body.line(`return ${body.vector(forTarget(shader, format, shadeForward(body, shader, lit)))};`);
    },
  };
}

export function drawRecipe(look: Look, stage: Stage, { style, mirrored, culls }: SidedDraw): Recipe {
  const { features } = style;
  const triangles = features.topology === 'triangles';
  const shader = shaderFor(look, stage.shadows ? { ...features, shading: 'pixel' } : features);
  const depthOnly = stage.shadows && features.alpha === 'opaque';
  return {
    groups: [
      FRAME_BINDINGS,
      materialBindings(style.textures.keys()),
      stage.bindings ?? [],
      triangles ? [] : MESH_BINDINGS,
    ],
    code: vertexStage(shader) + (depthOnly ? '' : fragmentStage(stage, shader)),
    buffers: vertexBuffers(features),
    targets: depthOnly ? undefined : stage.targets,
    samples: stage.samples,
    blend: stage.blend,
    depth: stage.depth ?? { depthWriteEnabled: !stage.readsDepth, depthCompare: 'greater' },
    primitive: {
      frontFace: mirrored ? 'cw' : 'ccw',
      cullMode: culls ?? (triangles && !features.doubleSided && !stage.shadows ? 'back' : 'none'),
    },
  };
}

function fragmentStage(stage: Stage, shader: Shader): string {
  const body = new WgslBody();
  const lit = surface(shader, interpolatedPoint(shader.features));
  if (shader.features.alpha === 'mask' && !stage.shadows)
    body.line(`if !${body.value(isKept(shader, lit), 'mask')} { discard; }`);
  stage.writeFragment(body, shader, lit);
  return `
${stage.declarations ?? ''}
@fragment fn fragment(in: Varyings, @builtin(front_facing) front: bool, ${stage.parameters ?? ''}) ${stage.returns ?? ''} {
${body.text()}
}`;
}
