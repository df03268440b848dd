import { Node, type NodeOptions } from '../scene/index.ts';
import type { SourceFile } from './context.ts';

/** The root of a model, named as its file is without folder or extension. */
export function fileNode(file: SourceFile, options: NodeOptions = {}): Node {
  return new Node({ name: file.name.replace(/^.*[\\/]/, '').replace(/\.\w+$/, ''), ...options });
}
