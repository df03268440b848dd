import { readRange } from '../blocks.ts';
import type { LoadContext, Model, SourceFile } from '../context.ts';
import { readBinaryStl } from './binary.ts';
import { fitsBinaryStl } from './layout.ts';

/** Past the longest title, and into the numbers of a binary file. */
const HEAD_BYTES = 512;

/** Reads an STL file, text or binary. Its own normals are often zero or stale, so the winding alone is trusted. */
export async function readStl(file: SourceFile, context: LoadContext): Promise<Model> {
  const head = await readRange(file, 0, HEAD_BYTES);
  if (!isText(head, file.size)) return { root: await readBinaryStl(file, head, context), up: 'z' };
  const { readTextStl } = await import('./text.ts');
  return { root: await readTextStl(file, context), up: 'z' };
}

/** Many binary files also start with "solid". */
function isText(head: Uint8Array, size: number): boolean {
  if (fitsBinaryStl(head, size)) return false;
  const text = new TextDecoder().decode(head);
  return /^\s*solid.*[\r\n]\s*facet\s/i.test(text) || !text.slice(0, -1).includes('\0');
}
