// Chooses the directions that the scene's depth is drawn from. Each stands for a cell of the sky.
import type { Vector3 } from '../../scene/index.ts';
import { dotProduct, lengthOf, plus, times, unit } from '../../scene/vector.ts';
import { LUMINANCE } from '../../shading/color.ts';
import type { Patch } from '../sky-survey.ts';

export interface SkyCell {
  readonly direction: Vector3;
  /** Its shares of the sky's light and of the sphere. */
  readonly light: number;
  readonly area: number;
  /** In radians: the root of the mean square of how far its light is from that direction. */
  readonly radius: number;
}

/** A cell's importance is its light, and this much of its area. */
const AREA_WEIGHT = 0.7;
/** How much the lower half matters beside the upper, where a floor hides most of it and where none does. */
const BELOW = { floor: 0.25, open: 0.6 } as const;
/** Even light is cut from this many patches. */
const EVEN_PATCHES = 768;
export const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));

interface Item extends Omit<SkyCell, 'radius'> {
  readonly importance: number;
}

/** A Fibonacci lattice. */
function evenPatches(): Patch[] {
  return Array.from({ length: EVEN_PATCHES }, (_, i) => {
    const y = 1 - (2 * i + 1) / EVEN_PATCHES;
    const ring = Math.sqrt(1 - y * y);
    return {
      direction: [ring * Math.cos(i * GOLDEN_ANGLE), y, ring * Math.sin(i * GOLDEN_ANGLE)],
      solidAngle: 1,
      power: [1, 1, 1],
    };
  });
}

/** Median cut (Debevec 2005): the cell whose light is furthest from one direction is halved, until there are enough. */
export function cutSky(count: number, hasFloor: boolean, patches: readonly Patch[] = evenPatches()): SkyCell[] {
  const below = hasFloor ? BELOW.floor : BELOW.open;
  const weightOf = ({ direction }: Patch): number => (direction[1] < 0 ? below : 1);
  const lights = patches.map((patch) => dotProduct(patch.power, LUMINANCE) * weightOf(patch));
  const allLight = lights.reduce((a, b) => a + b, Number.MIN_VALUE);
  const allArea = patches.reduce((sum, { solidAngle }) => sum + solidAngle, 0);
  const items = patches.map((patch, i): Item => {
    const [light, area] = [lights[i] / allLight, patch.solidAngle / allArea];
    return { direction: patch.direction, light, area, importance: light + AREA_WEIGHT * area * weightOf(patch) };
  });
  const halves = [
    items.filter(({ direction }) => direction[1] >= 0),
    items.filter(({ direction }) => direction[1] < 0),
  ];
  const cells = halves.filter((half) => half.length > 0).map(cellOf);
  while (cells.length < count) {
    cells.sort((a, b) => a.error - b.error);
    if (cells[cells.length - 1].items.length === 1) break;
    cells.push(...halved(cells.pop() as Cell).map(cellOf));
  }
  return cells;
}

interface Cell extends Item, SkyCell {
  readonly items: readonly Item[];
  readonly error: number;
}

function cellOf(items: readonly Item[]): Cell {
  const sumOf = (field: 'light' | 'area' | 'importance'): number => items.reduce((sum, item) => sum + item[field], 0);
  const resultant = items.reduce((sum: Vector3, item) => plus(sum, times(item.direction, item.importance)), [0, 0, 0]);
  const importance = sumOf('importance');
  const spread = Math.max(1 - lengthOf(resultant) / importance, 0);
  const error = items.length > 1 ? importance * Math.sqrt(spread) : -1;
  return {
    items,
    direction: unit(resultant),
    light: sumOf('light'),
    area: sumOf('area'),
    importance,
    error,
    radius: Math.sqrt(2 * spread),
  };
}

function halved({ items, direction, importance }: Cell): Item[][] {
  const spreadAlong = (axis: number): number =>
    items.reduce((sum, item) => sum + item.importance * (item.direction[axis] - direction[axis]) ** 2, 0);
  const spreads = [0, 1, 2].map(spreadAlong);
  const axis = spreads.indexOf(Math.max(...spreads));
  const sorted = items.toSorted((a, b) => a.direction[axis] - b.direction[axis]);
  let [middle, before] = [1, sorted[0].importance];
  while (middle < sorted.length - 1 && before + sorted[middle].importance / 2 < importance / 2)
    before += sorted[middle++].importance;
  return [sorted.slice(0, middle), sorted.slice(middle)];
}
