import {
  addToScene,
  createBox,
  createDirectionalLight,
  createEngine,
  createFreeCamera,
  createSceneContext,
  createStandardMaterial,
  registerScene,
  renderFrame,
} from '@babylonjs/lite';

async function main() {
  const engine = await createEngine(document.querySelector('canvas'));
  const scene = createSceneContext(engine);
  scene.clearColor = { r: 0, g: 0, b: 0, a: 1 };
  scene.camera = createFreeCamera({ x: 2, y: 1.5, z: 3 }, { x: 0, y: 0, z: 0 });
  scene.camera.fov = Math.PI / 4;
  addToScene(scene, createDirectionalLight([-1, -3, -2]));
  const cube = createBox(engine);
  cube.material = createStandardMaterial();
  cube.material.diffuseColor = [1, 0.5, 0.2];
  addToScene(scene, cube);
  await registerScene(scene);
  renderFrame(engine, 0);
  globalThis.drawn();
}

main();
