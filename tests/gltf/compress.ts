import { NodeIO } from '@gltf-transform/core';
import { EXTMeshoptCompression, KHRDracoMeshCompression } from '@gltf-transform/extensions';
import draco from 'draco3dgltf';
import { MeshoptEncoder } from 'meshoptimizer/encoder';
import { GltfFile } from './build.ts';

/** A tetrahedron with its corners on the axes, at 2, 3 and 4. */
export function tetrahedron() {
  const file = new GltfFile();
  const indices = file.accessor('SCALAR', Uint16Array.of(0, 2, 1, 0, 1, 3, 0, 3, 2, 1, 2, 3));
  file.node({ mesh: file.mesh({ indices }, [0, 0, 0, 2, 0, 0, 0, 3, 0, 0, 0, 4]) });
  return file;
}

export async function compressed(method: 'draco' | 'meshopt') {
  await MeshoptEncoder.ready;
  const extension = method === 'draco' ? KHRDracoMeshCompression : EXTMeshoptCompression;
  const io = new NodeIO()
    .registerExtensions([extension])
    .registerDependencies({ 'draco3d.encoder': await draco.createEncoderModule(), 'meshopt.encoder': MeshoptEncoder });
  const document = await io.readBinary(new Uint8Array(tetrahedron().glb()));
  document.createExtension(extension).setRequired(true);
  return Buffer.from(await io.writeBinary(document));
}
