// How kernels read meshes from the machine's memory, a vertex in each lane. Each lane's addresses are worked out on its
// own, by the integer unit, which would otherwise stand idle.
import { addIndex, type Float, type Index } from '../language/index.ts';
import { loadIndex, loadLanes, mulIndex, transpose } from '../language/wasm-memory.ts';
import { ATTRIBUTE_SIZES, CORNERS } from '../scene/mesh.ts';
import { type InstanceFields, type Shader, vertexLightCount } from '../shading/shader.ts';
import { placeVertex, type Vertex } from '../shading/vertex.ts';
import { roundUp, VECTOR_BYTES } from './struct.ts';
import { Draw, Slot } from './structs.ts';

/** Where a packet's vertices come from. */
export interface Source {
  readonly shader: Shader;
  readonly draw: Index;
  readonly slot: Index;
  readonly instance: InstanceFields;
}

/** The floats that vertex shading stores for each vertex: whole vectors. */
export function vertexLightStride(shader: Pick<Shader, 'features'>): number {
  return roundUp(vertexLightCount(shader.features), 4);
}

/** `floats` values from an array that has `stride` of them for each vertex. */
function elements(array: Index, vertices: readonly Index[], floats: number, stride = floats): Float[] {
  const addresses = vertices.map((vertex) => addIndex(array, mulIndex(vertex, stride * 4)));
  const rows = Array.from({ length: Math.ceil(floats / 4) }, (_, row) =>
    transpose(
      'float',
      addresses.map((address) => loadLanes('float', address, row * VECTOR_BYTES)),
    ),
  );
  return rows.flat().slice(0, floats);
}

/** The attributes that the material reads. */
export function readVertex({ shader, draw, instance }: Source, vertices: readonly Index[]): Vertex {
  return placeVertex(shader.frame, instance, shader.features.attributes, (name) =>
    elements(loadIndex(draw, Draw.at[name]), vertices, ATTRIBUTE_SIZES[name]),
  );
}

/** The same, with what vertex shading has left. */
function readCorner(source: Source, vertices: readonly Index[]): Vertex {
  const { shader, slot } = source;
  const vertex = readVertex(source, vertices);
  if (shader.features.shading !== 'vertex') return vertex;
  const stored = loadIndex(slot, Slot.at.vertexLight);
  return { ...vertex, light: elements(stored, vertices, vertexLightCount(shader.features), vertexLightStride(shader)) };
}

/** The corners of the primitives with these ids. */
export function readCorners(source: Source, ids: readonly Index[]): Vertex[] {
  const count = CORNERS[source.shader.features.topology];
  const beforeFirst = mulIndex(loadIndex(source.slot, Slot.at.firstId), -count * 4);
  const indices = addIndex(loadIndex(source.draw, Draw.at.indices), beforeFirst);
  const primitives = ids.map((id) => addIndex(indices, mulIndex(id, count * 4)));
  return Array.from({ length: count }, (_, corner) =>
    readCorner(
      source,
      primitives.map((primitive) => loadIndex(primitive, corner * 4)),
    ),
  );
}
