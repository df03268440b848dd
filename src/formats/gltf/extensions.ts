// Which of glTF's extensions are read, and which are missed when they are not.
import type { LoadContext } from '../context.ts';
import { refuse } from './faults.ts';
import { EXTENSIONS_IN_PARAMETERS } from './material-parameters.ts';
import { Cursor, isObject, type JsonObject, listOf, object, text } from './rules.ts';

const SUPPORTED = [
  ...EXTENSIONS_IN_PARAMETERS,
  'EXT_mesh_gpu_instancing',
  'EXT_meshopt_compression',
  'EXT_texture_avif',
  'EXT_texture_webp',
  'KHR_animation_pointer',
  'KHR_draco_mesh_compression',
  'KHR_lights_punctual',
  'KHR_materials_emissive_strength',
  'KHR_materials_pbrSpecularGlossiness',
  'KHR_materials_unlit',
  'KHR_materials_variants',
  'KHR_mesh_quantization',
  'KHR_meshopt_compression',
  'KHR_node_visibility',
  'KHR_texture_basisu',
  'KHR_texture_transform',
];

/** Outside materials most extensions hold metadata, physics or sound. These are the ones that would show. */
const VISIBLE_OUTSIDE_MATERIALS = [
  'CESIUM_primitive_outline',
  'EXT_lights_area',
  'EXT_lights_ies',
  'EXT_lights_image_based',
  'EXT_mesh_primitive_edge_visibility',
  'KHR_gaussian_splatting',
  'MPEG_texture_video',
];

/** In a material any extension is taken to show, but for these: metadata, and other forms of what it has already. */
const INVISIBLE_IN_MATERIALS = [
  'KHR_xmp',
  'KHR_xmp_json_ld',
  'MSFT_lod',
  'MSFT_packing_normalRoughnessMetallic',
  'MSFT_packing_occlusionRoughnessMetallic',
];

const declarations = object({ extensionsUsed: listOf(text), extensionsRequired: listOf(text) });

/** Refuses a file that requires an extension that is not supported, and warns of those that would have shown. */
export function checkExtensions(json: JsonObject, context: LoadContext): void {
  const { extensionsUsed = [], extensionsRequired = [] } = declarations(json, new Cursor({}));
  const missing = extensionsRequired.filter((name) => !SUPPORTED.includes(name));
  if (missing.length > 0) refuse('extensionsRequired', `names ${missing.join(', ')}: not supported`, 'unsupported');
  for (const name of extensionsUsed) if (VISIBLE_OUTSIDE_MATERIALS.includes(name)) warnLeftOut(name, context);
}

/** Warns of the extensions of a material, or of its reference to a texture, that would have shown. */
export function checkMaterialExtensions({ extensions }: { extensions?: unknown }, context: LoadContext): void {
  if (!isObject(extensions)) return;
  for (const name of Object.keys(extensions)) {
    if (!SUPPORTED.includes(name) && !INVISIBLE_IN_MATERIALS.includes(name)) warnLeftOut(name, context);
  }
}

/** `what` is a part of the file that affects its look. */
export function warnLeftOut(what: string, context: LoadContext): void {
  context.warn(`${what} is not supported, so the model is drawn without it`);
}
