import { type JsonSchema, toJsonSchema } from '@valibot/to-json-schema';
import { NAMED_SCHEMAS, sceneSchema } from './schema.ts';

/** The scene file's definition, for editors and other programs. The build writes it to dist/scene.schema.json. */
export function sceneJsonSchema(): JsonSchema {
  // JSON has only finite numbers, and the checks only make up for what valibot's objects let through.
  const schema = toJsonSchema(sceneSchema, {
    typeMode: 'output',
    definitions: NAMED_SCHEMAS,
    ignoreActions: ['finite', 'check'],
  });
  return { title: 'Catchlight scene file', ...schema };
}
