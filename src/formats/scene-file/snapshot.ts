import {
  type Animation,
  MAP_SLOTS,
  type Material,
  type Mesh,
  Node,
  Scene,
  Spin,
  type Texture,
  type Vector3,
} from '../../scene/index.ts';
import { anglesFromQuaternion } from '../../scene/matrix.ts';
import { shapeParametersOf } from '../../scene/shapes/parameters.ts';
import { pictureVersion } from '../../scene/texture.ts';
import type { Tracked } from '../../scene/tracked.ts';
import { modelVariants } from '../../scene/variants.ts';

/** An object's properties at one moment, by the names that a scene file gives them. */
export type PropertyValues = Record<string, unknown>;

/** What a hierarchy held at one moment. Changes name its parts by their places in these lists. */
export interface Snapshot {
  readonly nodes: readonly Node[];
  readonly materials: readonly Material[];
  readonly textures: readonly Texture[];
  readonly meshes: readonly Mesh[];
  readonly animations: readonly Animation[];
  /** Whether meshes change by themselves, as skins do. */
  readonly deforms: boolean;
  readonly states: Map<object, PropertyValues>;
}

/** Things that belong with a hierarchy though no node may use them. */
export interface Extras extends Partial<Pick<Scene, 'animations' | 'deformers'>> {
  materials?: Iterable<Material>;
  textures?: Iterable<Texture>;
  meshes?: Iterable<Mesh>;
}

/** A change of rotation by this little is rounding. */
const PARTS_OF_A_DEGREE = 1e9;

export function takeSnapshot(root: Node, extras: Extras): Snapshot {
  const nodes = root.descendants();
  const animations = [...(extras.animations ?? [])];
  const meshes = distinct([...nodes.map((node) => node.mesh), ...(extras.meshes ?? [])]);
  const varying = nodes.filter((node) => modelVariants.has(node));
  const ofVariants = varying.flatMap((node) => modelVariants.get(node)?.materials ?? []);
  const materials = distinct([...nodes.map((node) => node.material), ...(extras.materials ?? []), ...ofVariants]);
  const maps = materials.flatMap((material) => MAP_SLOTS.map((slot) => material[slot]));
  const textures = distinct([...maps, ...(extras.textures ?? [])]);

  const states = new Map<object, PropertyValues>();
  const spins = new Map(animations.filter((animation) => animation instanceof Spin).map((spin) => [spin.node, spin]));
  for (const node of nodes) states.set(node, Object.assign(stateOf(node, spins.get(node)), { parent: node.parent }));
  for (const node of varying)
    Object.assign(states.get(node) as PropertyValues, { variant: modelVariants.get(node)?.selected });
  for (const item of [...materials, ...textures]) states.set(item, stateOf(item));
  for (const { picture } of textures) states.set(picture, { version: pictureVersion(picture) });
  for (const mesh of meshes) states.set(mesh, { version: mesh.version, parameters: shapeParametersOf(mesh) });
  for (const animation of animations) {
    states.set(animation, { enabled: animation.enabled, rate: (animation as Spin).degreesPerSecond });
  }
  return { nodes, materials, textures, meshes, animations, deforms: !!extras.deformers?.length, states };
}

/** A node that spins is given as it stands at time 0. A scene is given as a plain node. */
export function stateOf(item: Tracked, spin?: Spin): PropertyValues {
  if (!(item instanceof Node)) return 'name' in item ? { name: item.name, ...item.values } : { ...item.values };
  const { name, mesh, material, position, scale, visible, castShadow } = item;
  const rotation = spin?.enabled ? restingRotation(spin) : item.rotation;
  const state = { name, mesh, material, position, rotation, scale, visible, castShadow };
  return item instanceof Scene ? state : Object.assign(state, item.values);
}

function restingRotation(spin: Spin): Vector3 {
  const [x, y, z] = anglesFromQuaternion(spin.rest).map((angle) => Math.round(angle * PARTS_OF_A_DEGREE));
  return [x / PARTS_OF_A_DEGREE, y / PARTS_OF_A_DEGREE, z / PARTS_OF_A_DEGREE];
}

/** The properties that are not as they were. One that is no longer set is `null`. */
export function differences(before: PropertyValues, after: PropertyValues): PropertyValues {
  const keys = Object.keys(after).filter((key) => !same(before[key], after[key]));
  return Object.fromEntries(keys.map((key) => [key, after[key] ?? null]));
}

function same(a: unknown, b: unknown): boolean {
  return a === b || (Array.isArray(a) && Array.isArray(b) && a.length === b.length && a.every((x, i) => x === b[i]));
}

function distinct<T>(items: (T | undefined)[]): T[] {
  return [...new Set(items)].filter((item) => item !== undefined);
}

/** What a node that has just been made holds. */
export const NEW_NODE: PropertyValues = {
  name: '',
  position: [0, 0, 0],
  rotation: [0, 0, 0],
  scale: [1, 1, 1],
  visible: true,
};
