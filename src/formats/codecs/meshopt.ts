/*! Holds the meshoptimizer decoder: copyright Arseny Kapoulkine, MIT License. */
import { MeshoptDecoder } from 'meshoptimizer/decoder';

export async function loadMeshopt(): Promise<typeof MeshoptDecoder> {
  await MeshoptDecoder.ready;
  return MeshoptDecoder;
}
