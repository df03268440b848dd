// Chooses what is drawn into the sky's depth maps, and how many of those the scene can afford.
import { boundsOfPoints, isEmpty, radiusOf } from '../../scene/bounds.ts';
import { type Bounds, colorToRgb, type Mesh, type Picture, srgbToLinear, type Vector3 } from '../../scene/index.ts';
import { pictureVersion } from '../../scene/texture.ts';
import { minus, plus, times } from '../../scene/vector.ts';
import type { DrawList } from '../draw-list.ts';
import { boxOf, type Draw } from '../draws.ts';
import { Memo } from '../memo.ts';
import { boxAround, findFloor, type Placed } from './floor.ts';
import { proxyOf } from './proxy.ts';

/** A proxy's cells are at most this share of the occluders' diagonal. */
export const PROXY_CELL = 1 / 64;
/** Occluders of fewer triangles in all, and meshes of fewer, are drawn as they are. */
const FEWEST_SIMPLIFIED = { scene: 8000, mesh: 200 } as const;
const MOST_DIRECTIONS = 32;
/** With fewer, each would show as a shadow of its own, and only the screen is searched. */
const FEWEST_DIRECTIONS = 16;
/** The triangles that all maps together may take, and what an instance and a draw cost in triangles. */
const BUDGET = { triangles: 3_000_000, instance: 20, draw: 200 } as const;
/** A picture's mean colour is taken from about this many texels. */
const COLOR_SAMPLES = 251;

export interface Occluders {
  /** The frame's draws, marked as floor or as occluders, and then the proxies. */
  readonly draws: readonly Draw[];
  /** In world space. */
  readonly box: Bounds;
  readonly floor: Bounds | undefined;
  readonly directions: number;
  readonly simplified: boolean;
  readonly albedo: Vector3;
}

/** What becomes of a draw: a part of the floor, no occluder, one as it is, or a proxy with this many cells. */
type Role = 'floor' | 'none' | 'whole' | number;

export class OccluderFinder {
  readonly #latest = new Memo<Bounds, { of: readonly Draw[]; occluders: Occluders }[]>();
  readonly #marked = new Memo<readonly Draw[], { key: string; draws: readonly Draw[] }[]>();
  readonly #proxies = new Memo<Mesh, Mesh>();
  readonly #colors = new Memo<Picture, Vector3>();

  /** The same object until something moves, and the same `draws` until their roles change. */
  of(list: DrawList, draws: readonly Draw[]): Occluders {
    const slot = this.#latest.get(list.bounds, 0, () => []);
    if (slot[0]?.of !== draws) slot[0] = { of: draws, occluders: this.#find(list, draws) };
    return slot[0].occluders;
  }

  #find(list: DrawList, draws: readonly Draw[]): Occluders {
    const placed = draws
      .filter(isSolid)
      .map((draw) => ({ draw, box: boxOf(list, draw) }))
      .filter(({ box }) => !isEmpty(box));
    const floor = findFloor(list, placed);
    const blockers = placed.filter(({ draw }) => !floor?.draws.has(draw) && draw.blocksLight);
    const box = list.bulk ? overlap(boxAround(blockers), list.bulk) : boxAround(blockers);
    const simplified = trianglesOf(blockers.map(({ draw }) => draw)) > FEWEST_SIMPLIFIED.scene;
    const cell = simplified ? 2 * radiusOf(box) * PROXY_CELL : 0;
    const roles = new Map<Draw, Role>(blockers.map(({ draw }) => [draw, roleOf(list, draw, cell)]));
    const marked = this.#mark(
      draws,
      draws.map((draw) => (floor?.draws.has(draw) ? 'floor' : (roles.get(draw) ?? 'none'))),
    );
    const directions = isEmpty(box) || !(radiusOf(box) > 0) ? 0 : affordable(marked.filter(({ occludes }) => occludes));
    return { draws: marked, box, floor: floor?.box, directions, simplified, albedo: this.#meanAlbedo(blockers) };
  }

