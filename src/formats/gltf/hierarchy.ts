import type { Light } from '../../scene/light.ts';
import { Morph } from '../../scene/morph.ts';
import { Node } from '../../scene/node.ts';
import type { Deformer } from '../../scene/scene.ts';
import { Skin, type SkinOptions } from '../../scene/skin.ts';
import type { MaterialChoices } from '../../scene/variants.ts';
import type { Asset } from './asset.ts';
import { readInstances, readLight } from './attachments.ts';
import { morphBytes, skinBytes } from './costs.ts';
import { within } from './faults.ts';
import type { Piece } from './piece.ts';
import { place } from './placement.ts';
import { type LightJson, type NodeJson, nameOf, type SkinJson } from './schema.ts';

/** The primitives of each mesh that the scene shows, by the mesh's index. */
export type Pieces = ReadonlyMap<number | undefined, readonly Piece[]>;

/** A file's scene as nodes, and what its animations can drive. Nodes are known by their indices in the file. */
export class Hierarchy {
  readonly root: Node;
  /** A morph comes before the skin that bends its result. */
  readonly deformers: Deformer[] = [];
  /** The node that has each glTF node's transform, and so its children, camera and light. */
  readonly nodes: readonly Node[];
  readonly morphs = new Map<number, Morph[]>();
  /** By the light's own index. */
  readonly lights = new Map<number, Light[]>();
  /** The nodes whose material depends on the variant. */
  readonly choices = new Map<Node, MaterialChoices>();
  /** The node that stands for each glTF node in its parent, and shows its mesh. Only for a skinned one is it another. */
  readonly outerNodes: readonly Node[];
  readonly #asset: Asset;

  constructor(asset: Asset, pieces: Pieces) {
    const { name, nodes: sources, tops, shown } = asset.scene;
    const joints = new Set(asset.json.skins?.flatMap((skin) => skin.joints));
    this.#asset = asset;
    // Joints may lie outside the scene, so every node is made.
    this.nodes = sources.map((source, index) => atNode(index, () => readNode(source)));
    this.outerNodes = this.nodes.map((node, index) => {
      const source = sources[index];
      const isSkinned = source.skin !== undefined && pieces.get(source.mesh)?.some((piece) => piece.influences.length);
      return isSkinned ? withoutTransform(node, joints.has(index) || carriesOthers(source)) : node;
    });
    for (const parent of new Set([...shown, ...sources.keys()])) {
      for (const child of sources[parent].children ?? []) this.nodes[parent].add(this.outerNodes[child]);
    }
    this.root = new Node({ name, children: tops.map((top) => this.outerNodes[top]) });
    for (const index of shown) atNode(index, () => this.#furnish(index, pieces.get(sources[index].mesh) ?? []));
  }

  #furnish(index: number, pieces: readonly Piece[]): void {
    const { json, scene, accessors } = this.#asset;
    const node = this.outerNodes[index];
    const { KHR_lights_punctual: lighting, EXT_mesh_gpu_instancing: instances } = scene.nodes[index].extensions ?? {};
    if (lighting) {
      const light = json.extensions?.KHR_lights_punctual?.lights?.[lighting.light] as LightJson;
      addTo(this.lights, lighting.light, this.nodes[index].add(readLight(light, node.name)));
    }

    const holders = instances ? readInstances(instances, accessors).map((instance) => node.add(instance)) : [node];
    for (const piece of pieces) {
      let { mesh } = piece;
      for (const holder of holders) {
        const shown = pieces.length > 1 ? holder.add(new Node({ name: mesh.name })) : holder;
        shown.mesh = mesh;
        shown.material = piece.material;
        if (piece.choices) this.choices.set(shown, piece.choices);
        if (holder === holders[0]) this.#deform(index, shown, piece);
        // The other instances share the first one's deformed mesh.
        mesh = shown.mesh;
      }
    }
  }

  #deform(index: number, node: Node, piece: Piece): void {
    const { json, scene, context } = this.#asset;
    const { weights, mesh, skin } = scene.nodes[index];
    const { targets, influences } = piece;
    if (targets.length > 0) {
      context.budget.spend(morphBytes(piece), 'its morph targets');
      const given = weights?.length ? weights : json.meshes?.[mesh as number].weights;
      const morph = new Morph(node, { targets, weights: targets.map((_, i) => given?.[i] ?? 0) });
      addTo(this.morphs, index, morph);
      this.deformers.push(morph);
    }
    if (skin !== undefined && influences.length > 0) {
      const source = json.skins?.[skin] as SkinJson;
      context.budget.spend(skinBytes(piece, source), 'its skin');
      this.deformers.push(new Skin(node, { ...this.#skeleton(source), influences }));
    }
  }

  #skeleton({ joints, inverseBindMatrices }: SkinJson): Omit<SkinOptions, 'influences'> {
    const matrices = inverseBindMatrices === undefined ? undefined : this.#asset.accessors.at(inverseBindMatrices);
    return {
      joints: joints.map((joint) => this.nodes[joint]),
      inverseBindMatrices: matrices?.checkShape('inverseBindMatrices', [16]).floats,
    };
  }
}

export function addTo<T>(lists: Map<number, T[]>, index: number, item: T): void {
  if (!lists.has(index)) lists.set(index, []);
  lists.get(index)?.push(item);
}

function atNode<T>(index: number, work: () => T): T {
  return within(() => `nodes[${index}]`, work);
}

function readNode(source: NodeJson): Node {
  const node = new Node();
  node.name = nameOf(source);
  place(node, source);
  node.visible = Boolean(source.extensions?.KHR_node_visibility?.visible ?? true);
  return node;
}

function carriesOthers({ children, camera, extensions }: NodeJson): boolean {
  return Boolean(children?.length || camera !== undefined || extensions?.KHR_lights_punctual);
}

/**
 * A node to show a skinned mesh, which glTF says that the node's own transform must not touch.
 * The transformed node goes under it where something else `needsTransform`.
 */
function withoutTransform(transformed: Node, needsTransform: boolean): Node {
  const { name, visible } = transformed;
  transformed.visible = true;
  return new Node({ name, visible, children: needsTransform ? [transformed] : [] });
}
