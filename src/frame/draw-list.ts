import { radiusOf } from '../scene/bounds.ts';
import { boundsWithoutStrays } from '../scene/bulk.ts';
import { type Bounds, Light, type Material, type Mesh, type Node, type Scene } from '../scene/index.ts';
import { checkLimit } from '../scene/limits.ts';
import { DEFAULT_MATERIAL } from '../scene/material.ts';
import { identity } from '../scene/matrix.ts';
import type { MeshNode } from '../scene/measure.ts';
import { clock } from '../scene/tracked.ts';
import { Instances, mirrors, shapeOf } from './instances.ts';

/** Neighbouring instances that differ only in their transform, and so are drawn together. */
export interface Batch {
  readonly mesh: Mesh;
  readonly material: Material;
  readonly mirrored: boolean;
  readonly castsShadow: boolean;
  readonly first: number;
  readonly count: number;
}

const world = /* @__PURE__ */ identity();
/** Once this share of the instances has moved, writing all is quicker than looking each one up. */
const MOSTLY = 0.5;
/** Strays that make a scene this many times as large would leave too few bits for the shading and shadows of its bulk. */
const DISTANT = 256;

/** A scene, flattened. Keeping it up to date costs what has changed. */
export class DrawList {
  /** In the order of the hierarchy, so that `nodes[id - 1]` has that id. */
  nodes: readonly MeshNode[] = [];
  lights: readonly Light[] = [];
  /** Whether the scene has lights at all. Switching them off does not bring the rig back. */
  hasLights = false;
  /** A new array whenever the batches change. */
  batches: readonly Batch[] = [];
  instances = new Instances(0);
  /** Around all but distant strays, in world space. A new object whenever anything moves, so it can be a cache's key. */
  bounds!: Bounds;
  /** Where the scene has strays, near or distant: the box around the rest. */
  bulk: Bounds | undefined;
  hasDistantStrays = false;
  #whole: Bounds | undefined;
  /** What was last found to have no strays. It is not searched again as it moves, until its size has doubled. */
  #strayless: { nodes: readonly MeshNode[]; radius: number } | undefined;
  readonly #scene: Scene;
  #bySlot: MeshNode[] = [];
  #slots: Map<Node, number> | undefined;
  #updatedAt = -1;
  #generation = -1;

  constructor(scene: Scene) {
    this.#scene = scene;
  }

  update(): void {
    const scene = this.#scene;
    scene.deform();
    const moved = scene.moves.since(this.#generation);
    this.#generation = scene.moves.generation;
    if (scene.structureVersion > this.#updatedAt || !this.#followMoves(moved)) this.#rebuild();
    else this.#followMeshes();
    if (this.instances.bounds !== this.#whole) this.#measure(this.instances.bounds);
    this.#updatedAt = clock.now;
  }

  #measure(whole: Bounds): void {
    const { nodes } = this;
    const radius = radiusOf(whole);
    const isStrayless = this.#strayless?.nodes === nodes && radius < 2 * this.#strayless.radius;
    const bulk = isStrayless ? undefined : boundsWithoutStrays(nodes, whole);
    if (!isStrayless) this.#strayless = bulk ? undefined : { nodes, radius };
    this.#whole = whole;
    this.bulk = bulk;
    this.bounds = bulk && radius > DISTANT * radiusOf(bulk) ? bulk : whole;
    this.hasDistantStrays = this.bounds !== whole;
  }

  /** Rewrites the instances that moved. False where one now belongs in another batch. */
  #followMoves(moved: readonly Node[] | undefined): boolean {
    const { instances } = this;
    const bySlot = this.#bySlot;
    if (moved?.length === 0) return true;
    if (!moved || moved.length > Math.max(bySlot.length * MOSTLY, 1)) {
      return bySlot.every((node, slot) => instances.move(slot, node.worldInto(world)));
    }
    this.#slots ??= new Map(bySlot.map((node, slot) => [node, slot]));
    const slots = this.#slots;
    return moved.every((node) => !slots.has(node) || instances.move(slots.get(node) as number, node.worldInto(world)));
  }

  /** Rewrites the instances whose mesh has changed. */
  #followMeshes(): void {
    const { instances } = this;
    const bySlot = this.#bySlot;
    if (clock.lastResourceChange <= this.#updatedAt) return;
    for (const { mesh, first, count } of this.batches) {
      if (mesh.version <= this.#updatedAt) continue;
      const shape = shapeOf(mesh);
      for (let slot = first; slot < first + count; slot++)
        instances.place(slot, instances.idAt(slot), bySlot[slot].worldInto(world), shape);
    }
  }

  #rebuild(): void {
    const visible = this.#scene.descendants((node) => node.visible);
    this.lights = visible.filter((node) => node instanceof Light);
    this.hasLights = this.lights.length > 0 || this.#scene.lights.length > 0;
    checkLimit('lights', this.lights.length, 'the number of lights');
    this.nodes = visible.filter((node): node is MeshNode => node.mesh !== undefined);
    checkLimit('nodes', this.nodes.length, 'the number of nodes with a mesh');

    const shadowless = shadowlessAmong(visible);
    this.instances = new Instances(this.nodes.length);
    this.#bySlot = [];
    this.#slots = undefined;
    this.batches = this.#grouped(shadowless).map((members) => this.#addBatch(members, shadowless));
  }

  /** The indices of the nodes in each batch. Batches of one material follow each other. */
  #grouped(shadowless: Nodes): number[][] {
    const byMaterial = new Map<Material | undefined, Map<Mesh, number[][]>>();
    for (const [index, node] of this.nodes.entries()) {
      const { mesh, material } = node;
      const byMesh = byMaterial.get(material) ?? new Map<Mesh, number[][]>();
      const variants = byMesh.get(mesh) ?? [];
      const variant = Number(mirrors(node.worldInto(world))) * 2 + Number(shadowless.has(node));
      variants[variant] ??= [];
      variants[variant].push(index);
      byMaterial.set(material, byMesh.set(mesh, variants));
    }
    return [...byMaterial.values()].flatMap((byMesh) => [...byMesh.values()].flat());
  }

  /** Gives the nodes at some indices the next slots. */
  #addBatch(members: readonly number[], shadowless: Nodes): Batch {
    const leader = this.nodes[members[0]];
    const { mesh, material = DEFAULT_MATERIAL } = leader;
    const first = this.#bySlot.length;
    const shape = shapeOf(mesh);
    for (const index of members) {
      const node = this.nodes[index];
      const slot = this.#bySlot.push(node) - 1;
      this.instances.place(slot, index + 1, node.worldInto(world), shape);
    }
    const mirrored = mirrors(leader.worldInto(world));
    return { mesh, material, mirrored, castsShadow: !shadowless.has(leader), first, count: members.length };
  }
}

type Nodes = ReadonlySet<Node | undefined>;

/** The nodes that cast no shadow, by their own `castShadow` or by their nearest ancestor's. Parents come first. */
function shadowlessAmong(nodes: readonly Node[]): Nodes {
  const shadowless = new Set<Node | undefined>();
  for (const node of nodes) if (!(node.castShadow ?? !shadowless.has(node.parent))) shadowless.add(node);
  return shadowless;
}
