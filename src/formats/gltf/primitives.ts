import type { Primitive, PrimitiveTarget } from '@gltf-transform/core';
import type { Material } from '../../scene/material.ts';
import { Mesh } from '../../scene/mesh.ts';
import type { MorphTarget } from '../../scene/morph.ts';
import type { Influences } from '../../scene/skin.ts';
import { checkShape, floatsOf } from './accessors.ts';
import { refuse } from './faults.ts';
import { readConnectivity } from './indices.ts';
import type { Surface } from './materials.ts';

/** A primitive at rest, with what may deform it. */
export interface Piece {
  readonly mesh: Mesh;
  readonly material: Material;
  readonly targets: readonly MorphTarget[];
  readonly influences: readonly Influences[];
}

/** Gives nothing for a primitive without positions, which the format says to skip. */
export function readPrimitive(primitive: Primitive, name: string, { material, texCoords }: Surface): Piece | undefined {
  const vertexCount = primitive.getAttribute('POSITION')?.getCount();
  if (!vertexCount) return undefined;
  const { topology, indices, chosen } = readConnectivity(primitive, vertexCount);
  const read = (owner: Primitive | PrimitiveTarget, semantic: string, ...sizes: number[]): Float32Array | undefined => {
    const accessor = owner.getAttribute(semantic);
    if (!accessor) return undefined;
    const values = floatsOf(checkShape(semantic, accessor, sizes, vertexCount));
    return chosen ? gather(values, accessor.getElementSize(), chosen) : values;
  };

  const [uvs, uvs2] = texCoords.map((n) => read(primitive, `TEXCOORD_${n}`, 2)).map((each) => each && flipV(each));
  const mesh = new Mesh({
    name,
    topology,
    indices,
    positions: read(primitive, 'POSITION', 3) as Float32Array,
    normals: read(primitive, 'NORMAL', 3),
    colors: read(primitive, 'COLOR_0', 3, 4),
    uvs,
    uvs2,
  });
  const isInfinite = mesh.positions.includes(Infinity) || mesh.positions.includes(-Infinity);
  if (isInfinite) refuse('POSITION', 'holds values that are not finite');
  const targets = primitive.listTargets().map((target) => ({
    positions: read(target, 'POSITION', 3),
    normals: read(target, 'NORMAL', 3),
  }));
  const influences: Influences[] = [];
  for (let set = 0; primitive.getAttribute(`JOINTS_${set}`); set++) {
    influences.push({
      joints: read(primitive, `JOINTS_${set}`, 4) as Float32Array,
      weights: read(primitive, `WEIGHTS_${set}`, 4) ?? refuse(`WEIGHTS_${set}`, 'is missing'),
    });
  }
  return { mesh, material, targets, influences };
}

function gather(values: Float32Array, size: number, chosen: Uint32Array): Float32Array {
  const gathered = new Float32Array(chosen.length * size);
  for (let vertex = 0; vertex < chosen.length; vertex++) {
    for (let i = 0; i < size; i++) gathered[vertex * size + i] = values[chosen[vertex] * size + i];
  }
  return gathered;
}

/** In glTF, V runs down from a picture's top. */
function flipV(uvs: Float32Array): Float32Array {
  const flipped = uvs.slice();
  for (let i = 1; i < flipped.length; i += 2) flipped[i] = 1 - flipped[i];
  return flipped;
}
