import type { Vector3 } from '../../scene/checks.ts';
import { MAP_SLOTS, type MapSlot, Material, type MaterialOptions } from '../../scene/material.ts';
import { UV_SETS } from '../../scene/mesh.ts';
import { times } from '../../scene/vector.ts';
import type { LoadContext } from '../context.ts';
import type { Asset } from './asset.ts';
import { checkMaterialExtensions } from './extensions.ts';
import { within } from './faults.ts';
import {
  EMISSIVE_STRENGTH,
  type GltfMaterialOptions,
  PARAMETERS,
  type ParameterSource,
  UNLIT_PARAMETERS,
} from './material-parameters.ts';
import { anyObject, Cursor, float, type JsonObject, memberAt } from './rules.ts';
import { nameOf } from './schema.ts';
import { applySpecularGlossiness, specularGlossinessOf } from './specular-glossiness.ts';
import {
  type LoadedTexture,
  type MaterialDraft,
  makeTexture,
  type TextureLoader,
  texCoordOf,
  textureLoader,
} from './textures.ts';

/** The sets of texture coordinates that a mesh keeps, unless its material reads others. */
const USUAL_TEX_COORDS = [0, 1];

/** A material, and what it needs of a mesh. */
export interface MaterialBinding {
  /** In the file. `undefined` stands for glTF's default material. */
  readonly index: number | undefined;
  readonly material: Material;
  /** The n of the `TEXCOORD_n` that goes into each of the mesh's UV sets. */
  readonly texCoords: readonly number[];
  /** Those of them that a map reads. */
  readonly neededTexCoords: readonly number[];
}

/** Each material in use, by its index. */
export type MaterialBindings = ReadonlyMap<number | undefined, MaterialBinding>;

const LIT = Object.entries<ParameterSource<unknown>>(PARAMETERS).map(([name, [path, rule, initial]]) => ({
  name,
  read: memberAt(path, rule),
  initial,
}));
const UNLIT = LIT.filter(({ name }) => UNLIT_PARAMETERS.includes(name));

const unlitOf = memberAt('extensions.KHR_materials_unlit', anyObject);
const emissiveStrengthOf = memberAt(EMISSIVE_STRENGTH, float);

/**
 * Reads the materials at those indices side by side. Where they `shareMeshes`, as variants do, they all put the same
 * `TEXCOORD_n` into the same UV set.
 */
export async function readMaterials(
  asset: Asset,
  indices: readonly (number | undefined)[],
  shareMeshes: boolean,
): Promise<MaterialBindings> {
  const loadTexture = textureLoader(asset);
  const drafts = await Promise.all(indices.map((index) => draftMaterial(asset, index, loadTexture)));
  const shared = shareMeshes ? texCoordsFor(drafts) : undefined;
  const bind = (index: number | undefined, draft: MaterialDraft): MaterialBinding =>
    within(
      () => `materials[${index}]`,
      () => finish(draft, index, shared ?? texCoordsFor([draft]), asset.context),
    );
  return new Map(indices.map((index, i) => [index, bind(index, drafts[i])]));
}

async function draftMaterial(
  { json, lengths, context }: Asset,
  index: number | undefined,
  loadTexture: TextureLoader,
): Promise<MaterialDraft> {
  const source = (index !== undefined && json.materials?.[index]) || {};
  const cursor = new Cursor(lengths, 'materials', index ?? 0);
  const draft = unlitOf(source, cursor)
    ? await loadMaps({ model: 'unlit', ...readParameters(source, cursor, UNLIT) }, loadTexture)
    : await draftLitMaterial(source, cursor, loadTexture, context);
  draft.options.name = nameOf(source);
  return draft;
}

function readParameters(source: JsonObject, cursor: Cursor, parameters: typeof LIT): GltfMaterialOptions {
  const values: Record<string, unknown> = {};
  for (const { name, read, initial } of parameters) {
    const value = read(source, cursor) ?? initial;
    if (value !== undefined) values[name] = value;
  }
  return values;
}

/** Decodes the pictures side by side. A map whose picture cannot be had is left out. */
async function loadMaps(values: GltfMaterialOptions, loadTexture: TextureLoader): Promise<MaterialDraft> {
  const options = { ...values };
  const slots = MAP_SLOTS.filter((slot) => values[slot]);
  for (const slot of slots) delete options[slot];
  const loaded = await Promise.all(slots.map((slot) => loadTexture(values[slot])));
  return { options: options as MaterialOptions, maps: Object.fromEntries(slots.map((slot, i) => [slot, loaded[i]])) };
}

async function draftLitMaterial(
  source: JsonObject,
  cursor: Cursor,
  loadTexture: TextureLoader,
  context: LoadContext,
): Promise<MaterialDraft> {
  checkMaterialExtensions(source, context);
  const values: GltfMaterialOptions = { model: 'ggx', ...readParameters(source, cursor, LIT) };
  const specularGlossiness = specularGlossinessOf(source, cursor);
  const emissiveStrength = emissiveStrengthOf(source, cursor) ?? 1;
  // Beside specular and glossiness, the metallic maps are a fallback for other readers.
  if (specularGlossiness) Object.assign(values, { map: undefined, metallicRoughnessMap: undefined });

  const draft = await loadMaps(values, loadTexture);
  if (specularGlossiness) await applySpecularGlossiness(draft, specularGlossiness, loadTexture, context.budget);
  // Without the map that says where, the whole surface would glow.
  const lostEmissiveMap = values.emissiveMap && !draft.maps.emissiveMap;
  const emissive = (values.emissive ?? [0, 0, 0]) as Vector3;
  draft.options.emissive = times(emissive, lostEmissiveMap ? 0 : emissiveStrength);
  return draft;
}

function mapsOf({ maps }: MaterialDraft): [MapSlot, LoadedTexture][] {
  return (Object.entries(maps) as [MapSlot, LoadedTexture][]).filter(([, map]) => map);
}

function texCoordsFor(drafts: readonly MaterialDraft[]): readonly number[] {
  const wanted = [...new Set(drafts.flatMap(mapsOf).map(([, map]) => texCoordOf(map.info)))];
  if (wanted.every((n) => USUAL_TEX_COORDS.includes(n))) return USUAL_TEX_COORDS;
  return wanted.slice(0, UV_SETS.length).sort((a, b) => a - b);
}

function finish(
  draft: MaterialDraft,
  index: number | undefined,
  texCoords: readonly number[],
  context: LoadContext,
): MaterialBinding {
  const material = new Material(draft.options);
  if (material.alphaMode === 'opaque') material.opacity = 1;
  const needed = new Set<number>();
  for (const [slot, map] of mapsOf(draft)) {
    checkMaterialExtensions(map.info, context);
    const uvSet = texCoords.indexOf(texCoordOf(map.info));
    if (uvSet < 0) {
      context.warn(`materials[${index}] reads over ${UV_SETS.length} UV sets, so its ${slot} is left out`);
      continue;
    }
    material[slot] = makeTexture(map, uvSet);
    needed.add(texCoords[uvSet]);
  }
  return { index, material, texCoords, neededTexCoords: [...needed] };
}
