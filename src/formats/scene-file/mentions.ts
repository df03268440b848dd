import { MAP_SLOTS } from '../../scene/index.ts';
import type { SceneJson } from './schema.ts';
import { isObject } from './schema-values.ts';

const PATH_KEYS = new Set<string>(['mesh', 'picture', 'faces', ...MAP_SLOTS]);

/** Each string that may be a file's path, whether or not anything that is drawn uses it. */
export function pathsIn(json: SceneJson): Set<string> {
  const paths = new Set<string>();
  const visit = (value: unknown, holdsPaths: boolean): void => {
    if (typeof value === 'string' && holdsPaths) paths.add(value);
    else if (Array.isArray(value) && typeof value[0] !== 'number') for (const item of value) visit(item, holdsPaths);
    else if (isObject(value)) for (const [key, item] of Object.entries(value)) visit(item, PATH_KEYS.has(key));
  };
  visit(json, false);
  visit(Object.values(json.textures ?? {}), true);
  return paths;
}
