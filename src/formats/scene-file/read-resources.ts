// Builds meshes, textures and materials, and sets the properties of anything.
import {
  MAP_SLOTS,
  MATERIAL_NAMES,
  Material,
  type MaterialName,
  Mesh,
  namedMaterial,
  type Picture,
  Sky,
  type SkyPicture,
  Texture,
} from '../../scene/index.ts';
import {
  arrow,
  axes,
  box,
  capsule,
  cone,
  cylinder,
  grid,
  type LatheOptions,
  lathe,
  plane,
  SineWave,
  sineWave,
  sphere,
  torus,
} from '../../scene/shapes/index.ts';
import { assign, type Tracked } from '../../scene/tracked.ts';
import { orWarn } from '../pictures/cache.ts';
import { readPicture, readTexturePicture } from '../pictures/read.ts';
import { spendOnShape } from './cost.ts';
import { fromBase64 } from './embedded.ts';
import { within } from './parse.ts';
import { at, INDEX_REFERENCE, load, located, once, pick, type Reading, refuse } from './reading.ts';
import type { ChangeJson, SceneJson } from './schema.ts';
import type { MaterialJson, MeshJson, PictureJson, TextureJson, TrackJson } from './schema-resources.ts';
import { quote, suggestion } from './schema-values.ts';

const SHAPE_MAKERS = {
  arrow,
  axes,
  box,
  capsule,
  cone,
  cylinder,
  grid,
  lathe,
  plane,
  sphere,
  torus,
  'sine-wave': sineWave,
};

/** Fills the library with all that the file names, in the file's order. */
export async function readLibrary(
  reading: Reading,
  json: Pick<SceneJson, 'textures' | 'materials' | 'meshes'>,
): Promise<void> {
  const { library } = reading;
  const fill = async <Json, T extends { name: string }>(
    table: 'textures' | 'materials' | 'meshes',
    read: (reading: Reading, json: Json, place: string) => T | Promise<T | undefined>,
  ): Promise<void> => {
    const entries = Object.entries(json[table] ?? {});
    const items = await Promise.all(entries.map(([key, entry]) => read(reading, entry, within(table, key))));
    for (const [i, [key, entry]] of entries.entries()) {
      const item = items[i];
      if (item) item.name = entry.name ?? key;
      if (item) (library[table] as Map<string, unknown>).set(key, item);
      // A texture that is missing has had its warning, and its name is not to be tried as a path.
      else reading.built.set(key, undefined);
    }
  };
  await fill('meshes', readMesh);
  await fill('textures', readTexture);
  await fill('materials', readMaterial);
}

/** Sets what `json` gives, opening the pictures that it names. `null` puts a property back to its default. */
export async function setProperties(reading: Reading, target: Tracked, json: ChangeJson, place: string): Promise<void> {
  const { keyframes, ...given } = json;
  for (const [i, track] of ((keyframes ?? []) as TrackJson[]).entries()) {
    reading.tracks.push({ target, json: track, place: `${place}.keyframes[${i}]` });
  }
  const entries = Object.entries(given).filter(([, value]) => value !== undefined);
  const values = entries.map(([key, value]) =>
    value === null ? undefined : readValue(reading, target, key, value, place),
  );
  const settled = values.some((value) => value instanceof Promise) ? await Promise.all(values) : values;
  for (const [i, [key]] of entries.entries()) {
    at(reading, within(place, key), () => assign(target, { [key]: key === 'name' ? (settled[i] ?? '') : settled[i] }));
  }
}

function readValue(reading: Reading, target: Tracked, key: string, value: unknown, parent: string): unknown {
  const place = `${parent}.${key}`;
  if (key === 'mesh') return readMesh(reading, value as MeshJson, place);
  if (key === 'material') return readMaterial(reading, value as MaterialJson, place);
  if (key === 'picture') {
    return readPixels(reading, value as PictureJson, target instanceof Sky ? 'sky' : 'texture', place);
  }
  if (key === 'faces') {
    return Promise.all((value as PictureJson[]).map((face, i) => readPixels(reading, face, 'sky', within(place, i))));
  }
  return (MAP_SLOTS as readonly string[]).includes(key) ? readTexture(reading, value as TextureJson, place) : value;
}

