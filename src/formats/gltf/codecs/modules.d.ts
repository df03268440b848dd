// What scripts/codecs.mjs makes of the decoders' own files.
declare module '*.wasm' {
  const bytes: Uint8Array;
  export default bytes;
}

declare module 'draco3dgltf/draco_decoder_gltf_nodejs.js' {
  export default function start(options: { wasmBinary: Uint8Array; printErr(): void }): Promise<object>;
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
