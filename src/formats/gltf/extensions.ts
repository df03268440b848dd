// Loaded only for a file that uses one of these.
import type { Extension } from '@gltf-transform/core';
import * as library from '@gltf-transform/extensions';

export const EXTENSIONS: (typeof Extension)[] = [
  library.KHRLightsPunctual,
  library.KHRMaterialsEmissiveStrength,
  library.KHRMaterialsPBRSpecularGlossiness,
  library.KHRMaterialsTransmission,
  library.KHRMaterialsUnlit,
  library.KHRMaterialsVolume,
  library.KHRTextureTransform,
];
