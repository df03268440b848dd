// Drawing every material variant. The names are in the inputs, so they are looked up before the outputs can be named.
import { detectFormat } from '../../formats/detect.ts';
import { variantsOf } from '../../scene/variants.ts';
import { openSource } from '../files.ts';
import { loadScene } from '../load.ts';
import type { JobOptions, Task } from './options.ts';

/** None for an input that cannot be loaded, which is reported when its turn to be drawn comes. */
export function variantsIn(task: Task, options: JobOptions): Promise<string[]> {
  return lookUpVariants(task, options).catch(() => []);
}

async function lookUpVariants({ source }: Task, { load, budget }: JobOptions): Promise<string[]> {
  const file = await openSource(source, { ...load });
  const format = await detectFormat(file);
  if (format === 'gltf') return (await import('../../formats/gltf/variants.ts')).readVariantNames(file);
  if (format !== 'scene') return [];
  return variantsOf(await loadScene(source, { ...load, budget, strict: false, onWarning: () => {} }));
}
