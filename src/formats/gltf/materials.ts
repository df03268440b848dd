import type { Vector3 } from '../../scene/checks.ts';
import { MAP_SLOTS, type MapSlot, Material, type MaterialOptions } from '../../scene/material.ts';
import { UV_SETS } from '../../scene/mesh.ts';
import { times } from '../../scene/vector.ts';
import type { LoadContext } from '../context.ts';
import type { Asset } from './asset.ts';
import { checkMaterialExtensions } from './extensions.ts';
import { within } from './faults.ts';
import { applyGlass, glassOf } from './glass.ts';
import { PARAMETERS, type Parameter, type ParameterValues, UNLIT_PARAMETERS } from './material-parameters.ts';
import { anyObject, Cursor, float, type JsonObject, memberAt } from './rules.ts';
import { nameOf } from './schema.ts';
import { applySpecularGlossiness, specularGlossinessOf } from './specular-glossiness.ts';
import { type MaterialDraft, makeTexture, type TextureLoader, texCoordOf } from './textures.ts';

/** The sets of texture coordinates that a mesh keeps, unless its material reads others. */
const USUAL_TEX_COORDS = [0, 1];

/** A material, and what it needs of a mesh. */
export interface MaterialBinding {
  readonly material: Material;
  /** The n of the `TEXCOORD_n` that goes into each of the mesh's UV sets. */
  readonly texCoords: readonly number[];
  /** Those of them that a map reads. */
  readonly neededTexCoords: readonly number[];
}

const LIT = Object.entries<Parameter<unknown>>(PARAMETERS).map(([name, [path, rule, initial]]) => ({
  name,
  read: memberAt(path, rule),
  initial,
}));
const UNLIT = LIT.filter(({ name }) => UNLIT_PARAMETERS.includes(name));

const unlitOf = memberAt('extensions.KHR_materials_unlit', anyObject);
const emissiveStrengthOf = memberAt('extensions.KHR_materials_emissive_strength.emissiveStrength', float);

/** Without an index, it gives glTF's default material. */
export async function readMaterial(
  { json, lengths, context }: Asset,
  index: number | undefined,
  loadTexture: TextureLoader,
): Promise<MaterialBinding> {
  const source = (index !== undefined && json.materials?.[index]) || {};
  const cursor = new Cursor(lengths, 'materials', index ?? 0);
  const place = (): string => `materials[${index}]`;
  const draft = unlitOf(source, cursor)
    ? await loadMaps({ model: 'unlit', ...readParameters(source, cursor, UNLIT) }, loadTexture)
    : await draftLitMaterial(source, cursor, loadTexture, context);
  return within(place, () => finish(draft, nameOf(source), place, context));
}

function readParameters(source: JsonObject, cursor: Cursor, parameters: typeof LIT): ParameterValues {
  const values: Record<string, unknown> = {};
  for (const { name, read, initial } of parameters) {
    const value = read(source, cursor) ?? initial;
    if (value !== undefined) values[name] = value;
  }
  return values;
}

/** Decodes the pictures side by side. A map whose picture cannot be had is left out. */
async function loadMaps(values: ParameterValues, loadTexture: TextureLoader): Promise<MaterialDraft> {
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
  const values: ParameterValues = { model: 'ggx', ...readParameters(source, cursor, LIT) };
  const specularGlossiness = specularGlossinessOf(source, cursor);
  const glass = glassOf(source, cursor);
  const emissiveStrength = emissiveStrengthOf(source, cursor) ?? 1;
  // Beside specular and glossiness, the metallic maps are a fallback for other readers.
  if (specularGlossiness) Object.assign(values, { map: undefined, metallicRoughnessMap: undefined });

  const draft = await loadMaps(values, loadTexture);
  if (specularGlossiness) await applySpecularGlossiness(draft, specularGlossiness, loadTexture, context);
  if (glass) await applyGlass(draft, glass, loadTexture, context);
  // Without the map that says where, the whole surface would glow.
  const lostEmissiveMap = values.emissiveMap && !draft.maps.emissiveMap;
  const emissive = (values.emissive ?? [0, 0, 0]) as Vector3;
  draft.options.emissive = times(emissive, lostEmissiveMap ? 0 : emissiveStrength);
  return draft;
}

function finish(draft: MaterialDraft, name: string, place: () => string, context: LoadContext): MaterialBinding {
  const material = new Material({ name, ...draft.options });
  if (material.alphaMode === 'opaque') material.opacity = 1;
  const maps = Object.entries(draft.maps).filter(([, map]) => map);
  const wanted = [...new Set(maps.map(([, map]) => texCoordOf(map.info)))];
  const neededTexCoords = wanted.slice(0, UV_SETS.length).sort((a, b) => a - b);
  const texCoords = wanted.every((n) => USUAL_TEX_COORDS.includes(n)) ? USUAL_TEX_COORDS : neededTexCoords;
  for (const [slot, map] of maps) {
    checkMaterialExtensions(map.info, context);
    const uvSet = texCoords.indexOf(texCoordOf(map.info));
    if (uvSet >= 0) material[slot as MapSlot] = makeTexture(map, uvSet);
    else context.warn(`${place()} reads over ${UV_SETS.length} UV sets, so its ${slot} is left out`);
  }
  return { material, texCoords, neededTexCoords };
}
