// Loaded only for a file that uses one of these.
import type { PlatformIO } from '@gltf-transform/core';
import * as library from '@gltf-transform/extensions';

/** Teaches `io` the extensions, and fetches the decoders that those in `used` need. */
export async function registerExtensions(io: PlatformIO, used: readonly string[]): Promise<void> {
  io.registerExtensions([
    library.EXTMeshGPUInstancing,
    library.EXTMeshoptCompression,
    library.KHRDracoMeshCompression,
    library.KHRLightsPunctual,
    library.KHRMaterialsEmissiveStrength,
    library.KHRMaterialsPBRSpecularGlossiness,
    library.KHRMaterialsTransmission,
    library.KHRMaterialsUnlit,
    library.KHRMaterialsVolume,
    library.KHRNodeVisibility,
    library.KHRTextureTransform,
  ]);
  if (used.includes(library.KHRDracoMeshCompression.EXTENSION_NAME)) {
    const { loadDraco } = await import('#codecs/draco');
    io.registerDependencies({ 'draco3d.decoder': await loadDraco() });
  }
  if (used.includes(library.EXTMeshoptCompression.EXTENSION_NAME)) {
    const { loadMeshopt } = await import('#codecs/meshopt');
    io.registerDependencies({ 'meshopt.decoder': await loadMeshopt() });
  }
}
