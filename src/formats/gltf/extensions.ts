// Loaded only for a file that uses one of these.
import type { PlatformIO } from '@gltf-transform/core';
import {
  EXTMeshGPUInstancing,
  EXTMeshoptCompression,
  KHRDracoMeshCompression,
  KHRLightsPunctual,
  KHRMaterialsEmissiveStrength,
  KHRMaterialsPBRSpecularGlossiness,
  KHRMaterialsTransmission,
  KHRMaterialsUnlit,
  KHRNodeVisibility,
  KHRTextureTransform,
} from '@gltf-transform/extensions';

/** Teaches `io` the extensions, and fetches the decoders that those in `used` need. */
export async function registerExtensions(io: PlatformIO, used: readonly string[]): Promise<void> {
  io.registerExtensions([
    EXTMeshGPUInstancing,
    EXTMeshoptCompression,
    KHRDracoMeshCompression,
    KHRLightsPunctual,
    KHRMaterialsEmissiveStrength,
    KHRMaterialsPBRSpecularGlossiness,
    KHRMaterialsTransmission,
    KHRMaterialsUnlit,
    KHRNodeVisibility,
    KHRTextureTransform,
  ]);
  if (used.includes(KHRDracoMeshCompression.EXTENSION_NAME)) {
    const { loadDraco } = await import('#codecs/draco');
    io.registerDependencies({ 'draco3d.decoder': await loadDraco() });
  }
  if (used.includes(EXTMeshoptCompression.EXTENSION_NAME)) {
    const { loadMeshopt } = await import('#codecs/meshopt');
    io.registerDependencies({ 'meshopt.decoder': await loadMeshopt() });
  }
}
