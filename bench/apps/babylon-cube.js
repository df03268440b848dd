import { TargetCamera } from '@babylonjs/core/Cameras/targetCamera.js';
import { DirectionalLight } from '@babylonjs/core/Lights/directionalLight.js';
import { StandardMaterial } from '@babylonjs/core/Materials/standardMaterial.js';
import { Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import { CreateBox } from '@babylonjs/core/Meshes/Builders/boxBuilder.js';
import { Scene } from '@babylonjs/core/scene.js';

/** `whenReadyAsync` looks only every 100 ms. */
const nextTask = () => new Promise((resolve) => setTimeout(resolve));

export async function drawCube(engine) {
  const scene = new Scene(engine);
  scene.useRightHandedSystem = true;
  scene.clearColor.set(0, 0, 0, 1);
  const camera = new TargetCamera('camera', new Vector3(2, 1.5, 3), scene);
  camera.fov = Math.PI / 4;
  camera.setTarget(Vector3.Zero());
  new DirectionalLight('sun', new Vector3(-1, -3, -2), scene);
  const cube = CreateBox('cube', {}, scene);
  cube.material = new StandardMaterial('orange', scene);
  cube.material.diffuseColor.set(1, 0.5, 0.2);
  while (!scene.isReady()) await nextTask();
  engine.beginFrame();
  scene.render();
  engine.endFrame();
  globalThis.drawn();
}
