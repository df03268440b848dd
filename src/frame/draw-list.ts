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
const lists = new WeakMap<Scene, DrawList>();

/** A scene, flattened. Keeping it up to date costs what has changed, and every renderer of the scene shares it. */
export class DrawList {
  /** In the order of the hierarchy, so that `nodes[id - 1]` has that id. */
  nodes: readonly MeshNode[] = [];
  lights: readonly Light[] = [];
  /** Whether the scene has lights at all. Switching them off does not bring the rig back. */
  hasLights = false;
  /** A new array whenever the batches change. */
  batches: readonly Batch[] = [];
  instances = new Instances(0);
  /** Around everything, in world space. A new object whenever anything moves, so it can be a cache's key. */
  bounds!: Bounds;
  readonly #scene: Scene;
  #bySlot: MeshNode[] = [];
  #updatedAt = -1;

  static of(scene: Scene): DrawList {
    const list = lists.get(scene) ?? new DrawList(scene);
    lists.set(scene, list);
    list.#update();
    return list;
  }

  private constructor(scene: Scene) {
    this.#scene = scene;
  }

  #update(): void {
    const scene = this.#scene;
    scene.deform();
    if (scene.structureVersion > this.#updatedAt || !this.#followChanges()) this.#rebuild();
    scene.moved.length = 0;
    this.bounds = this.instances.bounds;
    this.#updatedAt = clock.now;
  }

  /** Rewrites the instances that moved or whose mesh changed. False where one now belongs in another batch. */
  #followChanges(): boolean {
    const { instances } = this;
    const bySlot = this.#bySlot;
    const { moved } = this.#scene;
    // The last to move are the likeliest to be in the processor's cache.
    for (let i = moved.length - 1; i >= 0; i--) {
      const node = moved[i];
      node.queued = false;
      if (bySlot[node.slot] === node && !instances.move(node.slot, node.worldInto(world))) return false;
    }
    if (clock.lastResourceChange <= this.#updatedAt) return true;
    for (const { mesh, first, count } of this.batches) {
      if (mesh.version <= this.#updatedAt) continue;
      const shape = shapeOf(mesh);
      for (let slot = first; slot < first + count; slot++)
        instances.place(slot, instances.idAt(slot), bySlot[slot].worldInto(world), shape);
    }
    return true;
  }

  #rebuild(): void {
    for (const node of this.#scene.moved) node.queued = false;
    const visible = this.#scene.descendants((node) => node.visible);
    this.lights = visible.filter((node) => node instanceof Light);
    this.hasLights = this.lights.length > 0 || this.#scene.lights.length > 0;
    checkLimit('lights', this.lights.length, 'the number of lights');
    this.nodes = visible.filter((node): node is MeshNode => node.mesh !== undefined);
    checkLimit('nodes', this.nodes.length, 'the number of nodes with a mesh');

    const shadowless = shadowlessAmong(visible);
    this.instances = new Instances(this.nodes.length);
    this.#bySlot = [];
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
      node.slot = this.#bySlot.length;
      this.#bySlot.push(node);
      this.instances.place(node.slot, index + 1, node.worldInto(world), shape);
    }
    const mirrored = mirrors(leader.worldInto(world));
    return { mesh, material, mirrored, castsShadow: !shadowless.has(leader), first, count: members.length };
  }
}

type Nodes = ReadonlySet<Node | undefined>;

/** The nodes that cast no shadow, by their own word or by that of the nearest node above them. Parents come first. */
function shadowlessAmong(nodes: readonly Node[]): Nodes {
  const shadowless = new Set<Node | undefined>();
  for (const node of nodes) if (!(node.castShadow ?? !shadowless.has(node.parent))) shadowless.add(node);
  return shadowless;
}
