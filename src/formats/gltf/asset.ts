import type { LoadContext, SourceFile } from '../context.ts';
import { spendOnJson } from '../json-cost.ts';
import { Accessors } from './accessors.ts';
import { type BufferViews, openBufferViews } from './buffer-views.ts';
import { openContainer } from './container.ts';
import { checkExtensions } from './extensions.ts';
import { checkRanges } from './ranges.ts';
import { loadBuffers, mentionFiles, ownBytes } from './resources.ts';
import type { ListLengths } from './rules.ts';
import { checkJson, type GltfJson, listLengths, type NodeJson, nameOf } from './schema.ts';
import { rootsOfNodes } from './trees.ts';

/** The one scene to draw. */
export interface ChosenScene {
  readonly name: string;
  /** All the file's nodes. */
  readonly nodes: readonly NodeJson[];
  /** Those at the top of the scene. */
  readonly tops: readonly number[];
  /** Those in the scene, parents first. */
  readonly shown: readonly number[];
}

/** A checked file, with its buffers loaded. */
export interface Asset {
  readonly file: SourceFile;
  readonly context: LoadContext;
  readonly json: GltfJson;
  readonly lengths: ListLengths;
  readonly scene: ChosenScene;
  readonly views: BufferViews;
  readonly accessors: Accessors;
}

export async function openAsset(file: SourceFile, context: LoadContext): Promise<Asset> {
  const container = openContainer(await ownBytes(file), (text) => spendOnJson(context.budget, text));
  mentionFiles(container.json, file);
  checkExtensions(container.json, context);
  const json = checkJson(container.json);
  const scene = sceneOf(json);
  const buffers = await loadBuffers(json, container.binary, file);
  checkRanges(json, buffers);
  const views = await openBufferViews(json, buffers, context.budget);
  const accessors = new Accessors(json, views, context.budget);
  return { file, context, json, lengths: listLengths(json), scene, views, accessors };
}

/**
 * The default scene, or else the first that holds anything. A file without such a scene shows all its nodes, and one
 * without nodes all its meshes.
 */
function sceneOf(json: GltfJson): ChosenScene {
  const nodes: readonly NodeJson[] = json.nodes ?? json.meshes?.map((_, mesh) => ({ mesh })) ?? [];
  const roots = rootsOfNodes(nodes);
  const first = json.scene ?? json.scenes?.findIndex((scene) => scene.nodes?.length) ?? 0;
  const chosen = json.scenes?.[first] ?? { name: '', nodes: roots };
  const listed = new Set(chosen.nodes);
  // Some exporters list children beside their ancestors.
  const tops = [...listed].filter((node) => roots[node] === node || !listed.has(roots[node]));
  const shown = new Set(tops);
  for (const node of shown) for (const child of nodes[node].children ?? []) shown.add(child);
  return { name: nameOf(chosen), nodes, tops, shown: [...shown] };
}
