import { Material, type Scene } from '../browser/index.ts';
import { BARE_MESH } from '../scene/bare-mesh.ts';

/** Each lit material of the scene. A mesh without a material is given the default one, to be changed. */
export function litMaterials(scene: Scene): Material[] {
  const materials = new Set<Material>();
  let plain: Material | undefined;
  for (const node of scene.descendants()) {
    if (!node.mesh) continue;
    plain ??= new Material(BARE_MESH);
    node.material ??= plain;
    materials.add(node.material);
  }
  return [...materials].filter(({ model }) => model !== 'unlit' && model !== 'shadow-catcher');
}
