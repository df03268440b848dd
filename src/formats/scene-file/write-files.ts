// Gathers the files that a saved scene embeds. A model can name any file in its folder, so only those travel with it
// that turned out to be what it called them: a picture, a material library or a buffer.
import { LoadBudget } from '../../scene/budget.ts';
import type { LoadContext, SourceFile } from '../context.ts';
import { detectFormat } from '../detect.ts';
import { isKtx2 } from '../gltf/ktx2.ts';
import type { GltfJson } from '../gltf/schema.ts';
import { memoryFile } from '../memory-files.ts';
import { unescapeName } from '../name-bytes.ts';
import { readModel } from '../read-model.ts';
import { beside, toBase64 } from './embedded.ts';

/** A file that reading the model opened. */
interface OpenedFile {
  /** Its key in the scene file's `files`. */
  readonly path: string;
  readonly reference: string;
  readonly bytes: Uint8Array;
}

const MATERIAL_DEFINITION = /^[ \t]*newmtl\b/im;

/** A file as base64, by its path. With the `context` that loaded it as a model, the files that it needs as well. */
export async function filesToEmbed(
  file: SourceFile,
  path: string,
  context: LoadContext | undefined,
): Promise<Record<string, string>> {
  const bytes = await file.bytes();
  const files = { [path]: toBase64(bytes) };
  if (!context) return files;

  const opened: OpenedFile[] = [];
  const pictures = new Set<string>();
  await readModel(recording(file, bytes, path, opened), notingPictures(context, pictures));
  const isPartOfModel = await partTest(file, bytes);
  for (const other of opened) {
    const text = toBase64(other.bytes);
    if (pictures.has(text) || isPartOfModel(other)) files[other.path] = text;
  }
  return files;
}

/** Stands in for `file`, and adds to `opened` all that is opened through it. */
function recording(file: SourceFile, bytes: Uint8Array, path: string, opened: OpenedFile[]): SourceFile {
  const sibling = async (reference: string): Promise<SourceFile> => {
    const found = await file.sibling(reference);
    const entry = { path: beside(path, reference), reference, bytes: await found.bytes() };
    opened.push(entry);
    return recording(found, entry.bytes, entry.path, opened);
  };
  return memoryFile(bytes, { name: file.name, key: path, sibling });
}

/** For reading a model again, whose warnings and costs are known. It adds each picture that decodes, as base64. */
function notingPictures(context: LoadContext, pictures: Set<string>): LoadContext {
  return {
    ...context,
    signal: undefined,
    wantsVariant: undefined,
    budget: new LoadBudget({ memory: Infinity, triangles: Infinity, fragments: Infinity }),
    warn: () => {},
    pause: async () => {},
    async decodePicture(bytes, name) {
      const picture = await context.decodePicture(bytes, name, this.budget);
      pictures.add(toBase64(bytes));
      return picture;
    },
  };
}

/** Recognises what a model of this format reads, other than ordinary pictures. */
async function partTest(model: SourceFile, bytes: Uint8Array): Promise<(file: OpenedFile) => boolean> {
  const format = await detectFormat(model);
  if (format === 'obj') return (file) => MATERIAL_DEFINITION.test(new TextDecoder().decode(file.bytes));
  if (format !== 'gltf') return () => false;
  const { openContainer } = await import('../gltf/container.ts');
  // Reading the model has checked its JSON.
  const { buffers = [] } = openContainer(bytes).json as GltfJson;
  const bufferNames = new Set(buffers.map(({ uri }) => unescapeName(String(uri))));
  return (file) => bufferNames.has(unescapeName(file.reference)) || isKtx2(file.bytes);
}
