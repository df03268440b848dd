// Chooses the lights that cast shadows, and the meshes that their shadow maps hold.
import { centerOf, isEmpty, radiusOf } from '../scene/bounds.ts';
import { type Bounds, colorToRgb } from '../scene/index.ts';
import { lengthOf, minus } from '../scene/vector.ts';
import { luminance } from '../shading/color.ts';
import type { CameraView } from './camera-view.ts';
import type { DrawList } from './draw-list.ts';
import { boxOf } from './draws.ts';
import { groundLevel } from './ground.ts';
import { BOX } from './instances.ts';
import type { PlacedLight } from './lights.ts';

/** How many lights cast shadows, unless more have `castShadow` set to true. */
const CASTING_LIGHTS = 4;
/** A floor is thinner than this share of the scene's width. */
const FLOOR_THICKNESS = 1e-6;
/** Things may sink into a floor by this share of the scene's height, where it covers this share of the scene's foot. */
const DEEPEST_FOOT = 0.03;
const LEAST_COVER = 0.99;
const Y = 1;

export interface Casting {
  readonly lights: readonly PlacedLight[];
  /** Around all that can cast a shadow, in frame space. */
  readonly casters: Bounds;
  /** The first slots of the batches that no light is under, and that shadow maps therefore leave out. */
  readonly floors: readonly number[];
}

/** `undefined` where there can be no shadow. */
export function chooseCasting(
  all: readonly PlacedLight[],
  bounds: Bounds,
  findFloors: () => Floors,
  cameraView: CameraView,
): Casting | undefined {
  const box = cameraView.box(bounds);
  const lights = castingLights(all, box, cameraView.scale);
  if (lights.length === 0) return undefined;
  const fromAbove = lights.every(({ light, position, backward }) =>
    light.type === 'directional' ? backward[Y] >= 0 : position[Y] >= box.min[Y],
  );
  const { floors, raised } = fromAbove ? findFloors() : { floors: [], raised: bounds };
  return isEmpty(raised) ? undefined : { lights, casters: cameraView.box(raised), floors };
}

/** The lights whose `castShadow` is true, and then the strongest of the unset ones. */
function castingLights(lights: readonly PlacedLight[], box: Bounds, scale: number): PlacedLight[] {
  const chosen = lights.filter(({ light }) => light.castShadow);
  const strengthOf = strengthMeter(box, scale);
  const ranked = lights
    .filter(({ light }) => light.castShadow === undefined)
    .map((placed) => ({ placed, strength: strengthOf(placed) }))
    .filter(({ strength }) => strength > 0)
    .sort((a, b) => b.strength - a.strength);
  return [...chosen, ...ranked.slice(0, Math.max(0, CASTING_LIGHTS - chosen.length)).map(({ placed }) => placed)];
}

/** Measures lights at the middle of a box, but from no nearer than its radius. One that cannot reach it gives 0. */
function strengthMeter(box: Bounds, scale: number): (placed: PlacedLight) => number {
  const [middle, radius] = [centerOf(box), radiusOf(box) / scale];
  return ({ light, position }) => {
    const brightness = light.luminousIntensity * (luminance(colorToRgb(light.color)) as number);
    if (light.type === 'directional') return brightness;
    const distance = Math.max(lengthOf(minus(position, middle)) / scale, radius);
    if (light.range && light.range < distance - radius) return 0;
    const [constant, linear, quadratic] = light.attenuation;
    return brightness / (constant + (linear + quadratic * distance) * distance);
  };
}

export interface Floors {
  readonly floors: Casting['floors'];
  /** Around everything else, in world space. */
  readonly raised: Bounds;
}

/** The greatest height that counts as the scene's bottom. The box of a tilted thing reaches below the floor that it is on. */
function bottomOf(list: DrawList): number {
  const { min, max } = list.bounds;
  const [width, height, depth] = minus(max, min);
  const thickness = Math.max(width, depth) * FLOOR_THICKNESS;
  const sheet = list.batches
    .filter(({ count }) => count === 1)
    .map((batch) => boxOf(list, batch))
    .find((box) => {
      const [across, up, along] = minus(box.max, box.min);
      return up <= thickness && across * along >= width * depth * LEAST_COVER && box.max[Y] > min[Y] + thickness;
    });
  return (sheet && sheet.max[Y] <= groundLevel(list) + height * DEEPEST_FOOT ? sheet.max[Y] : min[Y]) + thickness;
}

/** Floors are flat, level and at the bottom of the scene. */
export function floorsOf(list: DrawList): Floors {
  const { bounds, instances, batches } = list;
  const height = bottomOf(list);
  const floors: number[] = [];
  const min: [number, number, number] = [Infinity, Infinity, Infinity];
  const max: typeof min = [-Infinity, -Infinity, -Infinity];
  for (const { first, count } of batches) {
    let isFloor = true;
    // A wide floor may share its batch with small things that stand on it.
    for (let slot = first; slot < first + count; slot++) {
      const box = instances.boxAround(slot, slot + 1);
      if (!(box[BOX.max + Y] > height)) continue;
      isFloor = false;
      for (let axis = 0; axis < 3; axis++) {
        min[axis] = Math.min(min[axis], Math.max(box[BOX.min + axis], bounds.min[axis]));
        max[axis] = Math.max(max[axis], Math.min(box[BOX.max + axis], bounds.max[axis]));
      }
    }
    if (isFloor) floors.push(first);
  }
  return { floors, raised: { min, max } };
}
