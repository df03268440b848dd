import { box, Camera, createRenderer, Light, Material, Node, Scene } from 'catchlight';

async function main() {
  // The page names the backend, because 'auto' would not take a software adapter.
  const renderer = await createRenderer({ backend: location.hash.slice(1) });
  const scene = new Scene({
    camera: new Camera({ position: [2, 1.5, 3], target: [0, 0, 0] }),
    background: [0, 0, 0],
    settings: { colorSpace: 'none', toneMapping: 'none', shadows: false },
  });
  scene.add(new Light({ type: 'directional', direction: [-1, -3, -2] }));
  scene.add(new Node({ mesh: box(), material: new Material({ diffuse: [1, 0.5, 0.2] }) }));
  await renderer.draw(scene, document.querySelector('canvas'));
  globalThis.drawn();
}

main();
