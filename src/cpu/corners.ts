// How traced kernels read meshes from the machine's memory, a vertex in each lane.
import { CORNERS } from '../scene/mesh.ts';
import type { Corner } from '../shading/interpolation.ts';
import type { InstanceFields, Shader } from '../shading/shader.ts';
import { placeNormal, placePosition } from '../shading/vertex.ts';
import { vertexLightCount } from '../shading/vertex-lighting.ts';
import { addInt, type Float, type Index, type Int, mulInt, type Vec2, type Vec3, type Vec4 } from '../trace/index.ts';
import { gatherRow, loadUniform } from '../trace/wasm-memory.ts';
import { roundUp } from './struct.ts';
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

/** `floats` values from an array that has `stride` of them for each element. */
function element(array: Int, index: Int, floats: number, stride = floats): Float[] {
  const address = addInt(array, mulInt(index, stride * 4));
  const rows = Array.from({ length: Math.ceil(floats / 4) }, (_, row) => gatherRow('float', addInt(address, row * 16)));
  return rows.flat().slice(0, floats);
}

export function readVertex({ shader, draw, slot, instance }: Source, vertex: Int): Corner {
  const attribute = <T>(field: number, floats: number): T =>
    element(loadUniform('int', draw, field), vertex, floats) as T;
  const lit = loadUniform('int', slot, Slot.at.vertexLight);
  return {
    position: placePosition(shader.frame, instance, attribute<Vec3>(Draw.at.positions, 3)),
    normal: shader.features.normals ? placeNormal(instance, attribute<Vec3>(Draw.at.normals, 3)) : [0, 0, 0],
    uvs: [Draw.at.uvs, Draw.at.uvs2].map((field, set) =>
      shader.features.uvs[set] ? attribute<Vec2>(field, 2) : [0, 0],
    ),
    color: shader.features.colors ? attribute<Vec4>(Draw.at.colors, 4) : [1, 1, 1, 1],
    lit: element(lit, vertex, vertexLightCount(shader.features), vertexLightStride(shader)),
  };
}

/** The corners of the primitives with these ids. */
export function readCorners(source: Source, ids: Int): Corner[] {
  const count = CORNERS[source.shader.features.topology];
  const primitive = addInt(ids, mulInt(loadUniform('int', source.slot, Slot.at.firstId), -1));
  const indices = addInt(loadUniform('int', source.draw, Draw.at.indices), mulInt(primitive, count * 4));
  return gatherRow('int', indices)
    .slice(0, count)
    .map((vertex) => readVertex(source, vertex));
}
