import { Camera, createRenderer, Light, Material, Mesh, Node, Scene } from 'catchlight';
import { buildScene } from '../scenes/build.js';
import { offer } from './harness.js';

offer(async (canvas, description, { backend }) => {
  const renderer = await createRenderer({ backend });
  const built = buildScene({ Camera, Light, Material, Mesh, Node, Scene }, description);
  return { ...built, draw: () => renderer.draw(built.scene, canvas) };
});
