import type { Material as GltfMaterial, Mesh as GltfMesh, Node as GltfNode } from '@gltf-transform/core';
import type { LoadContext, Model, ModelReader } from '../context.ts';
import { readAnimations } from './animations.ts';
import { readCamera } from './attachments.ts';
import { type Asset, openAsset } from './document.ts';
import { exposeLights } from './exposure.ts';
import { faultAt, placeOf, within } from './faults.ts';
import { Hierarchy, nodesInScene } from './hierarchy.ts';
import { readMaterial, type Surface } from './materials.ts';
import { type Piece, readPrimitive } from './primitives.ts';
import { pictureSource } from './textures.ts';

/** The surface for each material in use. `null` stands for glTF's default material. */
type Surfaces = ReadonlyMap<GltfMaterial | null, Surface>;

/** Reads glTF 2, as JSON or as GLB. */
export const readGltf: ModelReader = async (file, context) => {
  const warnings: string[] = [];
  let model: Model;
  try {
    model = await convert(await openAsset(file), { ...context, warn: (message) => warnings.push(message) });
  } catch (error) {
    context.signal?.throwIfAborted();
    throw faultAt(file.name, error);
  }
  // Pictures are decoded side by side, and fail in any order.
  for (const message of warnings.sort()) context.warn(`${file.name}: ${message}`);
  return model;
};

async function convert(asset: Asset, context: LoadContext): Promise<Model> {
  const file = asset.document.getRoot();
  const shown = nodesInScene(file);
  const meshes = [...new Set(shown.flatMap((node) => node.getMesh() ?? []))];
  const surfaces = await readSurfaces(asset, meshes, context);

  const pieces = new Map<GltfMesh | null, Piece[]>();
  for (const mesh of meshes) {
    const place = (): string => placeOf('meshes', file.listMeshes(), mesh);
    pieces.set(mesh, readPieces(mesh, surfaces, place));
    await context.pause();
  }
  const hierarchy = new Hierarchy(file, shown, (node) => pieces.get(node.getMesh()) ?? []);
  const { root, deformers } = hierarchy;
  for (const node of shown) addCamera(node, hierarchy, () => placeOf('nodes', file.listNodes(), node), context);
  exposeLights(root);
  return { root, up: 'y', deformers, animations: readAnimations(file, hierarchy) };
}

async function readSurfaces(asset: Asset, meshes: readonly GltfMesh[], context: LoadContext): Promise<Surfaces> {
  const { document } = asset;
  const pictureOf = pictureSource(asset, context);
  const used = new Set(meshes.flatMap((mesh) => mesh.listPrimitives().map((primitive) => primitive.getMaterial())));
  const read = async (material: GltfMaterial | null): Promise<[GltfMaterial | null, Surface]> => {
    const source = material ?? document.createMaterial();
    try {
      return [material, await readMaterial(source, pictureOf)];
    } catch (error) {
      throw faultAt(placeOf('materials', document.getRoot().listMaterials(), source), error);
    }
  };
  return new Map(await Promise.all([...used].map(read)));
}

function readPieces(mesh: GltfMesh, surfaces: Surfaces, place: () => string): Piece[] {
  return mesh.listPrimitives().flatMap((primitive, i) => {
    const surface = surfaces.get(primitive.getMaterial()) as Surface;
    const name = String(mesh.getName());
    return (
      within(
        () => `${place()}.primitives[${i}]`,
        () => readPrimitive(primitive, name, surface),
      ) ?? []
    );
  });
}

/** A model can be drawn without its cameras, so a bad one is only a warning. */
function addCamera(holder: GltfNode, { nodes }: Hierarchy, place: () => string, context: LoadContext): void {
  const camera = holder.getCamera();
  try {
    if (camera) nodes.get(holder)?.add(readCamera(camera, holder));
  } catch (error) {
    context.warn(faultAt(`${place()}.camera`, error).message);
  }
}
