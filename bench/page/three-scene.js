import { AMBIENT, LENS, SHININESS, SPECULAR } from '../scenes/scenes.js';
import { once, packInstance, packInstances, SHADOW_MAP_SIZE, SHADOW_REACH } from './peers.js';

/** gain (d / range)^-decay is the power law that is closest to the scenes' fade. */
const FADE_FIT = { gain: 0.444, decay: 0.43 };
/** three.js scales its highlight by this, and Catchlight does not. */
const HIGHLIGHT_GAIN = (SHININESS / 2 + 1) / 4;

function createLight(three, { direction, position, color, range }, shadows) {
  const tint = new three.Color(...color);
  if (position) {
    const gain = range ? FADE_FIT.gain * range ** FADE_FIT.decay : 1;
    const lamp = new three.PointLight(tint, Math.PI * gain, range ?? 0, range ? FADE_FIT.decay : 0);
    lamp.position.set(...position);
    return lamp;
  }
  const sun = new three.DirectionalLight(tint, Math.PI);
  sun.position.set(...direction).setLength(-2 * SHADOW_REACH);
  sun.castShadow = shadows;
  sun.shadow.mapSize.setScalar(SHADOW_MAP_SIZE);
  const sides = { left: -SHADOW_REACH, right: SHADOW_REACH, bottom: -SHADOW_REACH, top: SHADOW_REACH };
  Object.assign(sun.shadow.camera, sides, { far: 4 * SHADOW_REACH });
  return sun;
}

function createGeometry(three, { positions, normals, indices }) {
  return new three.BufferGeometry()
    .setAttribute('position', new three.BufferAttribute(positions, 3))
    .setAttribute('normal', new three.BufferAttribute(normals, 3))
    .setIndex(new three.BufferAttribute(indices, 1));
}

function createObjects(three, geometry, { color, opacity = 1, places }, packed) {
  const material = new three.MeshPhongMaterial({
    color: new three.Color(...color),
    specular: new three.Color().setScalar(SPECULAR / HIGHLIGHT_GAIN),
    shininess: SHININESS,
    opacity,
    transparent: opacity < 1,
  });
  if (packed && places.length > 1) {
    const instances = new three.InstancedMesh(geometry, material, places.length);
    instances.instanceMatrix.array.set(packInstances(places));
    return [instances];
  }
  return places.map((place) => {
    const mesh = new three.Mesh(geometry, material);
    mesh.position.set(...place);
    return mesh;
  });
}

/** The adapter for either of three.js's renderers. The meshes go into `parent`. */
export function adaptThree(three, renderer, parent, { eye, lights, groups, moves, shadows = false }, { packed }) {
  // With no conversion, the WebGPU renderer also saves a pass over the screen.
  renderer.outputColorSpace = three.LinearSRGBColorSpace;
  renderer.setClearColor(0, 1);
  renderer.shadowMap.enabled = shadows;
  renderer.sortObjects = groups.some(({ opacity }) => opacity < 1);
  const camera = new three.PerspectiveCamera(LENS.fov, renderer.domElement.width / renderer.domElement.height);
  Object.assign(camera, LENS).updateProjectionMatrix();
  const setEye = (x, y, z) => {
    camera.position.set(x, y, z);
    camera.lookAt(0, 0, 0);
  };
  setEye(...eye);

  const scene = new three.Scene().add(parent, new three.AmbientLight(0xffffff, Math.PI * AMBIENT));
  for (const light of lights) scene.add(createLight(three, light, shadows));
  const geometryOf = once((mesh) => createGeometry(three, mesh));
  const objects = groups.map((group) => createObjects(three, geometryOf(group.mesh), group, packed));
  for (const [index, { isGround }] of groups.entries()) {
    const flags = { frustumCulled: false, static: moves !== 'objects', castShadow: !isGround, receiveShadow: shadows };
    for (const object of objects[index]) parent.add(Object.assign(object, flags));
  }
  scene.updateMatrixWorld();
  scene.matrixWorldAutoUpdate = moves === 'objects';

  function placeInstance(group, index, x, y, z, radians) {
    const { instanceMatrix } = objects[group][0];
    packInstance(instanceMatrix.array, index, x, y, z, radians);
    if (index === 0) instanceMatrix.needsUpdate = true;
  }

  function placeMesh(group, index, x, y, z, radians) {
    objects[group][index].position.set(x, y, z);
    objects[group][index].rotation.y = radians;
  }

  return { setEye, place: packed ? placeInstance : placeMesh, draw: () => renderer.render(scene, camera) };
}
