import type { Color } from '../scene/color.ts';
import {
  DEFAULT_MATERIAL,
  type Material,
  type MaterialOptions,
  type ModelName,
  type Shading,
} from '../scene/material.ts';
import { meshNodes } from '../scene/measure.ts';
import { type MaterialName, namedMaterial } from '../scene/named-materials.ts';
import type { Scene } from '../scene/scene.ts';

export interface SurfaceLook {
  /** Takes the place of every material. */
  material?: MaterialName;
  /** Takes the place of every base colour, colour map and vertex colour. */
  color?: Color;
  specular?: Color;
  shininess?: number;
  opacity?: number;
  model?: ModelName;
  shading?: Shading;
}

/** Those that take no notice of `specular` and `shininess`. */
const WITHOUT_HIGHLIGHT: readonly Material['model'][] = ['ggx', 'lambert', 'unlit'];
/** A named material that mirrors more than this is a metal. */
const METAL_REFLECTIVITY = 0.5;

export function applyMaterials(scene: Scene, look: SurfaceLook): void {
  const { material, color, specular, shininess, opacity, model, shading } = look;
  const given = Object.entries({ diffuse: color, specular, shininess, opacity, model, shading });
  const changes: MaterialOptions = Object.fromEntries(given.filter(([, value]) => value !== undefined));
  if (material === undefined && Object.keys(changes).length === 0) return;
  if ((color ?? material) !== undefined) {
    Object.assign(changes, { ambient: undefined, map: undefined, mapMix: undefined, vertexColors: false });
  }
  if (opacity !== undefined) changes.alphaMode = 'auto';
  const wantsHighlight = (specular ?? shininess) !== undefined;
  const restyle = (own: Material): Material =>
    own.clone(wantsHighlight && WITHOUT_HIGHLIGHT.includes(own.model) ? { model: 'blinn-phong', ...changes } : changes);

  const named = material && namedMaterial(material);
  const override = named && !scene.sky && !wantsHighlight && !model ? inStudio(named) : named;
  // Made first, so that a wrong value is an error in an empty scene too.
  const plain = override ?? DEFAULT_MATERIAL;
  const replacements = new Map([[plain, restyle(plain)]]);
  for (const node of meshNodes(scene)) {
    const own = override ?? node.material ?? plain;
    if (!replacements.has(own)) replacements.set(own, restyle(own));
    node.material = replacements.get(own);
  }
}

/** A classic metal with no sky to mirror is nearly black. The `ggx` model brings a studio of its own. */
function inStudio(material: Material): Material {
  if (material.reflectivity < METAL_REFLECTIVITY) return material;
  // The lobe that is as wide as Blinn-Phong's (Walter et al. 2007).
  const roughness = (2 / (material.shininess + 2)) ** 0.25;
  return material.set({ model: 'ggx', diffuse: material.specular, metallic: 1, roughness, reflectivity: 0 });
}
