import { box, Camera, Light, Material, Mesh, Node, plane, Scene, sphere } from '../../../src/node/index.ts';
import { grey } from './vectors.ts';

/** Nothing is converted, so a byte is 255 times the equation's answer. */
const PLAIN = { size: [64, 48], colorSpace: 'none', toneMapping: 'none', antialias: false, shadows: false };

export function stage(children, { camera, settings, ...options } = {}) {
  return new Scene({
    camera: camera instanceof Camera ? camera : new Camera({ position: [0.3, 1.6, 4], target: [0, 0, 0], ...camera }),
    settings: { ...PLAIN, ...settings },
    ...{ children, background: [0.2, 0.4, 0.6], ambient: grey(0.1), rig: 'none', ...options },
  });
}

/** Looks along -Z at the square from -1 to 1. */
export const HEAD_ON = { projection: 'orthographic', height: 2, position: [0, 0, 5], target: [0, 0, 0] };

export const shown = (mesh, material = {}, options = {}) =>
  new Node({ mesh, material: material instanceof Material ? material : new Material(material), ...options });

export const unlit = (diffuse, others = {}) => ({ model: 'unlit', diffuse, ...others });

/** The square from -1 to 1, facing +Z. */
export const square = (arrays = {}) =>
  new Mesh({
    positions: [-1, -1, 0, 1, -1, 0, 1, 1, 0, -1, 1, 0],
    normals: [0, 0, 1, 0, 0, 1, 0, 0, 1, 0, 0, 1],
    uvs: [0, 0, 1, 0, 1, 1, 0, 1],
    indices: [0, 1, 2, 0, 2, 3],
    ...arrays,
  });

export const ball = (radius = 0.8) => sphere({ radius, segments: 16 });

export const sun = (options = {}) =>
  new Light({ name: 'sun', type: 'directional', direction: [-1, -2, -1.5], intensity: 0.7, ...options });

export const lamp = (options = {}) => new Light({ name: 'lamp', position: [-1, 2, 2.5], intensity: 4, ...options });

export const GLOSSY = { diffuse: [0.7, 0.3, 0.2], specular: grey(0.5), shininess: 20 };

/**
 * A floor, a ball and a turned box, each with its own material. The box has no inside, because a software adapter's
 * depth at each sample is rough enough to let that show along the outline.
 */
export const stillLife = (material = {}) => [
  shown(plane({ size: 5 }), { diffuse: [0.5, 0.6, 0.5], ...material }, { name: 'floor', position: [0, -0.8, 0] }),
  shown(ball(), { ...GLOSSY, ...material }, { name: 'ball', position: [-0.8, 0, 0] }),
  shown(
    box(),
    {
      diffuse: [0.2, 0.3, 0.8],
      specular: [0.1, 0.3, 0.2],
      shininess: 6,
      emissive: [0.1, 0, 0.05],
      doubleSided: false,
      ...material,
    },
    { name: 'box', position: [1, -0.1, 0.2], rotation: [15, 35, 5] },
  ),
];
