import { fileURLToPath } from 'node:url';
import { Camera, Light, loadScene, MAP_SLOTS } from '../../src/node/index.ts';

export const FIXTURES = fileURLToPath(new URL('../fixtures/scene-file/', import.meta.url));

/** Loads a scene file, given as text or as an object, as if it lay among the fixtures. */
export function load(json, options = {}) {
  const bytes = json instanceof Uint8Array ? json : Buffer.from(typeof json === 'string' ? json : JSON.stringify(json));
  return loadScene(bytes, { name: 'scene.json', root: FIXTURES, strict: true, ...options });
}

/** Every property that has an accessor on the object's own class. */
function propertiesOf(item) {
  const descriptors = Object.entries(Object.getOwnPropertyDescriptors(Object.getPrototypeOf(item)));
  return Object.fromEntries(descriptors.filter(([, { set }]) => set).map(([name]) => [name, item[name]]));
}

function materialDigest(material) {
  const maps = MAP_SLOTS.map((slot) => [slot, material[slot] && propertiesOf(material[slot])]);
  return { ...propertiesOf(material), ...Object.fromEntries(maps) };
}

function meshDigest({ topology, origin, positions, normals, tangents, uvs, uvs2, uvs3, uvs4, colors, indices }) {
  return { topology, origin, positions, normals, tangents, uvs, uvs2, uvs3, uvs4, colors, indices };
}

function nodeDigest(node) {
  return {
    name: node.name,
    world: [...node.worldMatrix],
    visible: node.visible,
    castShadow: node.castShadow,
    mesh: node.mesh && meshDigest(node.mesh),
    material: node.mesh && node.material && materialDigest(node.material),
    own: node instanceof Light || node instanceof Camera ? propertiesOf(node) : undefined,
  };
}

function rounded(_key, value) {
  if (ArrayBuffer.isView(value)) return Array.from(value);
  return typeof value === 'number' ? Math.round(value * 1e6 + 0.123) / 1e6 + 0 : value;
}

/** All that decides a scene's picture, now and at other times. It is read from the scene model, not by the writer. */
export function digest(scene) {
  const now = scene.time;
  const moments = [now, 0.7, 1.9, now].map((time) => {
    scene.time = time;
    scene.deform();
    const { background, ambient, rig, camera, sky, settings } = scene;
    const nodes = scene.descendants().filter((node) => node.mesh || node instanceof Light || node instanceof Camera);
    const look = { time, background, ambient, rig, sky: sky && propertiesOf(sky), settings: propertiesOf(settings) };
    return JSON.stringify({ ...look, camera: camera && nodeDigest(camera), nodes: nodes.map(nodeDigest) }, rounded);
  });
  return moments.map((moment) => JSON.parse(moment));
}
