// What scripts/codecs.mjs makes of the decoders' own files.
declare module '*.wasm' {
  const bytes: Uint8Array<ArrayBuffer>;
  export default bytes;
}

declare module 'draco3dgltf/draco_decoder_gltf_nodejs.js' {
  export interface Mesh {
    num_points(): number;
    num_faces(): number;
  }
  export interface Attribute {
    /** 0 where there is no such attribute. */
    readonly ptr: number;
    num_components(): number;
  }
  export interface Decoder {
    DecodeArrayToMesh(address: number, bytes: number, mesh: Mesh): { ok(): boolean };
    GetAttributeByUniqueId(mesh: Mesh, id: number): Attribute;
    GetTrianglesUInt32Array(mesh: Mesh, bytes: number, address: number): boolean;
    GetAttributeDataArrayForAllPoints(
      mesh: Mesh,
      attribute: Attribute,
      dataType: number,
      bytes: number,
      address: number,
    ): boolean;
  }
  export interface Draco {
    readonly [dataType: `DT_${string}`]: number;
    readonly HEAPU8: Uint8Array<ArrayBuffer>;
    Decoder: new () => Decoder;
    Mesh: new () => Mesh;
    destroy(object: Decoder | Mesh): void;
    _malloc(bytes: number): number;
    _free(address: number): void;
  }
  export default function start(options: { wasmBinary: Uint8Array; printErr(): void }): Promise<Draco>;
}

declare module 'three/addons/libs/basis/basis_transcoder.js' {
  export interface Ktx2File {
    isValid(): boolean;
    getWidth(): number;
    getHeight(): number;
    startTranscoding(): number;
    transcodeImage(
      out: Uint8Array,
      level: number,
      layer: number,
      face: number,
      format: number,
      alphaForOpaqueFormats: number,
      firstChannel: number,
      secondChannel: number,
    ): number;
    close(): void;
    delete(): void;
  }
  export interface Basis {
    initializeBasis(): void;
    KTX2File: new (bytes: Uint8Array) => Ktx2File;
  }
  export default function start(options: { wasmBinary: Uint8Array }): Promise<Basis>;
}

declare module 'three/src/constants.js' {
  export const FloatType: number;
}

declare module 'three/addons/loaders/EXRLoader.js' {
  export class EXRLoader {
    setDataType(type: number): this;
    parse(file: ArrayBuffer): { data: Float32Array };
  }
}

declare module 'three/addons/libs/fflate.module.js' {
  export function unzlibSync(deflated: Uint8Array, options: { out: Uint8Array }): Uint8Array;
}
