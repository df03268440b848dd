import { checkLimit } from '../../scene/limits.ts';
import type { Model, ModelReader } from '../context.ts';
import { printable } from '../faults.ts';
import { readAnimations } from './animations.ts';
import { type Asset, openAsset } from './asset.ts';
import { readCamera } from './attachments.ts';
import { countNodes } from './costs.ts';
import { exposeLights } from './exposure.ts';
import { faultAt, within } from './faults.ts';
import { Hierarchy, type Pieces } from './hierarchy.ts';
import { type MaterialBinding, readMaterial } from './materials.ts';
import { type Piece, readPrimitive } from './primitives.ts';
import { Cursor } from './rules.ts';
import { type MeshJson, nameOf, type PrimitiveJson } from './schema.ts';
import { textureLoader } from './textures.ts';

/** Each material in use, by its index. `undefined` stands for glTF's default material. */
type Materials = ReadonlyMap<number | undefined, MaterialBinding>;

/** Reads glTF 2, as JSON or as GLB. */
export const readGltf: ModelReader = async (file, context) => {
  const warnings = new Set<string>();
  let model: Model;
  try {
    model = await convert(await openAsset(file, { ...context, warn: (message) => warnings.add(message) }));
  } catch (error) {
    context.signal?.throwIfAborted();
    throw faultAt(file.name, error);
  }
  // Pictures are decoded side by side, and fail in any order.
  for (const message of [...warnings].sort()) context.warn(`${file.name}: ${printable(message)}`);
  return model;
};

async function convert(asset: Asset): Promise<Model> {
  const nodeCount = countNodes(asset);
  checkLimit('nodes', nodeCount, 'the number of nodes and instances');
  asset.context.budget.spendOnNodes(nodeCount, `its ${nodeCount} nodes and instances`);
  const hierarchy = new Hierarchy(asset, await readMeshes(asset));
  const { root, deformers } = hierarchy;
  for (const node of asset.scene.shown) addCamera(asset, node, hierarchy);
  exposeLights(root);
  return { root, up: 'y', deformers, animations: readAnimations(asset, hierarchy) };
}

/** The meshes that the scene shows, by their indices. */
function meshesInScene({ json: { meshes = [] }, scene }: Asset): Map<number, MeshJson> {
  const indices = scene.shown.map((node) => scene.nodes[node].mesh).filter((mesh) => mesh !== undefined);
  return new Map(indices.map((index) => [index, meshes[index]]));
}

async function readMeshes(asset: Asset): Promise<Pieces> {
  const meshes = meshesInScene(asset);
  const primitives = [...meshes.values()].flatMap((mesh) => mesh.primitives);
  const materials = await readMaterials(asset, primitives);
  const hasDraco = primitives.some(({ extensions }) => extensions?.KHR_draco_mesh_compression);
  const unpackDraco = hasDraco ? await (await import('./compressed-meshes.ts')).dracoUnpacker(asset) : undefined;

  const pieces = new Map<number, Piece[]>();
  for (const [index, mesh] of meshes) {
    const read = (primitive: PrimitiveJson, i: number): Piece | undefined => {
      const material = materials.get(primitive.material) as MaterialBinding;
      return within(
        () => `meshes[${index}].primitives[${i}]`,
        () => readPrimitive(asset, primitive, nameOf(mesh), material, unpackDraco),
      );
    };
    const drawable = mesh.primitives.map(read).filter((piece) => piece !== undefined);
    pieces.set(index, drawable);
    await asset.context.pause();
  }
  return pieces;
}

async function readMaterials(asset: Asset, primitives: readonly PrimitiveJson[]): Promise<Materials> {
  const loadTexture = textureLoader(asset);
  const used = [...new Set(primitives.map(({ material }) => material))];
  const bindings = await Promise.all(used.map((index) => readMaterial(asset, index, loadTexture)));
  return new Map(used.map((index, i) => [index, bindings[i]]));
}

/** A model can be drawn without its cameras, so a bad one is only a warning. */
function addCamera(
  { json: { cameras = [] }, scene, lengths, context }: Asset,
  index: number,
  { nodes }: Hierarchy,
): void {
  const { camera } = scene.nodes[index];
  if (camera === undefined) return;
  try {
    nodes[index].add(readCamera(cameras[camera], new Cursor(lengths, 'cameras', camera), nodes[index].name));
  } catch (error) {
    context.warn(faultAt(`nodes[${index}].camera`, error).message);
  }
}
