import { type MapSlot, type Material, type Scene, sceneLibrary } from '../../../browser/index.ts';
import type { BoundValue } from '../controls/control.ts';

/** Binds whether materials use a texture that the scene's file names. */
export function bindMap(
  scene: Scene,
  materials: readonly Material[],
  slot: MapSlot,
  name: string,
): BoundValue<boolean> {
  const texture = sceneLibrary(scene).textures.get(name);
  return {
    value: materials.some((material) => material[slot]),
    set(on: boolean): void {
      for (const material of materials) material[slot] = on ? texture : undefined;
    },
  };
}
