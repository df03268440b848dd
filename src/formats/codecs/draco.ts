/*! Holds the Draco decoder: copyright The Draco Authors, Apache License 2.0. */
import wasmBinary from 'draco3dgltf/draco_decoder_gltf.wasm';
import start, { type Decoder, type Draco, type Mesh } from 'draco3dgltf/draco_decoder_gltf_nodejs.js';
import { COMPONENTS, type NumberArray, type NumberArrayType } from '../gltf/elements.ts';

/** Draco's name for each of glTF's component types. */
const DATA_TYPES: Record<number, `DT_${string}`> = {
  5120: 'DT_INT8',
  5121: 'DT_UINT8',
  5122: 'DT_INT16',
  5123: 'DT_UINT16',
  5125: 'DT_UINT32',
  5126: 'DT_FLOAT32',
};

/** A mesh in the decoder's own memory, from which its parts are copied. */
export interface DecodedMesh {
  readonly vertexCount: number;
  /** Three for each triangle. */
  indices(): NumberArray;
  /** Nothing unless the attribute exists and has `size` numbers for each vertex. */
  attribute(id: number, componentType: number, size: number): NumberArray | undefined;
}

/** Gives what `read` makes of the mesh, which lasts only for that call. Gives nothing for damaged data. */
export type DracoDecoder = <T>(bytes: Uint8Array, read: (mesh: DecodedMesh) => T) => T | undefined;

/** Each file gets a decoder of its own, so that damaged data cannot spoil the next, and a large one's memory goes. */
export async function loadDraco(): Promise<DracoDecoder> {
  const draco = await start({ wasmBinary, printErr: () => {} });
  return (bytes, read) => {
    const [decoder, mesh] = [new draco.Decoder(), new draco.Mesh()];
    const address = draco._malloc(bytes.length);
    draco.HEAPU8.set(bytes, address);
    const isDecoded = decoder.DecodeArrayToMesh(address, bytes.length, mesh).ok();
    draco._free(address);
    const result = isDecoded ? read(partsOf(draco, decoder, mesh)) : undefined;
    draco.destroy(mesh);
    draco.destroy(decoder);
    return result;
  };
}

function partsOf(draco: Draco, decoder: Decoder, mesh: Mesh): DecodedMesh {
  const copyOut = (ArrayType: NumberArrayType, length: number, fill: (bytes: number, at: number) => void) => {
    const bytes = length * ArrayType.BYTES_PER_ELEMENT;
    const address = draco._malloc(bytes);
    fill(bytes, address);
    const copy = new ArrayType(draco.HEAPU8.buffer, address, length).slice();
    draco._free(address);
    return copy;
  };
  const vertexCount = mesh.num_points();
  return {
    vertexCount,
    indices: () =>
      copyOut(Uint32Array, 3 * mesh.num_faces(), (bytes, at) => decoder.GetTrianglesUInt32Array(mesh, bytes, at)),
    attribute(id, componentType, size) {
      const attribute = decoder.GetAttributeByUniqueId(mesh, id);
      if (attribute.ptr === 0 || attribute.num_components() !== size) return undefined;
      return copyOut(COMPONENTS[componentType].ArrayType, vertexCount * size, (bytes, at) =>
        decoder.GetAttributeDataArrayForAllPoints(mesh, attribute, draco[DATA_TYPES[componentType]], bytes, at),
      );
    },
  };
}
