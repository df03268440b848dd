export type { Bounds } from './bounds.ts';
export type { Budget } from './budget.ts';
export { bulkBounds } from './bulk.ts';
export { Camera, type CameraOptions, type Pose, PROJECTIONS, type Projection } from './camera.ts';
export type { Quaternion, Vector2, Vector3 } from './checks.ts';
export { type Color, type ColorSpace, colorToRgb, linearToSrgb, srgbToLinear } from './color.ts';
export { CatchlightError, type ErrorCode } from './errors.ts';
export { cameraFraming, type FramingOptions } from './framing.ts';
export type * from './keyframes.ts';
export { INTERPOLATIONS, Keyframes } from './keyframes.ts';
export { LIGHT_TYPES, Light, type LightOptions, type LightType } from './light.ts';
export { LIMITS } from './limits.ts';
export {
  ALPHA_MODES,
  type AlphaMode,
  type CustomModel,
  MAP_SLOTS,
  type MapSlot,
  Material,
  type MaterialOptions,
  MODELS,
  type ModelName,
  SHADINGS,
  type Shading,
} from './material.ts';
export type { Matrix4 } from './matrix.ts';
export { type Measurements, measure } from './measure.ts';
export { Mesh, type MeshArrays, type MeshOptions, type Topology } from './mesh.ts';
export { Morph, type MorphOptions, type MorphTarget } from './morph.ts';
export { MATERIAL_NAMES, type MaterialName, namedMaterial } from './named-materials.ts';
export { Node, type NodeOptions } from './node.ts';
export { type Animation, type Deformer, RIGS, type Rig, Scene, type SceneOptions } from './scene.ts';
export type * from './settings.ts';
export { PIPELINES, TERMS, TONE_MAPPINGS, VIEWS } from './settings.ts';
export * from './shapes/index.ts';
export { type Influences, Skin, type SkinOptions } from './skin.ts';
export { Sky, type SkyOptions, type SkyPicture } from './sky.ts';
export { Spin, type SpinOptions } from './spin.ts';
export { type HdrPicture, type Picture, Texture, type TextureOptions, WRAPS, type Wrap } from './texture.ts';
export { selectedVariant, selectVariant, variantsOf } from './variants.ts';
