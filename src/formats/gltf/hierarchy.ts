import { type GLTF, MathUtils, type mat4, type vec3, type vec4 } from '@gltf-transform/core';
import { invalid } from '../../scene/errors.ts';
import { checkLimit } from '../../scene/limits.ts';
import { identity } from '../../scene/matrix.ts';
import { Morph } from '../../scene/morph.ts';
import { Node } from '../../scene/node.ts';
import type { Deformer } from '../../scene/scene.ts';
import { Skin, type SkinOptions } from '../../scene/skin.ts';
import { countInstances, extensionsOf, readInstances, readLight } from './attachments.ts';
import { nameOf } from './container.ts';
import type { Asset } from './document.ts';
import { within } from './faults.ts';
import type { Piece } from './primitives.ts';

/** Allows for quaternions that are written with few digits. */
const UNIT_TOLERANCE = 0.005;

/** A file's scene as nodes, and what its animations can drive. Nodes are known by their indices in the file. */
export class Hierarchy {
  readonly root: Node;
  /** A morph comes before the skin that bends its result. */
  readonly deformers: Deformer[] = [];
  readonly nodes: readonly Node[];
  readonly morphs = new Map<number, Morph[]>();
  readonly #asset: Asset;

  /** `shown` is `nodesInScene(asset)`, and `pieces` has the primitives of each mesh that they show. */
  constructor(asset: Asset, shown: readonly number[], pieces: ReadonlyMap<number | undefined, readonly Piece[]>) {
    const { name, nodes: sources, tops } = asset.scene;
    this.#asset = asset;
    checkLimit('nodes', countNodes(asset, shown), 'the number of nodes and instances');
    // Joints may lie outside the scene, so every node is made.
    this.nodes = sources.map((source, index) => atNode(index, () => readNode(source)));
    for (const parent of new Set([...shown, ...sources.keys()])) {
      for (const child of sources[parent].children ?? []) this.nodes[parent].add(this.nodes[child]);
    }
    this.root = new Node({ name: nameOf({ name }), children: tops.map((top) => this.nodes[top]) });
    for (const index of shown) atNode(index, () => this.#furnish(index, pieces.get(sources[index].mesh) ?? []));
  }

  #furnish(index: number, pieces: readonly Piece[]): void {
    const { scene, lights, accessors } = this.#asset;
    const node = this.nodes[index];
    const { KHR_lights_punctual: lighting, EXT_mesh_gpu_instancing: instances } = extensionsOf(scene.nodes[index]);
    const light = lighting && lights[lighting.light];
    if (light) node.add(readLight(light, node.name));

    const holders = instances ? readInstances(instances, accessors).map((instance) => node.add(instance)) : [node];
    for (const piece of pieces) {
      let { mesh } = piece;
      for (const holder of holders) {
        const shown = pieces.length > 1 ? holder.add(new Node({ name: mesh.name })) : holder;
        shown.mesh = mesh;
        shown.material = piece.material;
        if (holder === holders[0]) this.#deform(index, shown, piece);
        // The other instances share the first one's deformed mesh.
        mesh = shown.mesh;
      }
    }
  }

  #deform(index: number, node: Node, { targets, influences }: Piece): void {
    const { json, scene } = this.#asset;
    const { weights, mesh, skin } = scene.nodes[index];
    if (targets.length > 0) {
      const given = weights?.length ? weights : json.meshes?.[mesh as number].weights;
      const morph = new Morph(node, { targets, weights: targets.map((_, i) => given?.[i] ?? 0) });
      this.morphs.set(index, [...(this.morphs.get(index) ?? []), morph]);
      this.deformers.push(morph);
    }
    if (skin !== undefined && influences.length > 0) {
      this.deformers.push(new Skin(node, { ...this.#skeleton(json.skins?.[skin] as GLTF.ISkin), influences }));
    }
  }

  #skeleton({ joints, inverseBindMatrices }: GLTF.ISkin): Omit<SkinOptions, 'influences'> {
    const matrices = inverseBindMatrices === undefined ? undefined : this.#asset.accessors.at(inverseBindMatrices);
    return {
      joints: joints.map((joint) => this.nodes[joint]),
      inverseBindMatrices: matrices?.checkShape('inverseBindMatrices', [16]).floats,
    };
  }
}

function atNode<T>(index: number, work: () => T): T {
  return within(() => `nodes[${index}]`, work);
}

/** Parents first. */
export function nodesInScene({ scene }: Asset): number[] {
  const found = new Set(scene.tops);
  for (const node of found) for (const child of scene.nodes[node].children ?? []) found.add(child);
  return [...found];
}

function countNodes({ json, scene, accessors }: Asset, shown: readonly number[]): number {
  return shown.reduce((sum, index) => {
    const source = scene.nodes[index];
    const instances = extensionsOf(source).EXT_mesh_gpu_instancing;
    const primitives = source.mesh === undefined ? undefined : json.meshes?.[source.mesh].primitives;
    return sum + (instances ? countInstances(instances, accessors) : 1) * (primitives?.length || 1);
  }, 0);
}

function readNode(source: GLTF.INode): Node {
  const node = new Node();
  node.name = nameOf(source);
  const { translation, rotation, scale } = transformOf(source);
  if (translation !== undefined) node.position = translation as vec3;
  if (scale !== undefined) node.scale = scale as vec3;
  // A matrix that squashes an axis to nothing has no rotation to be found in it.
  if (rotation !== undefined && !rotation.some(Number.isNaN)) node.quaternion = rotation as vec4;
  node.visible = extensionsOf(source).KHR_node_visibility?.visible ?? true;
  return node;
}

type Transform = Pick<GLTF.INode, 'translation' | 'rotation' | 'scale'>;

/** A quaternion that is not of unit length also stretches. Its author saw that, since viewers use it as it is. */
function transformOf(source: GLTF.INode): Transform {
  checkLength('rotation', source.rotation, 4);
  checkLength('matrix', source.matrix, 16);
  const given = source.matrix === undefined ? source : decomposed(source.matrix as mat4);
  const stretches = given.rotation && Math.abs(Math.hypot(...given.rotation) - 1) > UNIT_TOLERANCE;
  if (!stretches) return given;
  const { translation = [0, 0, 0], rotation, scale = [1, 1, 1] } = given;
  return decomposed(MathUtils.compose(translation as vec3, rotation as vec4, scale as vec3, identity() as mat4));
}

function checkLength(name: string, list: readonly number[] | undefined, length: number): void {
  if (list !== undefined && !(Array.isArray(list) && list.length === length)) invalid(name, `${length} numbers`, list);
}

function decomposed(matrix: mat4): Transform {
  const parts = { translation: [0, 0, 0] as vec3, rotation: [0, 0, 0, 1] as vec4, scale: [1, 1, 1] as vec3 };
  MathUtils.decompose(matrix, parts.translation, parts.rotation, parts.scale);
  return parts;
}
