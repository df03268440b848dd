// What a hierarchy is going to cost, for paying before it is built.
import { ATTRIBUTES } from '../../scene/mesh.ts';
import type { Asset } from './asset.ts';
import { countInstances } from './attachments.ts';
import type { Piece } from './piece.ts';
import type { SkinJson } from './schema.ts';

/** For each of a morph's targets, each of a skin's joints, and each vertex's set of four joints. */
const DEFORMER_BYTES = { target: 256, joint: 512, influences: 64 };
/** Reading a byte again costs only time, which is counted as this share of a byte. */
const REREADING_COST = 1 / 8;

/** How many nodes the hierarchy is going to have. */
export function countNodes({ json, scene, accessors }: Asset): number {
  return scene.shown.reduce((sum, index) => {
    const { mesh, camera, extensions = {} } = scene.nodes[index];
    const { EXT_mesh_gpu_instancing: instancing, KHR_lights_punctual: light } = extensions;
    const primitives = mesh === undefined ? 0 : (json.meshes?.[mesh].primitives.length ?? 0);
    const parts = primitives > 1 ? primitives : 0;
    const added = instancing ? countInstances(instancing, accessors) * (1 + parts) : parts;
    return sum + added + (camera === undefined ? 0 : 1) + (light ? 1 : 0);
  }, scene.nodes.length);
}

/** Each node that deforms a mesh has a copy of it, and so has the renderer. */
function meshBytes({ mesh }: Piece): number {
  return ATTRIBUTES.reduce((sum, name) => sum + (mesh[name]?.byteLength ?? 0), mesh.indices.byteLength);
}

/** Targets are shared, but each node reads them all for every pose. */
export function morphBytes(piece: Piece): number {
  const offsets = piece.targets.flatMap((target) => Object.values(target));
  const read = offsets.reduce((sum, array) => sum + (array?.byteLength ?? 0), 0);
  return meshBytes(piece) + piece.targets.length * DEFORMER_BYTES.target + read * REREADING_COST;
}

export function skinBytes(piece: Piece, { joints }: SkinJson): number {
  const bindings = piece.mesh.vertexCount * piece.influences.length * DEFORMER_BYTES.influences;
  return meshBytes(piece) + bindings + joints.length * DEFORMER_BYTES.joint;
}
