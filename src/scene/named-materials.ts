import { oneOf } from './checks.ts';
import { Material, type MaterialOptions } from './material.ts';

// A metal's highlight has the metal's colour, and it has little diffuse light. The highlights of all else are white.
const NAMED = {
  gold: { diffuse: '#573a0c', specular: '#ffd77a', shininess: 90, reflectivity: 0.85 },
  silver: { diffuse: '#55585e', specular: '#f6f5f2', shininess: 40, reflectivity: 0.75 },
  copper: { diffuse: '#59240f', specular: '#f9b08a', shininess: 60, reflectivity: 0.75 },
  chrome: { diffuse: '#1c1e21', specular: '#e4eaf2', shininess: 900, reflectivity: 0.95 },
  plastic: { diffuse: '#cf2f27', specular: '#c4c4c4', shininess: 90 },
  rubber: { diffuse: '#2c2d30', specular: '#4a4a4a', shininess: 8 },
  porcelain: { diffuse: '#e6e3dc', specular: '#dadada', shininess: 260, reflectivity: 0.08 },
  jade: { diffuse: '#3c9468', specular: '#b4c4ba', shininess: 110, reflectivity: 0.1 },
  clay: { diffuse: '#bd7a56', specular: '#303030', shininess: 6 },
  // These have layers that the classic models lack.
  glass: { model: 'ggx', diffuse: '#fafefd', roughness: 0, transmission: 1, thickness: 0.5 },
  velvet: {
    model: 'ggx',
    diffuse: '#38040f',
    roughness: 1,
    specularStrength: 0.1,
    sheenColor: '#e2506c',
    sheenRoughness: 0.45,
  },
  'car-paint': { model: 'ggx', diffuse: '#1747b8', metallic: 0.7, roughness: 0.4, clearcoat: 1 },
  'brushed-steel': {
    model: 'ggx',
    diffuse: '#cfd2d6',
    metallic: 1,
    roughness: 0.25,
    anisotropy: 0.7,
    anisotropyRotation: 90,
  },
} as const satisfies Record<string, MaterialOptions>;

export type MaterialName = keyof typeof NAMED;
export const MATERIAL_NAMES = /* @__PURE__ */ Object.keys(NAMED) as readonly MaterialName[];

/** A new material that looks like its name: `namedMaterial('plastic', { diffuse: '#2060d0' })`. */
export function namedMaterial(name: MaterialName, changes: MaterialOptions = {}): Material {
  return new Material({ name, ...NAMED[oneOf(MATERIAL_NAMES)(name, 'the name of a material')], ...changes });
}
