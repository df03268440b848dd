import { oneOf } from './checks.ts';
import { Material, type MaterialOptions } from './material.ts';

// A metal's highlight has the metal's colour, and it has little diffuse light. The highlights of all else are white.
const NAMED = {
  gold: { diffuse: '#9c6c1a', specular: '#ffd77a', shininess: 70, reflectivity: 0.6 },
  silver: { diffuse: '#6f7277', specular: '#f6f5f2', shininess: 90, reflectivity: 0.65 },
  copper: { diffuse: '#8f4322', specular: '#f9b592', shininess: 50, reflectivity: 0.5 },
  chrome: { diffuse: '#33363a', specular: '#f2f4f7', shininess: 400, reflectivity: 0.85 },
  plastic: { diffuse: '#cf2f27', specular: '#c4c4c4', shininess: 90 },
  rubber: { diffuse: '#2c2d30', specular: '#4a4a4a', shininess: 8 },
  porcelain: { diffuse: '#e6e3dc', specular: '#dadada', shininess: 260, reflectivity: 0.08 },
  jade: { diffuse: '#3c9468', specular: '#b4c4ba', shininess: 110, reflectivity: 0.1 },
  clay: { diffuse: '#bd7a56', specular: '#303030', shininess: 6 },
  glass: { diffuse: '#9fc4c8', specular: [3, 3, 3], shininess: 500, reflectivity: 0.25, opacity: 0.22 },
} as const satisfies Record<string, MaterialOptions>;

export type MaterialName = keyof typeof NAMED;
export const MATERIAL_NAMES = /* @__PURE__ */ Object.keys(NAMED) as readonly MaterialName[];

/** A new material that looks like its name: `namedMaterial('plastic', { diffuse: '#2060d0' })`. */
export function namedMaterial(name: MaterialName, changes: MaterialOptions = {}): Material {
  return new Material({ name, ...NAMED[oneOf(MATERIAL_NAMES)(name, 'the name of a material')], ...changes });
}
