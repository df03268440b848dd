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

const METHODS = { draco: KHRDracoMeshCompression, meshopt: EXTMeshoptCompression };

export async function compressed(methods: keyof typeof METHODS | (keyof typeof METHODS)[], file = tetrahedron()) {
  await MeshoptEncoder.ready;
  const extensions = [methods].flat().map((method) => METHODS[method]);
  const io = new NodeIO()
    .registerExtensions(extensions)
    .registerDependencies({ 'draco3d.encoder': await draco.createEncoderModule(), 'meshopt.encoder': MeshoptEncoder });
  const document = await io.readBinary(new Uint8Array(file.glb()));
  for (const extension of extensions) document.createExtension(extension).setRequired(true);
  return Buffer.from(await io.writeBinary(document));
}
