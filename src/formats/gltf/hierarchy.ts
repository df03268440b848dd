import {
  type Node as GltfNode,
  type Skin as GltfSkin,
  MathUtils,
  type Root,
  type vec3,
  type vec4,
} from '@gltf-transform/core';
import type { Light as GltfLight, InstancedMesh, Visibility } from '@gltf-transform/extensions';
import { checkLimit } from '../../scene/limits.ts';
import { Morph } from '../../scene/morph.ts';
import { Node } from '../../scene/node.ts';
import type { Deformer } from '../../scene/scene.ts';
import { Skin, type SkinOptions } from '../../scene/skin.ts';
import { checkShape, floatsOf } from './accessors.ts';
import { countInstances, readInstances, readLight } from './attachments.ts';
import { placeOf, within } from './faults.ts';
import type { Piece } from './primitives.ts';

/** Allows for quaternions that are written with few digits. */
const UNIT_TOLERANCE = 0.005;

/** A file's scene as nodes, and what its animations can drive. */
export class Hierarchy {
  readonly root: Node;
  /** A morph comes before the skin that bends its result. */
  readonly deformers: Deformer[] = [];
  readonly nodes = new Map<GltfNode, Node>();
  readonly morphs = new Map<GltfNode, Morph[]>();
  readonly #all: readonly GltfNode[];

  /** `shown` is `nodesInScene(file)`, and `piecesOf` gives the primitives of a node's mesh. */
  constructor(file: Root, shown: readonly GltfNode[], piecesOf: (node: GltfNode) => readonly Piece[]) {
    const all = file.listNodes();
    this.#all = all;
    const at = (node: GltfNode, work: () => unknown): unknown => within(() => placeOf('nodes', all, node), work);
    checkLimit('nodes', countNodes(shown), 'the number of nodes and instances');
    // Joints may lie outside the scene, so every node is made.
    for (const source of all) at(source, () => this.nodes.set(source, readNode(source)));
    const [scene] = file.listScenes();
    this.root = new Node({ name: scene.getName() });
    for (const top of scene.listChildren()) this.root.add(this.#nodeFor(top));
    for (const source of new Set([...shown, ...all])) {
      for (const child of source.listChildren()) this.#nodeFor(source).add(this.#nodeFor(child));
    }
    for (const source of shown) {
      const pieces = piecesOf(source);
      at(source, () => this.#furnish(source, pieces));
    }
  }

  #nodeFor(source: GltfNode): Node {
    return this.nodes.get(source) as Node;
  }

  #furnish(source: GltfNode, pieces: readonly Piece[]): void {
    const node = this.#nodeFor(source);
    const light = source.getExtension<GltfLight>('KHR_lights_punctual');
    if (light) node.add(readLight(light, source));

    const instances = instancesOf(source);
    const holders = instances ? readInstances(instances).map((instance) => node.add(instance)) : [node];
    for (const piece of pieces) {
      let { mesh } = piece;
      for (const holder of holders) {
        const shown = pieces.length > 1 ? holder.add(new Node({ name: mesh.name })) : holder;
        shown.mesh = mesh;
        shown.material = piece.material;
        if (holder === holders[0]) this.#deform(source, shown, piece);
        // The other instances share the first one's deformed mesh.
        mesh = shown.mesh;
      }
    }
  }

  #deform(source: GltfNode, node: Node, { targets, influences }: Piece): void {
    if (targets.length > 0) {
      const given = source.getWeights().length > 0 ? source.getWeights() : source.getMesh()?.getWeights();
      const morph = new Morph(node, { targets, weights: targets.map((_, i) => given?.[i] ?? 0) });
      this.morphs.set(source, [...(this.morphs.get(source) ?? []), morph]);
      this.deformers.push(morph);
    }
    const skin = source.getSkin();
    if (skin && influences.length > 0) this.deformers.push(new Skin(node, { ...this.#skeleton(skin), influences }));
  }

  #skeleton(skin: GltfSkin): Omit<SkinOptions, 'influences'> {
    const matrices = skin.getInverseBindMatrices();
    return {
      joints: (skin.getExtras().joints as number[]).map((joint) => this.#nodeFor(this.#all[joint])),
      inverseBindMatrices: matrices ? floatsOf(checkShape('inverseBindMatrices', matrices, [16])) : undefined,
    };
  }
}

/** Parents first. */
export function nodesInScene(file: Root): GltfNode[] {
  const nodes = file.listScenes()[0].listChildren();
  for (const node of nodes) for (const child of node.listChildren()) nodes.push(child);
  return nodes;
}

function instancesOf(node: GltfNode): InstancedMesh | null {
  return node.getExtension<InstancedMesh>('EXT_mesh_gpu_instancing');
}

function countNodes(nodes: readonly GltfNode[]): number {
  return nodes.reduce((sum, node) => {
    const instances = instancesOf(node);
    return sum + (instances ? countInstances(instances) : 1) * (node.getMesh()?.listPrimitives().length || 1);
  }, 0);
}

function readNode(source: GltfNode): Node {
  const node = new Node();
  node.name = String(source.getName());
  const { position, quaternion, scale } = transformOf(source);
  node.position = position;
  node.scale = scale;
  // A matrix that squashes an axis to nothing has no rotation to be found in it.
  if (!quaternion.some(Number.isNaN)) node.quaternion = quaternion;
  node.visible = source.getExtension<Visibility>('KHR_node_visibility')?.getVisible() ?? true;
  return node;
}

/** A quaternion that is not of unit length also stretches. Its author saw that, since viewers use it as it is. */
function transformOf(source: GltfNode): { position: vec3; quaternion: vec4; scale: vec3 } {
  const [position, quaternion, scale] = [source.getTranslation(), source.getRotation(), source.getScale()];
  if (Math.abs(Math.hypot(...quaternion) - 1) > UNIT_TOLERANCE) {
    MathUtils.decompose(source.getMatrix(), position, quaternion, scale);
  }
  return { position, quaternion, scale };
}
