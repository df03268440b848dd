// How traced kernels read meshes from the machine's memory, a vertex in each lane. Each lane's addresses are worked out
// on its own, by the integer unit, which would otherwise stand idle.
import { CORNERS } from '../scene/mesh.ts';
import type { Corner } from '../shading/interpolation.ts';
import { type InstanceFields, type Shader, vertexLightCount } from '../shading/shader.ts';
import { placeNormal, placePosition } from '../shading/vertex.ts';
import { addIndex, type Float, type Index, type Vec2, type Vec3, type Vec4 } from '../trace/index.ts';
import { loadIndex, loadLanes, mulIndex, transpose } from '../trace/wasm-memory.ts';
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

export function readVertex({ shader, draw, slot, instance }: Source, vertices: readonly Index[]): Corner {
  const { features } = shader;
  const attribute = <T>(field: number, floats: number): T => elements(loadIndex(draw, field), vertices, floats) as T;
  return {
    position: placePosition(shader.frame, instance, attribute<Vec3>(Draw.at.positions, 3)),
    normal: features.normals ? placeNormal(instance, attribute<Vec3>(Draw.at.normals, 3)) : [0, 0, 0],
    uvs: [Draw.at.uvs, Draw.at.uvs2].map((field, set) => (features.uvs[set] ? attribute<Vec2>(field, 2) : [0, 0])),
    color: features.colors ? attribute<Vec4>(Draw.at.colors, 4) : [1, 1, 1, 1],
    lit: elements(
      loadIndex(slot, Slot.at.vertexLight),
      vertices,
      vertexLightCount(features),
      vertexLightStride(shader),
    ),
  };
}

/** The corners of the primitives with these ids. */
export function readCorners(source: Source, ids: readonly Index[]): Corner[] {
  const count = CORNERS[source.shader.features.topology];
  const beforeFirst = mulIndex(loadIndex(source.slot, Slot.at.firstId), -count * 4);
  const indices = addIndex(loadIndex(source.draw, Draw.at.indices), beforeFirst);
  const primitives = ids.map((id) => addIndex(indices, mulIndex(id, count * 4)));
  return Array.from({ length: count }, (_, corner) =>
    readVertex(
      source,
      primitives.map((primitive) => loadIndex(primitive, corner * 4)),
    ),
  );
}
