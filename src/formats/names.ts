import { Node, type NodeOptions } from '../scene/index.ts';
import type { SourceFile } from './context.ts';

/** A file's name without folder or extension. */
export function stemOf(file: SourceFile): string {
  return file.name.replace(/^.*[\\/]/, '').replace(/\.\w+$/, '');
}

/** The root of a model. */
export function fileNode(file: SourceFile, options: NodeOptions = {}): Node {
  return new Node({ name: stemOf(file), ...options });
}
