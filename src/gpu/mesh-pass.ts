// One way of drawing meshes: into a shadow map, the picture, the G-buffer or the lists of see-through fragments.
import type { Draw, DrawSet } from '../frame/draws.ts';
import type { Vec4 } from '../language/index.ts';
import { WgslBody } from '../language/wgsl.ts';
import { samplesCovered } from '../shading/coverage.ts';
import { addLight, finish, lightsPixels, startSum } from '../shading/lighting.ts';
import { pointOfFragment } from '../shading/raster-point.ts';
import {
  isGlass,
  type MaterialFeatures,
  type PassFeatures,
  rasterAlpha,
  type Shader,
  variantIn,
} from '../shading/shader.ts';
import { type Surface, surfaceAt } from '../shading/surface.ts';
import { type Binding, FRAME_BINDINGS, MESH_BINDINGS, materialBindings } from './bindings.ts';
import { parts, shaderFor } from './fetches.ts';
import { sumLights } from './light-loops.ts';
import type { PipelineDescriptor } from './pipelines.ts';
import { fragmentOf, vertexBuffers, vertexStage } from './vertex-stage.ts';

export interface MeshPass {
  /** Equal for passes whose pipelines are the same. */
  readonly key: string;
  readonly features: PassFeatures;
  readonly targets: readonly GPUTextureFormat[];
  readonly samples: number;
  /** A shadow map takes both sides of nearly everything, and dithers what is see-through. */
  readonly isShadowMap?: boolean;
  readonly depthReadOnly?: boolean;
  /** Bound after the frame and the material. */
  readonly bindings?: readonly Binding[];
  /** WGSL that the fragment shader needs, and its further parameters. */
  readonly declarations?: string;
  readonly parameters?: string;
  /** Whether it draws a surface, given its material's variant in the pass. */
  takes(features: MaterialFeatures): boolean;
  readonly set: DrawSet;
  /** Gives the WGSL of each target's value. */
  shade(body: WgslBody, shader: Shader, surface: Surface): string[];
}

/** The fragment's colour, premultiplied, under all lights. */
export function shadeForward(shader: Shader, surface: Surface): Vec4 {
  const start = startSum(shader, surface);
  if (!lightsPixels(shader.pass, shader.features)) return finish(shader, surface, start);
  // The grid of lights is the camera's.
  const point = shader.pass.camera ? undefined : { pixel: parts('in.pixel', 2), position: surface.position };
  const sum = sumLights(shader, start, (light, kind, before) => addLight(shader, surface, light, kind, before), point);
  return finish(shader, surface, sum);
}

export function isTaken(pass: MeshPass, draw: Draw): boolean {
  const features = variantIn(pass.features, draw.packed.features);
  return draw[pass.set] && !!features && pass.takes(features);
}

/** Such a draw needs nothing of its material, and all share one pipeline. */
export function isDepthOnly({ isShadowMap }: MeshPass, { packed: { features } }: Draw): boolean {
  return !!isShadowMap && features.alpha === 'opaque' && !isGlass(features);
}

/** Whether a pass reads a draw's record and maps. The guide needs them only for a cut-out. */
export function readsMaterial(pass: MeshPass, draw: Draw): boolean {
  return pass.features.view === 'guide' ? featuresIn(pass, draw).alpha === 'mask' : !isDepthOnly(pass, draw);
}

/** The part of a draw's material that a pass uses. */
export function featuresIn(pass: MeshPass, draw: Draw): MaterialFeatures {
  const features = variantIn(pass.features, draw.packed.features) as MaterialFeatures;
  if (!pass.isShadowMap) return features;
  return { ...features, shading: 'pixel', attributes: isDepthOnly(pass, draw) ? ['positions'] : features.attributes };
}

export function pipelineKey(pass: MeshPass, draw: Draw): string {
  const facing = pass.isShadowMap && !draw.castsFromFront ? 'both' : draw.mirrored;
  if (isDepthOnly(pass, draw)) return `depth only ${facing}`;
  const { attributes, doubleSided } = featuresIn(pass, draw);
  return `${pass.key}${readsMaterial(pass, draw) ? draw.packed.key : [attributes, doubleSided]}${draw.mirrored}${facing}`;
}

export function meshPipeline(pass: MeshPass, draw: Draw): PipelineDescriptor {
  const features = featuresIn(pass, draw);
  const shader = shaderFor(pass.features, features);
  const depth = { depthWriteEnabled: !pass.depthReadOnly, depthCompare: 'greater' } as const;
  const triangles = features.topology === 'triangles';
  const culls = pass.isShadowMap ? draw.castsFromFront : triangles && !features.doubleSided;
  const primitive = { frontFace: draw.mirrored ? 'cw' : 'ccw', cullMode: culls ? 'back' : 'none' } as const;
  const common = { buffers: vertexBuffers(features), samples: pass.samples, depth, primitive };
  if (isDepthOnly(pass, draw)) return { ...common, groups: [FRAME_BINDINGS], code: vertexStage(shader) };

  const groups = [
    FRAME_BINDINGS,
    readsMaterial(pass, draw) ? materialBindings(features) : undefined,
    pass.bindings,
    triangles ? undefined : MESH_BINDINGS,
  ];
  return {
    ...common,
    groups: groups.filter((group) => group !== undefined),
    code: vertexStage(shader) + fragmentStage(pass, shader),
    targets: pass.targets,
  };
}

function fragmentStage(pass: MeshPass, shader: Shader): string {
  const { features } = shader;
  const body = new WgslBody();
  const surface = surfaceAt(shader, pointOfFragment(shader, fragmentOf(features)));
  const members = pass.targets.map(
    (format, i) => `@location(${i}) target${i}: ${format.endsWith('uint') ? 'vec4u' : 'vec4f'}`,
  );
  const masks: string[] = [];
  if (rasterAlpha(features) === 'mask' || pass.isShadowMap) {
    const covered = body.value(samplesCovered(surface.parameters.coverage, parts('in.pixel', 2), pass.samples));
    body.line(`if ${covered} <= 0 { discard; }`);
    if (pass.samples > 1) masks.push(`(1u << u32(ceil(${covered}))) - 1`);
  }
  const values = [...pass.shade(body, shader, surface), ...masks];
  members.push(...masks.map(() => '@builtin(sample_mask) samples: u32'));
  const returns = values.length > 0;
  return `
${pass.declarations ?? ''}
${returns ? `struct Targets { ${members} }` : ''}
@fragment fn fragment(in: Varyings, @builtin(front_facing) front: bool, ${pass.parameters ?? ''}) ${returns ? '-> Targets' : ''} {
${body.text()}
${returns ? `return Targets(${values});` : ''}
}`;
}
