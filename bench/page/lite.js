// Babylon Lite takes part with the scenes of many meshes: one sun, and a camera that stays put.
import {
  addToScene,
  cloneTransformNode,
  createDirectionalLight,
  createEngine,
  createFreeCamera,
  createMeshFromData,
  createSceneContext,
  createStandardMaterial,
  flushThinInstances,
  registerScene,
  renderFrame,
  setThinInstances,
} from '@babylonjs/lite';
import { AMBIENT, LENS, SHININESS, SPECULAR } from '../scenes/scenes.js';
import { offer } from './harness.js';
import { once, packInstance, packInstances } from './peers.js';

const FRAME_MS = 1000 / 60;

/** Its front faces wind the other way. */
const clockwise = ({ indices }) => indices.toReversed();

function createObjects(template, { color, places }, packed) {
  const material = Object.assign(createStandardMaterial(), {
    diffuseColor: color,
    ambientColor: color.map((part) => part * AMBIENT),
    specularColor: [SPECULAR, SPECULAR, SPECULAR],
    specularPower: SHININESS,
  });
  const createNode = () => Object.assign(cloneTransformNode(template), { material });
  if (packed) {
    const [mesh, matrices] = [createNode(), packInstances(places)];
    setThinInstances(mesh, matrices, places.length);
    return { matrices, nodes: [mesh] };
  }
  const nodes = places.map(createNode);
  for (const [index, node] of nodes.entries()) node.position.set(...places[index]);
  return { nodes };
}

offer(async (canvas, { eye: [x, y, z], lights: [sun], groups }, { packed }) => {
  const engine = await createEngine(canvas);
  const scene = createSceneContext(engine);
  scene.clearColor = { r: 0, g: 0, b: 0, a: 1 };
  scene.camera = createFreeCamera({ x, y, z }, { x: 0, y: 0, z: 0 });
  Object.assign(scene.camera, { fov: (LENS.fov * Math.PI) / 180, nearPlane: LENS.near, farPlane: LENS.far });
  addToScene(scene, createDirectionalLight(sun.direction));

  const templateOf = once((mesh) => createMeshFromData(engine, 'mesh', mesh.positions, mesh.normals, clockwise(mesh)));
  const objects = groups.map((group) => createObjects(templateOf(group.mesh), group, packed));
  for (const node of objects.flatMap(({ nodes }) => nodes)) addToScene(scene, node);
  await registerScene(scene);

  function placeInstance(group, index, x, y, z, radians) {
    packInstance(objects[group].matrices, index, x, y, z, radians);
    if (index === 0) flushThinInstances(objects[group].nodes[0]);
  }

  function placeNode(group, index, x, y, z, radians) {
    objects[group].nodes[index].position.set(x, y, z);
    objects[group].nodes[index].rotation.set(0, radians, 0);
  }

  return { place: packed ? placeInstance : placeNode, draw: () => renderFrame(engine, FRAME_MS) };
});
