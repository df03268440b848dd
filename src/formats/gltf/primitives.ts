import type { GLTF } from '@gltf-transform/core';
import type { Material } from '../../scene/material.ts';
import { Mesh } from '../../scene/mesh.ts';
import type { MorphTarget } from '../../scene/morph.ts';
import type { Influences } from '../../scene/skin.ts';
import type { Accessors } from './accessors.ts';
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

/** The accessor for each semantic. */
type Attributes = GLTF.IMeshPrimitive['attributes'];

/** Gives nothing for a primitive without positions, which the format says to skip. */
export function readPrimitive(
  primitive: GLTF.IMeshPrimitive,
  accessors: Accessors,
  name: string,
  { material, texCoords }: Surface,
): Piece | undefined {
  const { attributes } = primitive;
  const vertexCount = attributes.POSITION === undefined ? 0 : accessors.at(attributes.POSITION).count;
  if (!vertexCount) return undefined;
  const { topology, indices, chosen } = readConnectivity(primitive, accessors, vertexCount);
  const read = (owner: Attributes, semantic: string, ...sizes: number[]): Float32Array | undefined => {
    if (owner[semantic] === undefined) return undefined;
    const { floats, size } = accessors.at(owner[semantic]).checkShape(semantic, sizes, vertexCount);
    return chosen ? gather(floats, size, chosen) : floats;
  };

  const [uvs, uvs2] = texCoords.map((n) => read(attributes, `TEXCOORD_${n}`, 2));
  const mesh = new Mesh({
    name,
    topology,
    indices,
    positions: read(attributes, 'POSITION', 3) as Float32Array,
    normals: read(attributes, 'NORMAL', 3),
    colors: read(attributes, 'COLOR_0', 3, 4),
    uvs: uvs && flipV(uvs),
    uvs2: uvs2 && flipV(uvs2),
  });
  const isInfinite = mesh.positions.includes(Infinity) || mesh.positions.includes(-Infinity);
  if (isInfinite) refuse('POSITION', 'holds values that are not finite');
  const targets = (primitive.targets ?? []).map((target) => ({
    positions: read(target, 'POSITION', 3),
    normals: read(target, 'NORMAL', 3),
  }));
  const influences: Influences[] = [];
  for (let set = 0; attributes[`JOINTS_${set}`] !== undefined; set++) {
    influences.push({
      joints: read(attributes, `JOINTS_${set}`, 4) as Float32Array,
      weights: read(attributes, `WEIGHTS_${set}`, 4) ?? refuse(`WEIGHTS_${set}`, 'is missing'),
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
