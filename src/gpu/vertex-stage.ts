// A material's vertex shader, and the varyings through which it reaches the fragment shader.
import { type Float, mix, mul, project, type Vec4 } from '../language/index.ts';
import { WgslBody, wgsl } from '../language/wgsl.ts';
import { ATTRIBUTE_SIZES, ATTRIBUTES, type Attribute, CORNERS, UV_SETS } from '../scene/mesh.ts';
import { INSTANCE } from '../shading/layouts.ts';
import { type Fragment, readsAtlas, type WithDerivatives } from '../shading/raster-point.ts';
import { type InstanceFields, type MaterialFeatures, type Shader, vertexLightCount } from '../shading/shader.ts';
import { placeVertex, unpackInstance, type Varying, type Vertex } from '../shading/vertex.ts';
import { finishVertex, vertexLighting } from '../shading/vertex-lighting.ts';
import { RECTANGLE, widenLine } from '../shading/wide-lines.ts';
import { parts } from './fetches.ts';
import { sumLights } from './light-loops.ts';

/** The INSTANCE record comes in as this many vec4f attributes, before those of the mesh. */
const INSTANCE_ROWS = Array.from({ length: INSTANCE.floats / 4 }, (_, row) => row);

/** A line or a point is two triangles of these corners of its rectangle. */
export const RECTANGLE_VERTICES = [0, 1, 2, 0, 2, 3];

/** Lines and points fetch their own vertices. */
function vertexAttributes({ topology, attributes }: MaterialFeatures): readonly Attribute[] {
  return topology === 'triangles' ? attributes : [];
}

/** The instances, and then each array that is read. */
export function vertexBuffers(features: MaterialFeatures): GPUVertexBufferLayout[] {
  const rows = INSTANCE_ROWS.map(
    (row): GPUVertexAttribute => ({ shaderLocation: row, offset: row * 16, format: 'float32x4' }),
  );
  const arrays = vertexAttributes(features).map(
    (name, i): GPUVertexBufferLayout => ({
      arrayStride: ATTRIBUTE_SIZES[name] * 4,
      attributes: [{ shaderLocation: rows.length + i, offset: 0, format: `float32x${ATTRIBUTE_SIZES[name]}` }],
    }),
  );
  return [{ arrayStride: INSTANCE.floats * 4, stepMode: 'instance', attributes: rows }, ...arrays];
}

/** A member of the struct `Varyings`, which holds `size` floats of a varying from `start` on. */
interface Member {
  readonly name: string;
  readonly varying: Varying;
  readonly start: number;
  readonly size: number;
  /** Set on a second copy, since derivatives need the first. */
  readonly centroid?: boolean;
}

function membersOf(features: MaterialFeatures): Member[] {
  const light = Array.from(
    { length: vertexLightCount(features) / 3 },
    (_, i): Member => ({ name: `light${i}`, varying: 'light', start: i * 3, size: 3 }),
  );
  const centroids = UV_SETS.filter((set) => readsAtlas(features) && features.attributes.includes(set)).map(
    (set): Member => ({ name: `${set}Centroid`, varying: set, start: 0, size: 2, centroid: true }),
  );
  return [
    ...features.attributes.map((name) => ({ name, varying: name, start: 0, size: ATTRIBUTE_SIZES[name] })),
    ...light,
    ...centroids,
  ];
}

interface Shaded {
  readonly clip: Vec4;
  varying(name: Varying): readonly Float[];
}

function shadeVertex(shader: Shader, instance: InstanceFields, read: (name: Attribute) => readonly Float[]): Shaded {
  const { frame, features } = shader;
  let vertex: Vertex = placeVertex(frame, instance, features.attributes, read);
  if (features.shading === 'vertex') {
    const { start, addLight } = vertexLighting(shader, vertex);
    vertex = { ...vertex, light: finishVertex(sumLights(shader, start, addLight)) };
  }
  return { clip: project(frame.viewProjection, vertex.positions), varying: (name) => vertex[name] as readonly Float[] };
}

