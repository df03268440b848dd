import type { RenderOptions } from '../renderer/types.ts';
import type { Scene } from '../scene/index.ts';
import type { Probe } from './types.ts';

export type * from './types.ts';

/**
 * Works out the lighting equation for the nearest triangle at the centre of a pixel, with the functions that the
 * backends run. `options` are those that the picture was drawn with. Gives `undefined` on the background.
 *
 * @example
 * const found = await probe(scene, 100, 75, { size: [200, 150] });
 * for (const { light, specular } of found?.lights ?? []) console.log(light.name, specular);
 */
export async function probe(
  scene: Scene,
  x: number,
  y: number,
  options: RenderOptions = {},
): Promise<Probe | undefined> {
  const { probePixel } = await import('./probe.ts');
  return probePixel(scene, x, y, options);
}
