import { Material, Mesh, type Node, SineWave, type SkyPicture, Texture } from '../../scene/index.ts';
import { ATTRIBUTES } from '../../scene/mesh.ts';
import { shapeParametersOf } from '../../scene/shapes/parameters.ts';
import { pictureVersion } from '../../scene/texture.ts';
import type { Tracked } from '../../scene/tracked.ts';
import { toBase64 } from './embedded.ts';
import { differences, type PropertyValues, stateOf } from './snapshot.ts';
import { pictureSources } from './sources.ts';
import { keyframesJson, spinJson } from './write-animations.ts';
import { cannotSave, type Json, shortNumbers, type Writing } from './writing.ts';

/** The properties of `item` that are not as in `before`, and its keyframes. */
export function propertiesJson(
  writing: Writing,
  item: Tracked,
  before: PropertyValues,
  now: PropertyValues = stateOf(item),
): Json {
  const json: Json = {};
  for (const [key, value] of Object.entries(differences(before, now))) json[key] = valueJson(writing, key, value);
  const keyframes = keyframesJson(writing, item);
  return keyframes ? { ...json, keyframes } : json;
}

/** What is not as in `before`, and the node's spin. */
export function ownJson(writing: Writing, node: Node, before: PropertyValues): Json {
  const spin = writing.motion.spins.get(node);
  const { scale, ...json } = propertiesJson(writing, node, before, stateOf(node, spin));
  const uniform = Array.isArray(scale) && scale.every((factor) => factor === scale[0]);
  const spinsAsBefore = spin && writing.known?.states.get(spin)?.rate === spin.degreesPerSecond;
  return { ...json, scale: uniform ? scale[0] : scale, spin: spin && !spinsAsBefore ? spinJson(spin) : undefined };
}

function valueJson(writing: Writing, key: string, value: unknown): unknown {
  if (typeof value === 'function') {
    cannotSave("a material's reflection model is a function, which a scene file cannot hold");
  }
  if (value instanceof Material) return indexIn(writing.known?.materials, value) ?? materialKey(writing, value);
  if (value instanceof Texture) return indexIn(writing.known?.textures, value) ?? textureJson(writing, value);
  if (value instanceof Mesh) {
    return (isAsLoaded(writing, value) && indexIn(writing.known?.meshes, value)) || meshJson(writing, value);
  }
  if (value && key === 'picture') return pictureJson(writing, value as SkyPicture);
  if (value && key === 'faces') return (value as SkyPicture[]).map((face) => pictureJson(writing, face));
  return value;
}

function indexIn<T>(items: readonly T[] | undefined, item: T): string | undefined {
  const index = items?.indexOf(item) ?? -1;
  return index < 0 ? undefined : `#${index}`;
}

/** Whether a mesh is still what the snapshot knew, but for what it does by itself over time. */
export function isAsLoaded({ known }: Writing, mesh: Mesh): boolean {
  const before = known?.states.get(mesh);
  if (!before) return false;
  if (before.parameters) return JSON.stringify(before.parameters) === JSON.stringify(shapeParametersOf(mesh));
  return before.version === mesh.version || !!known?.deforms;
}

/** What goes in a table is read before any model is, so it cannot refer to a model's parts. */
function atTopLevel(writing: Writing): Writing {
  return writing.known?.nodes[0] === writing.scene ? writing : { ...writing, known: undefined };
}

export function materialKey(writing: Writing, material: Material, wish = material.name || 'material'): string {
  return writing.tables.materials.add(material, wish, (name) =>
    propertiesJson(atTopLevel(writing), material, { name }),
  );
}

export function textureKey(writing: Writing, texture: Texture, wish = texture.name || 'texture'): string {
  return writing.tables.textures.add(texture, wish, (name) => propertiesJson(writing, texture, { name }));
}

export function meshKey(writing: Writing, mesh: Mesh, wish = mesh.name || 'mesh'): string {
  return writing.tables.meshes.add(mesh, wish, (name) => ({
    name: mesh.name === name ? undefined : mesh.name,
    ...geometryJson(writing, mesh),
  }));
}

/** A texture that is nothing but a file is written as its path. */
function textureJson(writing: Writing, texture: Texture): string {
  const { name, picture, ...options } = differences({}, stateOf(texture));
  const file = sourceOf(texture.picture);
  const plain = file && !name && Object.keys(options).length === 0 && !writing.motion.tracks.has(texture);
  return plain ? writing.pathOf(file) : textureKey(writing, texture);
}

function sourceOf(picture: SkyPicture): ReturnType<typeof pictureSources.get> {
  return pictureVersion(picture as Texture['picture']) === 0 ? pictureSources.get(picture) : undefined;
}

function pictureJson(writing: Writing, picture: SkyPicture): Json | string {
  const file = sourceOf(picture);
  if (file) return writing.pathOf(file);
  const { width, height, data } = picture;
  return data instanceof Float32Array
    ? { width, height, linear: true, data: shortNumbers(data) }
    : { width, height, data: toBase64(data) };
}

/** A shape that one node shows is written in that node. */
function meshJson(writing: Writing, mesh: Mesh): Json | string {
  const parameters = shapeParametersOf(mesh);
  const inPlace = parameters && mesh.name === parameters.shape && !writing.shared.has(mesh);
  return inPlace ? geometryJson(writing, mesh) : meshKey(writing, mesh);
}

export function geometryJson(writing: Writing, mesh: Mesh): Json {
  // In a scene file a wave always moves, so one that stands still is written as its vertices.
  const standsStill =
    mesh instanceof SineWave && !writing.motion.playing.has(mesh.animation) && !writing.known?.states.has(mesh);
  const parameters = standsStill ? undefined : shapeParametersOf(mesh);
  if (parameters) return parameters;
  const { topology, origin, indices } = mesh;
  const arrays = ATTRIBUTES.map((name) => [name, mesh[name] && shortNumbers(mesh[name])]);
  return { topology, origin, ...Object.fromEntries(arrays), indices: Array.from(indices) };
}
