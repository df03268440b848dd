import { multiply } from 'gl-matrix/esm/mat4.js';
import { flag, instanceOf, numbers, type Quaternion, type Vector3, vector3 } from './checks.ts';
import { CatchlightError, invalid } from './errors.ts';
import { Material } from './material.ts';
import { anglesFromQuaternion, identity, isIdentity, type Matrix4 } from './matrix.ts';
import { Mesh } from './mesh.ts';
import type { MoveLog } from './move-log.ts';
import type { RenderSettings } from './settings.ts';
import { assign, clock, Tracked } from './tracked.ts';
import { ANGLES, compose, POSITION, QUATERNION, restingTransform, SCALE, turnByAngles } from './transform.ts';

/** @internal What a node needs of the scene that it is in. */
export interface SceneRoot extends Node {
  nodesVersion: number;
  structureVersion: number;
  readonly moves: MoveLog<Node>;
  readonly settings: RenderSettings;
  deform(): void;
}

export interface NodeOptions {
  name?: string;
  mesh?: Mesh;
  material?: Material;
  position?: Vector3;
  /** Degrees about X, Y and Z. */
  rotation?: Vector3;
  quaternion?: Quaternion;
  scale?: Vector3 | number;
  visible?: boolean;
  castShadow?: boolean;
  children?: readonly Node[];
}

const NO_TURN: Quaternion = [0, 0, 0, 1];

/** Replaces recursion, since a hierarchy may be deeper than the call stack. It is empty between calls. */
const waiting: Node[] = [];

/** Drops the options that were given as `undefined`. */
function given(options: object): object {
  return Object.fromEntries(Object.entries(options).filter(([, value]) => value !== undefined));
}

/**
 * A place in the hierarchy, which may show a mesh. Its matrix is parent T Rx Ry Rz S.
 *
 * @example
 * const cart = scene.add(new Node({ mesh: box(), position: [0, 0.5, 0] }));
 * cart.add(new Node({ mesh: sphere({ radius: 0.3 }), position: [0, 0.8, 0] }));
 * cart.setRotation(0, 30, 0); // The ball turns with it.
 */
export class Node extends Tracked {
  name = '';
  /** @internal The scene that this node is in. */
  scene: SceneRoot | undefined;
  /** The generation of its scene's move log that it is in. */
  #loggedIn = -1;
  #parent: Node | undefined;
  #children: Node[] = [];
  #mesh: Mesh | undefined;
  #material: Material | undefined;
  #visible = true;
  #castShadow: boolean | undefined;
  readonly #local = restingTransform();
  /** Made when it is first asked for, which for most nodes is never. */
  #world: Matrix4 | undefined;
  #stale = true;
  /** Whether the world matrix is known to be the identity, as a scene's usually is. Children then skip a product. */
  #inPlace = false;

  constructor({ children = [], ...options }: NodeOptions = {}) {
    super();
    assign(this, given(options));
    // Copied, since the list may be another node's `children`, which shrinks as each is moved.
    for (const child of [...children]) this.add(child);
  }

  get parent(): Node | undefined {
    return this.#parent;
  }
  get children(): readonly Node[] {
    return this.#children;
  }

  get mesh(): Mesh | undefined {
    return this.#mesh;
  }
  set mesh(mesh: Mesh | undefined) {
    this.#mesh = mesh ? instanceOf(Mesh, 'a Mesh')(mesh, 'mesh') : undefined;
    this.#restructured();
  }

  /** Without one, the mesh is drawn in a neutral glossy grey. */
  get material(): Material | undefined {
    return this.#material;
  }
  set material(material: Material | undefined) {
    this.#material = material ? instanceOf(Material, 'a Material')(material, 'material') : undefined;
    this.#restructured();
  }

  /** Hiding a node hides its children, and switches off the lights among them. */
  get visible(): boolean {
    return this.#visible;
  }
  set visible(visible: boolean) {
    this.#visible = flag(visible, 'visible');
    this.#restructured();
  }

  /** Left unset, a mesh casts shadows unless a node above it says no, and a light if it is among the four strongest. */
  get castShadow(): boolean | undefined {
    return this.#castShadow;
  }
  set castShadow(casts: boolean | undefined) {
    this.#castShadow = casts === undefined ? undefined : flag(casts, 'castShadow');
    this.#restructured();
  }

  get position(): Vector3 {
    return this.#part(POSITION, 3);
  }
  set position(position: Vector3) {
    if (position?.length !== 3) invalid('position', '3 numbers', position);
    this.setPosition(position[0], position[1], position[2]);
  }

