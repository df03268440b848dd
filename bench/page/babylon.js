import { TargetCamera } from '@babylonjs/core/Cameras/targetCamera.js';
import { Engine } from '@babylonjs/core/Engines/engine.js';
import { WebGPUEngine } from '@babylonjs/core/Engines/webgpuEngine.js';
import { ClusteredLightContainer } from '@babylonjs/core/Lights/Clustered/index.js';
import { DirectionalLight } from '@babylonjs/core/Lights/directionalLight.js';
import { PointLight } from '@babylonjs/core/Lights/pointLight.js';
import { ShadowGenerator } from '@babylonjs/core/Lights/Shadows/shadowGenerator.js';
import { StandardMaterial } from '@babylonjs/core/Materials/standardMaterial.js';
import { Color3, Color4 } from '@babylonjs/core/Maths/math.color.js';
import { Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import { Mesh } from '@babylonjs/core/Meshes/mesh.js';
import { VertexData } from '@babylonjs/core/Meshes/mesh.vertexData.js';
import { SnapshotRenderingHelper } from '@babylonjs/core/Misc/snapshotRenderingHelper.js';
import { Scene } from '@babylonjs/core/scene.js';
import '@babylonjs/core/Engines/WebGPU/Extensions/index.js';
import '@babylonjs/core/Lights/Shadows/shadowGeneratorSceneComponent.js';
import '@babylonjs/core/Meshes/instancedMesh.js';
import '@babylonjs/core/Meshes/thinInstanceMesh.js';
import { AMBIENT, LENS, SHININESS, SPECULAR } from '../scenes/scenes.js';
import { offer } from './harness.js';
import { packInstance, packInstances, SHADOW_MAP_SIZE, SHADOW_REACH } from './peers.js';

/** Finer than the defaults, and faster with these scenes. */
const CLUSTERS = { horizontalTiles: 128, verticalTiles: 128, depthSlices: 64 };

async function createEngine(canvas, { api, packed, bundled }) {
  const options = { antialias: true, stencil: false, powerPreference: 'high-performance' };
  if (api === 'webgl') return new Engine(canvas, true, options);
  const engine = new WebGPUEngine(canvas, options);
  await engine.initAsync();
  // Off, each draw is recorded once as a render bundle. With moving instance nodes, those keep a destroyed buffer.
  engine.compatibilityMode = !packed && !bundled;
  return engine;
}

function createLight(scene, { direction, position, color, range }) {
  const light = direction
    ? new DirectionalLight('sun', new Vector3(...direction), scene)
    : new PointLight('lamp', new Vector3(...position), scene, Boolean(range));
  light.diffuse = light.specular = new Color3(...color);
  if (range) light.range = range;
  return light;
}

function createMaterial(scene, { color, opacity = 1 }) {
  return Object.assign(new StandardMaterial('material', scene), {
    diffuseColor: new Color3(...color),
    ambientColor: new Color3(...color),
    specularColor: new Color3(SPECULAR, SPECULAR, SPECULAR),
    specularPower: SHININESS,
    alpha: opacity,
    sideOrientation: StandardMaterial.CounterClockWiseSideOrientation,
  });
}

/** One mesh with thin instances, or a node for each place. Babylon.js draws such nodes as instances too. */
function createObjects(scene, group, { packed }, moving) {
  const { positions, normals, indices } = group.mesh;
  const mesh = new Mesh('mesh', scene);
  Object.assign(new VertexData(), { positions, normals, indices }).applyToMesh(mesh);
  mesh.material = createMaterial(scene, group);
  if (packed && group.places.length > 1) {
    const matrices = packInstances(group.places);
    mesh.thinInstanceSetBuffer('matrix', matrices, 16, !moving);
    return { matrices, nodes: [mesh] };
  }
  const nodes = group.places.map((_, index) => (index === 0 ? mesh : mesh.createInstance('instance')));
  for (const [index, node] of nodes.entries()) node.position.set(...group.places[index]);
  return { nodes };
}

function addShadows(sun, groups, objects) {
  sun.position = sun.direction.normalizeToNew().scale(-2 * SHADOW_REACH);
  Object.assign(sun, { shadowFrustumSize: 2 * SHADOW_REACH, shadowMinZ: 0, shadowMaxZ: 4 * SHADOW_REACH });
  const generator = new ShadowGenerator(SHADOW_MAP_SIZE, sun);
  generator.usePercentageCloserFiltering = true;
  // 3 by 3 texels.
  generator.filteringQuality = ShadowGenerator.QUALITY_MEDIUM;
  generator.bias = 0.002;
  for (const [index, { nodes }] of objects.entries()) {
    nodes[0].receiveShadows = true;
    if (!groups[index].isGround) generator.getShadowMap().renderList.push(...nodes);
  }
}

/** Turns off all the bookkeeping that the scene can do without. */
async function freeze(scene, { moves }, { packed, bundled }, draw) {
  for (const mesh of scene.meshes) {
    Object.assign(mesh, { alwaysSelectAsActiveMesh: true, isPickable: false, doNotSyncBoundingInfo: true });
    if (moves !== 'objects') mesh.freezeWorldMatrix();
  }
  await scene.whenReadyAsync(true);
  draw();
  for (const material of scene.materials) material.freeze();
  // A frozen mesh no longer follows the nodes that are its instances.
  const nodesRest = packed || moves !== 'objects';
  await new Promise((resolve, reject) => scene.freezeActiveMeshes(nodesRest, resolve, reject, nodesRest));
  if (bundled) new SnapshotRenderingHelper(scene).enableSnapshotRendering();
}

offer(async (canvas, description, setup) => {
  const { eye, groups, moves, shadows } = description;
  const { width, height } = canvas;
  const engine = await createEngine(canvas, setup);
  engine.setSize(width, height);
  const scene = Object.assign(new Scene(engine), {
    useRightHandedSystem: true,
    clearColor: new Color4(0, 0, 0, 1),
    ambientColor: new Color3(AMBIENT, AMBIENT, AMBIENT),
  });
  const camera = new TargetCamera('camera', Vector3.Zero(), scene);
  Object.assign(camera, { fov: (LENS.fov * Math.PI) / 180, minZ: LENS.near, maxZ: LENS.far });
  const setEye = (x, y, z) => {
    camera.position.set(x, y, z);
    camera.setTarget(Vector3.ZeroReadOnly);
  };
  setEye(...eye);

  const lights = description.lights.map((light) => createLight(scene, light));
  if (description.lights[0].range) Object.assign(new ClusteredLightContainer('clusters', lights, scene), CLUSTERS);
  const objects = groups.map((group) => createObjects(scene, group, setup, moves === 'objects'));
  if (shadows) addShadows(lights[0], groups, objects);

  function placeInstance(group, index, x, y, z, radians) {
    packInstance(objects[group].matrices, index, x, y, z, radians);
    if (index === groups[group].places.length - 1) objects[group].nodes[0].thinInstanceBufferUpdated('matrix');
  }

  function placeNode(group, index, x, y, z, radians) {
    objects[group].nodes[index].position.set(x, y, z);
    objects[group].nodes[index].rotation.y = radians;
  }

  function draw() {
    engine.beginFrame();
    scene.render();
    engine.endFrame();
  }

  await freeze(scene, description, setup, draw);
  return { setEye, place: setup.packed ? placeInstance : placeNode, draw };
});
