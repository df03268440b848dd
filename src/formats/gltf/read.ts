import type { Camera } from '../../scene/camera.ts';
import { checkLimit } from '../../scene/limits.ts';
import { MaterialVariants, modelVariants } from '../../scene/variants.ts';
import type { Model, ModelReader } from '../context.ts';
import { printable } from '../faults.ts';
import { readAnimations } from './animations.ts';
import { type Asset, openAsset } from './asset.ts';
import { readCamera } from './attachments.ts';
import { countNodes } from './costs.ts';
import { exposeLights } from './exposure.ts';
import { faultAt, within } from './faults.ts';
import { openFixtures } from './fixtures.ts';
import { addTo, Hierarchy, type Pieces } from './hierarchy.ts';
import { type MaterialBinding, type MaterialBindings, readMaterials } from './materials.ts';
import type { Piece } from './piece.ts';
import { readPrimitive } from './primitives.ts';
import { Cursor, type JsonObject } from './rules.ts';
import { type MeshJson, nameOf, type PrimitiveJson } from './schema.ts';
import { addMissingTangents } from './tangents.ts';
import { choicesOf, mappingsOf, variantNames, type WantedVariants, wantedVariants } from './variants.ts';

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
  const variants = wantedVariants(asset);
  const { pieces, materials } = await readMeshes(asset, variants);
  const hierarchy = new Hierarchy(asset, pieces);
  const { root, deformers, choices } = hierarchy;
  const names = variantNames(asset.json);
  if (names.length > 0) {
    modelVariants.set(root, new MaterialVariants({ names, loaded: new Set(variants.values()), choices }));
  }
  const cameras = addCameras(asset, hierarchy);
  const housed = openFixtures(root);
  const lightScale = asset.context.physicalLights ? 1 : exposeLights(root, housed);
  const animations = await readAnimations(asset, { hierarchy, materials, cameras, lightScale });
  return { root, up: 'y', deformers, animations };
}

/** The meshes that the scene shows, by their indices. */
function meshesInScene({ json: { meshes = [] }, scene }: Asset): Map<number, MeshJson> {
  const indices = scene.shown.map((node) => scene.nodes[node].mesh).filter((mesh) => mesh !== undefined);
  return new Map(indices.map((index) => [index, meshes[index]]));
}

/** The indices of a primitive's own material and of those that its variants give it. */
function materialsOf(primitive: PrimitiveJson, variants: WantedVariants): (number | undefined)[] {
  if (variants.size === 0) return [primitive.material];
  return [...new Set([primitive.material, ...mappingsOf(primitive, variants).map(([, material]) => material)])];
}

async function readMeshes(
  asset: Asset,
  variants: WantedVariants,
): Promise<{ pieces: Pieces; materials: MaterialBindings }> {
  const meshes = meshesInScene(asset);
  const primitives = [...meshes.values()].flatMap((mesh) => mesh.primitives);
  const used = new Set(primitives.flatMap((primitive) => materialsOf(primitive, variants)));
  const materials = await readMaterials(asset, [...used], variants.size > 0);
  const hasDraco = primitives.some(({ extensions }) => extensions?.KHR_draco_mesh_compression);
  const unpackDraco = hasDraco ? await (await import('./compressed-meshes.ts')).dracoUnpacker(asset) : undefined;
  const read = (primitive: PrimitiveJson, name: string): Piece | undefined => {
    const bindings = materialsOf(primitive, variants).map((index) => materials.get(index) as MaterialBinding);
    const piece = readPrimitive(asset, primitive, name, bindings, unpackDraco);
    const choices = choicesOf(asset, primitive, variants, materials);
    return piece && choices ? { ...piece, choices } : piece;
  };

  const pieces = new Map<number, Piece[]>();
  for (const [index, mesh] of meshes) {
    const all = mesh.primitives.map((primitive, i) =>
      within(
        () => `meshes[${index}].primitives[${i}]`,
        () => read(primitive, nameOf(mesh)),
      ),
    );
    pieces.set(
      index,
      all.filter((piece) => piece !== undefined),
    );
    await asset.context.pause();
  }
  await addMissingTangents([...pieces.values()].flat(), asset.context);
  return { pieces, materials };
}

/** Gives the cameras by their indices. A model can be drawn without them, so a bad one is only a warning. */
function addCameras({ json, scene, lengths, context }: Asset, { nodes }: Hierarchy): Map<number, Camera[]> {
  const cameras = new Map<number, Camera[]>();
  for (const index of scene.shown) {
    const { camera } = scene.nodes[index];
    if (camera === undefined) continue;
    try {
      const source = json.cameras?.[camera] as JsonObject;
      const made = readCamera(source, new Cursor(lengths, 'cameras', camera), nodes[index].name);
      addTo(cameras, camera, nodes[index].add(made));
    } catch (error) {
      context.warn(faultAt(`nodes[${index}].camera`, error).message);
    }
  }
  return cameras;
}
