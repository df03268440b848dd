import { AMBIENT, FADE, LENS, SHININESS, SPECULAR } from './scenes.js';

const grey = (level) => [level, level, level];

function lightOptions({ direction, position, color, range }) {
  if (direction) return { type: 'directional', direction, color };
  return { type: 'point', position, color, range, attenuation: [1, range ? FADE / range : 0, 0] };
}

/** Builds a scene with `library`, which is Catchlight for Node or for the browser. */
export function buildScene(library, { eye, lights, groups, shadows = false }, settings = {}) {
  const { Camera, Light, Material, Mesh, Node, Scene } = library;
  const scene = new Scene({
    camera: new Camera({ position: eye, target: [0, 0, 0], ...LENS }),
    background: grey(0),
    ambient: grey(AMBIENT),
    settings: { colorSpace: 'none', toneMapping: 'none', shadows, ...settings },
    children: lights.map((light) => new Light(lightOptions(light))),
  });
  const meshes = new Map([...new Set(groups.map(({ mesh }) => mesh))].map((arrays) => [arrays, new Mesh(arrays)]));
  const nodes = groups.map(({ mesh, color, opacity = 1, places, isGround }) => {
    const finish = { specular: grey(SPECULAR), shininess: SHININESS, doubleSided: false };
    const material = new Material({ diffuse: color, opacity, ...finish });
    const shared = { mesh: meshes.get(mesh), material, castShadow: !isGround };
    return places.map((position) => scene.add(new Node({ ...shared, position })));
  });
  return {
    scene,
    nodes,
    setEye: (x, y, z) => scene.camera.setPosition(x, y, z),
    place(group, index, x, y, z, radians) {
      nodes[group][index].setPosition(x, y, z);
      nodes[group][index].setRotation(0, radians * (180 / Math.PI), 0);
    },
  };
}
