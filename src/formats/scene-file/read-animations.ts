import { colorToRgb, Keyframes, type Node, Spin } from '../../scene/index.ts';
import { Track } from '../../scene/keyframes.ts';
import { within } from './parse.ts';
import { at, once, type Reading, refuse } from './reading.ts';
import type { SceneJson, SpinJson } from './schema.ts';
import { quote, suggestion } from './schema-values.ts';

/** Call once the node has its rotation, from which the spin starts. */
export function addSpin(reading: Reading, node: Node, json: SpinJson, place: string): void {
  const options = typeof json === 'number' ? { degreesPerSecond: json } : json;
  reading.scene.animations.push(at(reading, `${place}.spin`, () => new Spin(node, { name: node.name, ...options })));
}

/** Makes animations of the tracks that have been met. A track that names no animation is one by itself. */
export function addKeyframes(reading: Reading, playback: SceneJson['animations'] = {}): void {
  const groups = new Map<string | Track, Track[]>();
  // Pictures arrive in any order, and with them the tracks of their materials.
  const inOrder = reading.tracks.toSorted((a, b) => Number(a.place > b.place) - Number(a.place < b.place));
  for (const pending of inOrder) {
    const track = buildTrack(reading, pending);
    once(groups, pending.json.animation ?? track, (): Track[] => []).push(track);
  }
  const names = [...groups.keys()].filter((key) => typeof key === 'string');
  for (const name of Object.keys(playback).filter((key) => !groups.has(key))) {
    refuse(reading, within('animations', name), `no keyframes belong to ${quote(name)}.${suggestion(name, names)}`);
  }
  for (const [name, tracks] of groups) {
    const options = typeof name === 'string' && { name, ...(Object.hasOwn(playback, name) && playback[name]) };
    reading.scene.animations.push(new Keyframes({ tracks, ...options }));
  }
}

function buildTrack(reading: Reading, { target, json, place }: Reading['tracks'][number]): Track {
  const { property, times, interpolation, slopes } = json;
  if (json.values.length !== times.length) {
    refuse(
      reading,
      `${place}.values`,
      `expected ${times.length} values, one for each time, not ${json.values.length}.`,
    );
  }
  const { colorSpace } = reading.scene.settings;
  const values = json.values.map((value) => (typeof value === 'string' ? colorToRgb(value, colorSpace) : value));
  const vectors = values.map((value) => (typeof value === 'number' ? [value] : value));
  const size = vectors[0]?.length;

  // The property's own check tries each value now, and not when its time comes.
  const current = property in target.values ? target.values[property] : Reflect.get(target, property);
  for (const [i, value] of values.entries()) {
    if (vectors[i].length !== size) {
      refuse(reading, `${place}.values[${i}]`, `expected ${size} numbers, as in the first value.`);
    }
    if (!(property in target)) refuse(reading, `${place}.property`, `there is no ${quote(property)} here to animate.`);
    at(reading, `${place}.values[${i}]`, () => Reflect.set(target, property, value));
  }
  Reflect.set(target, property, current);

  if (slopes && [slopes.arriving, slopes.leaving].some(({ length }) => length !== size * times.length)) {
    refuse(reading, `${place}.slopes`, `expected ${size * times.length} numbers on each side, packed like the values.`);
  }
  return at(reading, place, () => new Track({ target, property, times, values: vectors, interpolation, slopes }));
}