  #mark(draws: readonly Draw[], roles: readonly Role[]): readonly Draw[] {
    const slot = this.#marked.get(draws, 0, () => []);
    const key = `${roles}`;
    if (slot[0]?.key === key) return slot[0].draws;
    const proxies = draws.flatMap((draw, i) => {
      const cells = roles[i];
      if (typeof cells !== 'number') return [];
      const mesh = this.#proxies.get(draw.mesh, draw.mesh.version, () => proxyOf(draw.mesh, cells), cells);
      return mesh.primitiveCount > 0 ? { ...draw, mesh, visible: false, castsShadow: false, occludes: true } : [];
    });
    const own = draws.map((draw, i) => ({ ...draw, isFloor: roles[i] === 'floor', occludes: roles[i] === 'whole' }));
    slot[0] = { key, draws: [...own, ...proxies] };
    return slot[0].draws;
  }

  /** Each draw counts by the surface of its box. */
  #meanAlbedo(blockers: readonly Placed[]): Vector3 {
    let [sum, weights]: [Vector3, number] = [[0, 0, 0], Number.MIN_VALUE];
    for (const { draw, box } of blockers) {
      const { diffuse, map } = draw.material;
      const [x, y, z] = minus(box.max, box.min);
      const weight = x * y + y * z + z * x;
      const texel = map
        ? this.#colors.get(map.picture, pictureVersion(map.picture), () => meanColor(map.picture))
        : [1, 1, 1];
      const [red, green, blue] = colorToRgb(diffuse).map((part, i) => Math.min(Math.max(part, 0), 1) * texel[i]);
      sum = plus(sum, times([red, green, blue], weight));
      weights += weight;
    }
    return times(sum, 1 / weights);
  }
}

function isSolid({ mesh, material }: Draw): boolean {
  return mesh.topology === 'triangles' && material.model !== 'shadow-catcher';
}

function overlap(a: Bounds, b: Bounds): Bounds {
  const within = (corner: Vector3): number[] => corner.map((part, i) => Math.min(Math.max(part, b.min[i]), b.max[i]));
  return isEmpty(a) ? a : boundsOfPoints([...within(a.min), ...within(a.max)]);
}

function trianglesOf(draws: readonly Draw[]): number {
  return draws.reduce((sum, { mesh, count }) => sum + mesh.primitiveCount * count, 0);
}

/** Clustering would scramble a cut-out's UVs. The number of cells goes in steps, so that a proxy outlasts small moves. */
function roleOf(list: DrawList, draw: Draw, cell: number): Role {
  const { mesh, packed, first } = draw;
  if (cell === 0 || mesh.primitiveCount < FEWEST_SIMPLIFIED.mesh || packed.features.alpha === 'mask') return 'whole';
  const { min, max } = boxOf(list, { first, count: 1 });
  const cells = Math.min(Math.max(...minus(max, min)) / cell, 1 / PROXY_CELL);
  return Math.ceil(Math.SQRT2 ** Math.ceil(2 * Math.log2(Math.max(cells, 2))));
}

function affordable(draws: readonly Draw[]): number {
  const cost = draws.reduce((sum, { count }) => sum + count * BUDGET.instance + BUDGET.draw, trianglesOf(draws));
  const directions = Math.min(Math.floor(BUDGET.triangles / cost / 8) * 8, MOST_DIRECTIONS);
  return draws.length > 0 && directions >= FEWEST_DIRECTIONS ? directions : 0;
}

function meanColor({ data, width, height }: Picture): Vector3 {
  let sum: Vector3 = [0, 0, 0];
  for (let i = 0; i < COLOR_SAMPLES; i++) {
    const [x, y] = [((i * Math.SQRT2) % 1) * width, ((i + 0.5) / COLOR_SAMPLES) * height].map(Math.floor);
    const [red, green, blue] = [0, 1, 2].map((part) => srgbToLinear(data[(y * width + x) * 4 + part] / 255));
    sum = plus(sum, [red, green, blue]);
  }
  return times(sum, 1 / COLOR_SAMPLES);
}