/** The mesh's buffer starts with the word at which each of its arrays starts, and then come the indices. */
function shadeRectangleCorner(shader: Shader, instance: InstanceFields): Shaded {
  const corners = CORNERS[shader.features.topology];
  const [start, end = start] = Array.from({ length: corners }, (_, corner) => {
    const index = wgsl(
      'opaque',
      `mesh[${ATTRIBUTES.length + corner} + in.index / ${RECTANGLE_VERTICES.length} * ${corners}]`,
    );
    return shadeVertex(shader, instance, (name) =>
      Array.from({ length: ATTRIBUTE_SIZES[name] }, (_, part) => {
        const word = `mesh[${ATTRIBUTES.indexOf(name)}] + $0 * ${ATTRIBUTE_SIZES[name]} + ${part}`;
        return wgsl('float', `bitcast<f32>(mesh[${word}])`, ['opaque', index]);
      }),
    );
  });
  const table = RECTANGLE_VERTICES.map((corner) => `vec2f(${RECTANGLE[corner]})`);
  const corner = parts(wgsl('opaque', `array(${table})[in.index % ${table.length}]`), 2);
  const { position, along } = widenLine(shader, start.clip, end.clip, mul(shader.frame.size, 0.5))(corner);
  return { clip: position, varying: (name) => mix(start.varying(name), end.varying(name), along) };
}

const located = (members: readonly string[]): string =>
  members.map((member, i) => `@location(${i}) ${member}`).join(', ');

/** Defines the struct `Varyings` and the entry point. */
export function vertexStage(shader: Shader): string {
  const { features } = shader;
  const instance = unpackInstance(INSTANCE.read((offset) => wgsl('float', `in.row${offset >> 2}[${offset & 3}]`)));
  const { clip, varying } =
    features.topology === 'triangles'
      ? shadeVertex(shader, instance, (name) => parts(`in.${name}`, ATTRIBUTE_SIZES[name]))
      : shadeRectangleCorner(shader, instance);
  const body = new WgslBody();
  const members = membersOf(features);
  const values = members.map((member) =>
    body.vector(varying(member.varying).slice(member.start, member.start + member.size)),
  );
  const result = `Varyings(${body.vector(clip)}, ${values}, ${body.vector([instance.id, features.layers.includes('volume') ? instance.scale : 1])})`;
  const inputs = [
    ...INSTANCE_ROWS.map((row) => `row${row}: vec4f`),
    ...vertexAttributes(features).map((name) => `${name}: vec${ATTRIBUTE_SIZES[name]}f`),
  ];
  const outputs = [
    ...members.map(
      ({ name, size, centroid }) => `${centroid ? '@interpolate(perspective, centroid) ' : ''}${name}: vec${size}f`,
    ),
    '@interpolate(flat) instance: vec2f',
  ];
  return `
struct Vertex { @builtin(vertex_index) index: u32, ${located(inputs)} }
struct Varyings { @builtin(position) pixel: vec4f, ${located(outputs)} }
@vertex fn vertex(in: Vertex) -> Varyings {
${body.text()}
return ${result};
}`;
}

/** What a fragment shader with the parameters `in` and `front` is given. */
export function fragmentOf(features: MaterialFeatures): Fragment {
  const varyings: Partial<Record<Varying, WithDerivatives>> = {};
  for (const { name, varying, size, centroid } of membersOf(features)) {
    if (centroid) {
      varyings[varying] = { ...(varyings[varying] as WithDerivatives), centroid: parts(`in.${name}`, size) };
      continue;
    }
    const [dx, dy] = ['x', 'y'].map((axis) => parts(wgsl('opaque', `dpd${axis}Fine(in.${name})`), size));
    varyings[varying] = { value: [...(varyings[varying]?.value ?? []), ...parts(`in.${name}`, size)], dx, dy };
  }
  const [id, scale] = parts('in.instance', 2);
  return { varyings, front: wgsl('mask', 'front'), id, scale };
}
