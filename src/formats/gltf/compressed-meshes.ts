// Loaded only for a file that has Draco meshes.
import type { DecodedMesh, DracoDecoder } from '#codecs/draco';
import { Accessor } from './accessors.ts';
import type { Asset } from './asset.ts';
import { damaged, readDracoCounts } from './draco-header.ts';
import { bytesPerElement, ELEMENT_SIZES } from './elements.ts';
import { refuse } from './faults.ts';
import type { DracoUnpacker, UnpackedPrimitive } from './primitives.ts';
import type { AttributesJson, DracoMeshJson } from './schema.ts';

/** The decoder's tables of corners and the indices that it gives, for each triangle or vertex. */
const DECODING_BYTES = 128;
const UINT32_INDICES = { type: 'SCALAR', componentType: 5125 } as const;

/** Primitives that name the same data share what is unpacked. */
export async function dracoUnpacker(asset: Asset): Promise<DracoUnpacker> {
  const decode = await (await import('#codecs/draco')).loadDraco();
  const unpacked = new Map<string, UnpackedPrimitive>();
  return (packed, attributes) => {
    const key = JSON.stringify([packed.bufferView, packed.attributes, attributes]);
    const geometry = unpacked.get(key) ?? unpack(asset, decode, packed, attributes);
    unpacked.set(key, geometry);
    return geometry;
  };
}

function unpack(
  asset: Asset,
  decode: DracoDecoder,
  packed: DracoMeshJson,
  attributes: AttributesJson,
): UnpackedPrimitive {
  const bytes = asset.views(packed.bufferView);
  const { triangles, vertices } = readDracoCounts(bytes);
  asset.context.budget.spend(bytes.length + Math.max(triangles, vertices) * DECODING_BYTES, 'its Draco mesh');
  return decode(bytes, (mesh) => copyGeometry(asset, mesh, packed, attributes)) ?? damaged();
}

/** The counts are Draco's own, and the accessors give only the types. */
function copyGeometry(
  asset: Asset,
  mesh: DecodedMesh,
  packed: DracoMeshJson,
  attributes: AttributesJson,
): UnpackedPrimitive {
  const { budget } = asset.context;
  const copies = new Map<string, Accessor>();
  for (const [semantic, index] of Object.entries(attributes)) {
    const id = packed.attributes[semantic];
    if (typeof id !== 'number' || index === undefined) continue;
    const format = asset.accessors.declared(index);
    budget.spend(mesh.vertexCount * bytesPerElement(format), 'its Draco mesh');
    const array =
      mesh.attribute(id, format.componentType, ELEMENT_SIZES[format.type]) ??
      refuse(semantic, `is not in its Draco data as a ${format.type}`);
    copies.set(semantic, new Accessor(format, array, budget));
  }
  return { attributes: copies, indices: new Accessor(UINT32_INDICES, mesh.indices(), budget) };
}