/** Whether a node's `mesh` is the path of a model file. */
export function namesModel(reading: Reading, mesh: unknown): mesh is string {
  return (
    typeof mesh === 'string' && !reading.library.meshes.has(mesh) && !(reading.known && INDEX_REFERENCE.test(mesh))
  );
}

function readMesh(reading: Reading, json: MeshJson | string, place: string): Mesh {
  if (typeof json === 'string') {
    return reading.library.meshes.get(json) ?? pick(reading, reading.known?.meshes ?? [], json, place);
  }
  return once(reading.built, json, () => {
    if ('shape' in json) at(reading, place, () => spendOnShape(reading.budget, json));
    const mesh = at(reading, place, () => buildMesh(json));
    if (mesh instanceof SineWave) reading.scene.animations.push(mesh.animation);
    return mesh;
  });
}

function buildMesh(json: MeshJson): Mesh {
  if (!('shape' in json)) return new Mesh(json);
  const { shape, name = shape, ...options } = json;
  const mesh = SHAPE_MAKERS[shape](options as LatheOptions);
  mesh.name = name;
  return mesh;
}

export async function readMaterial(reading: Reading, json: MaterialJson | string, place: string): Promise<Material> {
  if (typeof json === 'string') return findMaterial(reading, json, place);
  return once(reading.built, json, async () => {
    const { base, ...properties } = json;
    const material = base ? namedMaterial(base) : new Material();
    await setProperties(reading, material, properties, place);
    return material;
  });
}

function findMaterial(reading: Reading, name: string, place: string): Material {
  const { materials } = reading.library;
  if (reading.known && INDEX_REFERENCE.test(name)) return pick(reading, reading.known.materials, name, place);
  if (materials.has(name) || MATERIAL_NAMES.includes(name as MaterialName)) {
    return once(materials, name, () => namedMaterial(name as MaterialName));
  }
  return refuse(
    reading,
    place,
    `there is no material ${quote(name)}.${suggestion(name, [...materials.keys(), ...MATERIAL_NAMES])}`,
  );
}

/** Nothing, and a warning, where its picture is not to be had. */
async function readTexture(reading: Reading, json: TextureJson, place: string): Promise<Texture | undefined> {
  if (typeof json === 'string' && reading.known && INDEX_REFERENCE.test(json)) {
    return pick(reading, reading.known.textures, json, place);
  }
  if (typeof json === 'string' && reading.library.textures.has(json)) return reading.library.textures.get(json);
  return once(reading.built, json, async () => {
    const { picture, wrap, ...properties } = typeof json === 'string' ? { picture: json, wrap: undefined } : json;
    const loading = readPixels(reading, picture, 'texture', place);
    const context = typeof picture === 'string' && reading.source?.context;
    const pixels = await (context ? orWarn(loading, context) : loading);
    if (!pixels) return undefined;
    const texture = new Texture(pixels as Picture, { wrapU: wrap, wrapV: wrap });
    await setProperties(reading, texture, properties, place);
    return texture;
  });
}

async function readPixels(
  reading: Reading,
  json: PictureJson,
  use: 'sky' | 'texture',
  place: string,
): Promise<SkyPicture> {
  if (typeof json === 'string') {
    const loading =
      use === 'sky'
        ? load(reading, json, reading.skyPictures, readPicture)
        : load(reading, json, reading.pictures, readTexturePicture);
    return loading.catch((error) => Promise.reject(located(reading, place, error)));
  }
  const { width, height, linear } = json;
  if (linear && use !== 'sky') refuse(reading, place, 'only a sky can be a picture in linear light.');
  const numbers =
    typeof json.data === 'string' ? at(reading, place, () => fromBase64(json.data as string, 'data')) : json.data;
  if (numbers.length !== width * height * 4) {
    refuse(
      reading,
      place,
      `${width} by ${height} pixels need ${width * height * 4} numbers in data, not ${numbers.length}.`,
    );
  }
  return linear
    ? { width, height, data: Float32Array.from(numbers) }
    : { width, height, data: new Uint8ClampedArray(numbers) };
}
