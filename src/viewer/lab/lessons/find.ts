import type { Light, Material, Scene } from '../../../browser/index.ts';
import type { Lab } from '../lab.ts';

export function findLight({ lights }: Lab, name: string): Light | undefined {
  return lights.find((light) => light.name === name);
}

/** The first material at or below the node of that name. */
export function findMaterial(scene: Scene, name: string): Material | undefined {
  return scene
    .find(name)
    ?.descendants()
    .find(({ material }) => material)?.material;
}
