// The vertex shader of a style, and the varyings through which it reaches the fragment shader.
import { ATTRIBUTE_SIZES, ATTRIBUTES, type Attribute } from '../scene/mesh.ts';
import { INSTANCE } from '../shading/layouts.ts';
import { moreShading } from '../shading/optional.ts';
import type { Features, Shader, SurfacePoint } from '../shading/shader.ts';
import { vertexLightCount } from '../shading/shader.ts';
import { placeNormal, placePosition, unpackInstance } from '../shading/vertex.ts';
import { project, type Vec2, type Vec3 } from '../trace/index.ts';
import { WgslBody, wgsl, wgslRead } from '../trace/wgsl.ts';
import { parts } from './fetches.ts';
import { sumLights } from './light-loops.ts';
import { moreGpu } from './optional.ts';

export function attributesRead({ normals, uvs, colors }: Features): Attribute[] {
  const read = { positions: true, normals, uvs: uvs[0], uvs2: uvs[1], colors };
  return ATTRIBUTES.filter((name) => read[name]);
}

/** The INSTANCE record comes in as this many vec4f attributes, after the places that a mesh's arrays may take. */
const INSTANCE_ROWS = Array.from({ length: INSTANCE.floats / 4 }, (_, row) => row);

/** The instances, and then each array that is read. */
export function vertexBuffers(features: Features): GPUVertexBufferLayout[] {
  const rows = INSTANCE_ROWS.map(
    (row): GPUVertexAttribute => ({ shaderLocation: ATTRIBUTES.length + row, offset: row * 16, format: 'float32x4' }),
  );
  const arrays = (features.topology === 'triangles' ? attributesRead(features) : []).map(
    (name, shaderLocation): GPUVertexBufferLayout => ({
      arrayStride: ATTRIBUTE_SIZES[name] * 4,
      attributes: [{ shaderLocation, offset: 0, format: `float32x${ATTRIBUTE_SIZES[name]}` }],
    }),
  );
  return [{ arrayStride: INSTANCE.floats * 4, stepMode: 'instance', attributes: rows }, ...arrays];
}

/** The names of the vec3f varyings that hold vertex light. */
export function litNames(features: Features): string[] {
  return Array.from({ length: vertexLightCount(features) / 3 }, (_, i) => `lit${i}`);
}

/** Defines `Vertex`, `Instance`, `Varyings`, and `shadeVertex` from the first two to the last. */
function shadeVertex(shader: Shader): string {
  const { features, frame } = shader;
  const read = attributesRead(features);
  const body = new WgslBody();
  const instance = unpackInstance(
    INSTANCE.read((offset) => wgslRead('float', `instance.row${offset >> 2}[${offset & 3}]`)),
  );
  const position = placePosition(frame, instance, parts('v.positions', 3));
  const normal = placeNormal(instance, parts('v.normals', 3));
  const placed: Partial<Record<Attribute, Vec3>> = { positions: position, normals: normal };
  const outputs = read.map((name) => (placed[name] ? body.vector(placed[name]) : `v.${name}`));
  if (features.shading === 'vertex') {
    const { vertexLighting, finishVertex } = moreShading.code;
    const lighting = vertexLighting(shader, { position, normal, color: parts('v.colors', 4) });
    const lit = finishVertex(sumLights(body, shader, lighting.start, lighting.addLight));
    outputs.push(...litNames(features).map((_, i) => body.vector(lit.slice(i * 3, i * 3 + 3))));
  }
  const result = `Varyings(${body.vector(project(frame.viewProjection, position))}, ${outputs}, ${body.value(instance.id)})`;
  const members = read.map((name) => `${name}: vec${ATTRIBUTE_SIZES[name]}f`);
  const varyings = [...members, ...litNames(features).map((name) => `${name}: vec3f`), '@interpolate(flat) id: f32'];
  const located = (list: string[]): string => list.map((member, i) => `@location(${i}) ${member}`).join(', ');
  return `
struct Vertex { ${located(members)} }
struct Instance { ${INSTANCE_ROWS.map((row) => `@location(${ATTRIBUTES.length + row}) row${row}: vec4f`)} }
struct Varyings { @builtin(position) pixel: vec4f, ${located(varyings)} }
fn shadeVertex(v: Vertex, instance: Instance) -> Varyings {
${body.text()}
return ${result};
}`;
}

const TRIANGLE_VERTEX = `
@vertex fn vertex(v: Vertex, instance: Instance) -> Varyings {
  return shadeVertex(v, instance);
}`;

export function vertexStage(shader: Shader): string {
  return (
    shadeVertex(shader) + (shader.features.topology === 'triangles' ? TRIANGLE_VERTEX : moreGpu.code.wideVertex(shader))
  );
}

/** The point that a fragment shader with the parameters `in` and `front` is at. */
export function interpolatedPoint(features: Features): SurfacePoint {
  const slope = (axis: string, name: string): ReturnType<typeof wgsl> => wgsl('opaque', `dpd${axis}Fine(in.${name})`);
  const sloped = <T extends Vec2 | Vec3>(name: Attribute): { at: T; dx: T; dy: T } => {
    const size = ATTRIBUTE_SIZES[name];
    return {
      at: parts(`in.${name}`, size) as T,
      dx: parts(slope('x', name), size) as T,
      dy: parts(slope('y', name), size) as T,
    };
  };
  return {
    position: sloped<Vec3>('positions'),
    normal: parts('in.normals', 3),
    front: features.topology !== 'triangles' || wgslRead('mask', 'front'),
    uvs: [sloped<Vec2>('uvs'), sloped<Vec2>('uvs2')],
    color: parts('in.colors', 4),
    lit: litNames(features).flatMap((name) => parts(`in.${name}`, 3)),
    id: wgslRead('float', 'in.id'),
  };
}
