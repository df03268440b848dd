import type { GLTF } from '@gltf-transform/core';
import type { LoadContext, Model, ModelReader } from '../context.ts';
import { readAnimations } from './animations.ts';
import { readCamera } from './attachments.ts';
import { nameOf } from './container.ts';
import { type Asset, openAsset } from './document.ts';
import { exposeLights } from './exposure.ts';
import { faultAt, within } from './faults.ts';
import { Hierarchy, nodesInScene } from './hierarchy.ts';
import { readMaterial, type Surface } from './materials.ts';
import { type Piece, readPrimitive } from './primitives.ts';
import { pictureSource } from './textures.ts';

/** The surface for each material in use. `undefined` stands for glTF's default material. */
type Surfaces = ReadonlyMap<number | undefined, Surface>;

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
  const shown = nodesInScene(asset);
  const meshes = meshesOf(asset, shown);
  const surfaces = await readSurfaces(asset, [...meshes.values()], context);
  const pieces = new Map<number, Piece[]>();
  for (const [index, mesh] of meshes) {
    pieces.set(index, readPieces(asset, mesh, index, surfaces));
    await context.pause();
  }
  const hierarchy = new Hierarchy(asset, shown, pieces);
  const { root, deformers } = hierarchy;
  for (const node of shown) addCamera(asset, node, hierarchy, context);
  exposeLights(root);
  return { root, up: 'y', deformers, animations: readAnimations(asset, hierarchy) };
}

/** The meshes that some nodes show, by their indices. */
function meshesOf({ json: { meshes = [] }, scene }: Asset, nodes: readonly number[]): Map<number, GLTF.IMesh> {
  const indices = nodes.map((node) => scene.nodes[node].mesh).filter((mesh) => mesh !== undefined);
  return new Map(indices.map((index) => [index, meshes[index]]));
}

async function readSurfaces(asset: Asset, meshes: readonly GLTF.IMesh[], context: LoadContext): Promise<Surfaces> {
  const { document } = asset;
  const materials = document.getRoot().listMaterials();
  const pictureOf = pictureSource(asset, context);
  const used = new Set(meshes.flatMap(({ primitives }) => primitives.map(({ material }) => material)));
  const read = async (index: number | undefined): Promise<[number | undefined, Surface]> => {
    try {
      return [index, await readMaterial(index === undefined ? document.createMaterial() : materials[index], pictureOf)];
    } catch (error) {
      throw faultAt(`materials[${index}]`, error);
    }
  };
  return new Map(await Promise.all([...used].map(read)));
}

function readPieces({ accessors }: Asset, mesh: GLTF.IMesh, index: number, surfaces: Surfaces): Piece[] {
  const pieces = mesh.primitives.map((primitive, i) =>
    within(
      () => `meshes[${index}].primitives[${i}]`,
      () => readPrimitive(primitive, accessors, nameOf(mesh), surfaces.get(primitive.material) as Surface),
    ),
  );
  return pieces.filter((piece) => piece !== undefined);
}

/** A model can be drawn without its cameras, so a bad one is only a warning. */
function addCamera({ scene, cameras }: Asset, index: number, { nodes }: Hierarchy, context: LoadContext): void {
  const { camera } = scene.nodes[index];
  try {
    if (camera !== undefined) nodes[index].add(readCamera(cameras[camera], nodes[index].name));
  } catch (error) {
    context.warn(faultAt(`nodes[${index}].camera`, error).message);
  }
}
