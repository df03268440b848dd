import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { build } from 'esbuild';

/** Writes the JSON Schema of scene files, made from the definition that the reader checks them with. */
export async function writeSceneSchema(path) {
  const entryPoints = ['src/formats/scene-file/json-schema.ts'];
  const { outputFiles } = await build({ entryPoints, bundle: true, format: 'esm', write: false, logLevel: 'warning' });
  const { sceneJsonSchema } = await import(`data:text/javascript,${encodeURIComponent(outputFiles[0].text)}`);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, JSON.stringify(sceneJsonSchema()));
}