  /** Degrees about X, Y and Z. */
  get rotation(): Vector3 {
    if (Number.isNaN(this.#local[ANGLES])) return vector3(anglesFromQuaternion(this.quaternion), 'rotation');
    return this.#part(ANGLES, 3);
  }
  set rotation(degrees: Vector3) {
    if (degrees?.length !== 3) invalid('rotation', '3 numbers', degrees);
    this.setRotation(degrees[0], degrees[1], degrees[2]);
  }

  get quaternion(): Quaternion {
    return this.#part(QUATERNION, 4);
  }
  set quaternion(quaternion: Quaternion) {
    const length = Math.hypot(...numbers<Quaternion>(4)(quaternion, 'quaternion'));
    for (let i = 0; i < 4; i++) this.#local[QUATERNION + i] = length > 0 ? quaternion[i] / length : NO_TURN[i];
    this.#local[ANGLES] = Number.NaN;
    this.#moved();
  }

  get scale(): Vector3 {
    return this.#part(SCALE, 3);
  }
  set scale(scale: Vector3 | number) {
    this.#store(SCALE, ...vector3(typeof scale === 'number' ? [scale, scale, scale] : scale, 'scale'), 'scale');
    this.#moved();
  }

  /** Sets `position` without making an array. */
  setPosition(x: number, y: number, z: number): void {
    this.#store(POSITION, x, y, z, 'position');
    this.#moved();
  }

  /** Sets `rotation` without making an array. */
  setRotation(x: number, y: number, z: number): void {
    this.#store(ANGLES, x, y, z, 'rotation');
    turnByAngles(this.#local, x, y, z);
    this.#moved();
  }

  /** From this node's space to the world's. The array is reused: copy it to keep it. */
  get worldMatrix(): Readonly<Matrix4> {
    if (this.#stale) this.#refresh();
    return this.#world as Matrix4;
  }

  /** @internal The same in a matrix of the caller's, which spares the node keeping one. */
  worldInto(world: Matrix4): Matrix4 {
    const parent = this.#parent;
    compose(world, this.#local);
    if (!parent) return world;
    if (parent.#stale) parent.#refresh();
    return parent.#inPlace ? world : multiply(world, parent.#world as Matrix4, world);
  }

  /** Makes `child` a child of this node, taking it from any other parent, and returns it. */
  add<T extends Node>(child: T): T {
    instanceOf(Node, 'a Node')(child, 'a child');
    if (child.#holds(this)) throw new CatchlightError('invalid-argument', 'a node cannot be put inside itself');
    child.remove();
    this.#children.push(child);
    child.#attach(this);
    return child;
  }

  /** Takes this node, with its children, out of its parent. */
  remove(): void {
    if (!this.#parent) return;
    const siblings = this.#parent.#children;
    // Emptying a node takes linear time, from either end.
    if (siblings.at(-1) === this) siblings.pop();
    else siblings.splice(siblings.indexOf(this), 1);
    this.#restructured();
    this.#attach(undefined);
  }

  /** This node and all below it, parents first. Nodes that `enters` refuses are left out with their children. */
  descendants(enters: (node: Node) => boolean = () => true): Node[] {
    const found: Node[] = [];
    const pending: Node[] = [this];
    for (let node = pending.pop(); node; node = pending.pop()) {
      if (!enters(node)) continue;
      found.push(node);
      for (let i = node.#children.length - 1; i >= 0; i--) pending.push(node.#children[i]);
    }
    return found;
  }

  /** The first node with that name, at or below this one. */
  find(name: string): Node | undefined {
    return this.descendants().find((node) => node.name === name);
  }

  override changed(): void {
    this.version = ++clock.now;
    if (this.scene) this.scene.nodesVersion = this.version;
  }

  /** @internal This node, if it is a scene. */
  asScene(): SceneRoot | undefined {
    return undefined;
  }

  #part<T extends readonly number[]>(at: number, length: T['length']): T {
    return Object.freeze(this.#local.slice(at, at + length)) as T;
  }

  #store(at: number, x: number, y: number, z: number, name: string): void {
    if (!(Number.isFinite(x) && Number.isFinite(y) && Number.isFinite(z))) invalid(name, '3 numbers', [x, y, z]);
    this.#local[at] = x;
    this.#local[at + 1] = y;
    this.#local[at + 2] = z;
  }

  #holds(node: Node): boolean {
    // A chain that is built from the top down adds only leaves, and so takes linear time.
    if (this.#children.length === 0) return node === this;
    for (let above: Node | undefined = node; above; above = above.#parent) if (above === this) return true;
    return false;
  }

  #restructured(): void {
    this.changed();
    if (this.scene) this.scene.structureVersion = this.version;
  }

  #attach(parent: Node | undefined): void {
    this.#parent = parent;
    for (const node of this.descendants()) {
      node.scene = node.#parent?.scene ?? node.asScene();
      node.#stale = true;
      node.#loggedIn = -1;
      if (node.asScene()) node.#restructured();
    }
    this.#restructured();
  }

  #staleParent(): Node | undefined {
    if (!this.#parent) return undefined;
    return this.#parent.#stale ? this.#parent : undefined;
  }

  /** From the top down. */
  #refreshAncestors(): void {
    for (let above = this.#staleParent(); above; above = above.#staleParent()) waiting.push(above);
    for (let above = waiting.pop(); above; above = waiting.pop()) above.#refresh();
  }

  #refresh(): void {
    if (this.#staleParent()) this.#refreshAncestors();
    this.#world = this.worldInto(this.#world ?? identity());
    this.#inPlace = this.#children.length > 0 && isIdentity(this.#world);
    this.#stale = false;
  }

  #moved(): void {
    this.changed();
    if (!this.#invalidate() || this.#children.length === 0) return;
    for (let parent: Node | undefined = this; parent; parent = waiting.pop()) {
      for (const child of parent.#children) if (child.#invalidate() && child.#children.length > 0) waiting.push(child);
    }
  }

  /** False where this node, and so all below it, were already known to have moved. */
  #invalidate(): boolean {
    const log = this.scene?.moves;
    const isLogged = this.#loggedIn === log?.generation;
    if (this.#stale && isLogged) return false;
    this.#stale = true;
    if (log && !isLogged) {
      this.#loggedIn = log.generation;
      log.add(this);
    }
    return true;
  }
}
