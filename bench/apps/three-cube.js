import {
  BoxGeometry,
  Color,
  DirectionalLight,
  LinearSRGBColorSpace,
  Mesh,
  MeshPhongMaterial,
  PerspectiveCamera,
  Scene,
} from 'three';

export function drawCube(renderer) {
  renderer.outputColorSpace = LinearSRGBColorSpace;
  renderer.setClearColor(0, 1);
  const camera = new PerspectiveCamera(45, 16 / 9);
  camera.position.set(2, 1.5, 3);
  camera.lookAt(0, 0, 0);
  const light = new DirectionalLight(0xffffff, Math.PI);
  light.position.set(1, 3, 2);
  const cube = new Mesh(new BoxGeometry(), new MeshPhongMaterial({ color: new Color(1, 0.5, 0.2) }));
  renderer.render(new Scene().add(light, cube), camera);
  globalThis.drawn();
}
