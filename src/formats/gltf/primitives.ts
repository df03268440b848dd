import type { LoadBudget } from '../../scene/budget.ts';
import { Mesh, type MeshArrays, UV_SETS } from '../../scene/mesh.ts';
import type { MorphTarget } from '../../scene/morph.ts';
import type { Influences } from '../../scene/skin.ts';
import { gather } from '../geometry/gather.ts';
import { type Accessor, FLOAT_BYTES } from './accessors.ts';
import type { Asset } from './asset.ts';
import { warnLeftOut } from './extensions.ts';
import { refuse } from './faults.ts';
import { readConnectivity, TRIANGLES } from './indices.ts';
import type { MaterialBinding } from './materials.ts';
import type { Piece } from './piece.ts';
import type { AttributesJson, DracoMeshJson, PrimitiveJson } from './schema.ts';
import { readsTangents } from './tangents.ts';

/** What takes the place of a compressed primitive's accessors. It is always separate triangles. */
export interface UnpackedPrimitive {
  readonly attributes: ReadonlyMap<string, Accessor>;
  readonly indices: Accessor;
}

export type DracoUnpacker = (packed: DracoMeshJson, attributes: AttributesJson) => UnpackedPrimitive;

/** Gives the values of a semantic for the primitive's vertices, if it has them. `sizes` are the shapes allowed. */
type AttributeReader = (semantic: string, ...sizes: number[]) => Float32Array | undefined;

/** Of the `count` vertices in a primitive's accessors, the `chosen` ones, or else all. */
interface VertexSelection {
  readonly count: number;
  readonly chosen: Uint32Array | undefined;
  readonly budget: LoadBudget;
}

/** Morph targets may move these too, and a `Morph` does not. */
const UNMORPHED = ['TEXCOORD_0', 'TEXCOORD_1', 'COLOR_0'];

/**
 * `bindings` are the primitive's own material, and then those of its variants.
 * Gives nothing for a primitive without positions, which the format says to skip.
 */
export function readPrimitive(
  asset: Asset,
  primitive: PrimitiveJson,
  name: string,
  bindings: readonly MaterialBinding[],
  unpackDraco?: DracoUnpacker,
): Piece | undefined {
  const { accessors, context } = asset;
  const packed = primitive.extensions?.KHR_draco_mesh_compression;
  const unpacked = packed && unpackDraco?.(packed, primitive.attributes);
  const stored = (index: number | undefined): Accessor | undefined =>
    index === undefined ? undefined : accessors.at(index);
  const own = (semantic: string): Accessor | undefined =>
    unpacked?.attributes.get(semantic) ?? stored(primitive.attributes[semantic]);

  const vertices = own('POSITION');
  if (!vertices?.count) return undefined;
  const { topology, indices, chosen } = unpacked
    ? readConnectivity(TRIANGLES, unpacked.indices, vertices, context.budget)
    : readConnectivity(primitive.mode ?? TRIANGLES, stored(primitive.indices), vertices, context.budget);

  const selection = { count: vertices.count, chosen, budget: context.budget };
  const read = attributeReader(own, selection);
  const mesh = new Mesh({ name, topology, indices, ...readVertexArrays(read, bindings) });
  const targets = (primitive.targets ?? []).map((target) => {
    const readOffsets = attributeReader((semantic) => stored(target[semantic]), selection);
    return readTarget(readOffsets, mesh);
  });
  warnOfWhatIsLeftOut(asset, primitive, bindings);
  return { mesh, material: bindings[0].material, targets, influences: readInfluences(read) };
}

function attributeReader(
  find: (semantic: string) => Accessor | undefined,
  { count, chosen, budget }: VertexSelection,
): AttributeReader {
  return (semantic, ...sizes) => {
    const accessor = find(semantic)?.checkShape(semantic, sizes, count);
    if (!accessor) return undefined;
    // An accessor may serve any number of primitives, and each is scanned and uploaded on its own.
    budget.spend((chosen?.length ?? count) * accessor.size * FLOAT_BYTES, semantic);
    return chosen ? gather(accessor.floats, accessor.size, chosen) : accessor.floats;
  };
}

function readVertexArrays(read: AttributeReader, bindings: readonly MaterialBinding[]): MeshArrays {
  const [{ texCoords }] = bindings;
  const positions = read('POSITION', 3) as Float32Array;
  if (hasInfinity(positions)) refuse('POSITION', 'holds values that are not finite');
  const arrays: MeshArrays = { positions, normals: read('NORMAL', 3), colors: read('COLOR_0', 3, 4) };
  // glTF says to ignore tangents where there are no normals.
  if (arrays.normals && bindings.some(({ material }) => readsTangents(material))) arrays.tangents = read('TANGENT', 4);
  for (let set = 0; set < texCoords.length; set++) arrays[UV_SETS[set]] = flipV(read(`TEXCOORD_${texCoords[set]}`, 2));
  return arrays;
}

function readTarget(read: AttributeReader, { tangents }: Mesh): MorphTarget {
  return { positions: read('POSITION', 3), normals: read('NORMAL', 3), tangents: tangents && read('TANGENT', 3) };
}

function readInfluences(read: AttributeReader): Influences[] {
  const influences: Influences[] = [];
  for (let set = 0; ; set++) {
    const joints = read(`JOINTS_${set}`, 4);
    if (!joints) return influences;
    influences.push({ joints, weights: read(`WEIGHTS_${set}`, 4) ?? refuse(`WEIGHTS_${set}`, 'is missing') });
  }
}

function warnOfWhatIsLeftOut({ context }: Asset, primitive: PrimitiveJson, bindings: readonly MaterialBinding[]): void {
  for (const { index, neededTexCoords } of bindings) {
    for (const n of neededTexCoords) {
      if (primitive.attributes[`TEXCOORD_${n}`] !== undefined) continue;
      context.warn(`a mesh has no TEXCOORD_${n}, so the maps of materials[${index}] that read it are left out`);
    }
  }
  for (const target of primitive.targets ?? []) {
    for (const semantic of UNMORPHED) if (semantic in target) warnLeftOut(`morphing of ${semantic}`, context);
  }
}

function hasInfinity(values: Float32Array): boolean {
  for (let i = 0; i < values.length; i++) if (Math.abs(values[i]) === Infinity) return true;
  return false;
}

/** In glTF, V runs down from a picture's top. */
function flipV(uvs: Float32Array | undefined): Float32Array | undefined {
  if (!uvs) return undefined;
  const flipped = uvs.slice();
  for (let i = 1; i < flipped.length; i += 2) flipped[i] = 1 - flipped[i];
  return flipped;
}
