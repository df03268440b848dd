// glTF-Transform keeps a graph that can be edited, which costs more than all the rest for a file of many small parts.
// So it is shown only the lists that need interpreting, and nodes, meshes and animations are taken from the JSON.
import {
  type Document,
  type Extension,
  type GLTF,
  type JSONDocument,
  Logger,
  PlatformIO,
  Property,
} from '@gltf-transform/core';
import { refuse } from './faults.ts';

/** Parses only. Every file that a model names is opened through its `SourceFile`, which keeps it within bounds. */
class ParsingIO extends PlatformIO {
  protected readURI(uri: string): never {
    refuse(uri, 'cannot be opened from here', 'forbidden-path');
  }
  protected resolve(_base: string, path: string): string {
    return path;
  }
  protected dirname(): string {
    return '';
  }
}

// Every setter announces its change. Nothing listens here, and for a file of many materials that is a third of the time.
// The build bundles its own copy of glTF-Transform, so this touches no one else's.
Property.prototype.dispatchEvent = function (this: Property, { type }): Property {
  if (type !== 'change') this.getGraph().dispatchEvent({ type: `node:${type}`, target: this });
  return this;
};

/** Has glTF-Transform read some of a file's lists. `resources` holds the bytes for each `uri` in them. */
export function readLists(
  lists: Partial<GLTF.IGLTF>,
  resources: Record<string, Uint8Array> | readonly Uint8Array[],
  extensions: (typeof Extension)[],
  decoders: Record<string, object> = {},
): Promise<Document> {
  const extensionsUsed = extensions.map(({ EXTENSION_NAME }) => EXTENSION_NAME);
  return new ParsingIO()
    .setLogger(new Logger(Logger.Verbosity.SILENT))
    .registerExtensions(extensions)
    .registerDependencies(decoders)
    .readJSON({
      json: { ...lists, asset: { version: '2.0' }, extensionsUsed },
      resources: resources as JSONDocument['resources'],
    });
}
