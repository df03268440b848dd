import type { Color } from '../scene/color.ts';
import {
  DEFAULT_MATERIAL,
  type Material,
  type MaterialOptions,
  type ModelName,
  type Shading,
} from '../scene/material.ts';
import { meshNodes } from '../scene/measure.ts';
import type { Mesh } from '../scene/mesh.ts';
import { type MaterialName, namedMaterial } from '../scene/named-materials.ts';
import type { Scene } from '../scene/scene.ts';
import { minus } from '../scene/vector.ts';

export interface MaterialOverrides {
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

/** A guess at how far light goes through a mesh of solid glass: half of its box's shortest side. */
function thicknessOf({ bounds: { min, max } }: Mesh): number {
  return Math.max(Math.min(...minus(max, min)) / 2, 0);
}

export function overrideMaterials(scene: Scene, overrides: MaterialOverrides): void {
  const { material, color, specular, shininess, opacity, model, shading } = overrides;
  const given = Object.entries({ diffuse: color, specular, shininess, opacity, model, shading });
  const changes: MaterialOptions = Object.fromEntries(given.filter(([, value]) => value !== undefined));
  if (material === undefined && Object.keys(changes).length === 0) return;
  if ((color ?? material) !== undefined) {
    Object.assign(changes, { ambient: undefined, map: undefined, mapMix: undefined, vertexColors: false });
  }
  if (opacity !== undefined) changes.alphaMode = 'auto';
  const wantsHighlight = (specular ?? shininess) !== undefined;
  const overridden = (own: Material): Material =>
    own.clone(wantsHighlight && WITHOUT_HIGHLIGHT.includes(own.model) ? { model: 'blinn-phong', ...changes } : changes);

  const override = material && namedMaterial(material);
  // Made first, so that a wrong value is an error in an empty scene too.
  // A model that is asked for by name is its bare equation, without the default material's mirror.
  const plain = override ?? (model ? DEFAULT_MATERIAL.clone({ reflectivity: 0 }) : DEFAULT_MATERIAL);
  const replacements = new Map([[plain, overridden(plain)]]);
  const solids = new Map<Mesh, Material>();
  const suited = (named: Material, mesh: Mesh): Material => {
    if (named.thickness > 0 && !solids.has(mesh)) solids.set(mesh, named.clone({ thickness: thicknessOf(mesh) }));
    return solids.get(mesh) ?? named;
  };
  for (const node of meshNodes(scene)) {
    const own = override ? suited(override, node.mesh) : (node.material ?? plain);
    if (!replacements.has(own)) replacements.set(own, overridden(own));
    node.material = replacements.get(own);
  }
}
