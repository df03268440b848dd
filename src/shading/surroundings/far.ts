// Occlusion by what is large, hidden or off the screen: each point is looked up in depth maps from many directions.
import {
  add,
  atLeast,
  clamp,
  div,
  dot,
  each,
  type Float,
  floor,
  greater,
  loop,
  max,
  mirror,
  mul,
  shortcut,
  square,
  sub,
  TINY,
  toIndex,
  type Vec4,
  where,
} from '../../language/index.ts';
import { Layout } from '../../language/layout.ts';
import type { ImageKernel, KernelInputs } from '../filters/kernel.ts';
import { atGuidePoint, COARSE, type GuidePoint, type GuideView } from './guide.ts';
import { packOpenness } from './texels.ts';

/** One of the directions, and its map in the atlas. */
export const SKY_VIEW = new Layout({
  /** Rows that multiply (x, y, z, 1), and give the column, the row within the map, and the depth. */
  column: 4,
  row: 4,
  depth: 4,
  direction: 3,
  firstRow: 1,
  /** Its cell's shares of the sky's light and of the sphere, and the latter again where it is below the horizon. */
  light: 1,
  area: 1,
  areaBelow: 1,
  /** The radius of the penumbra that its cell makes, for each unit of depth from a blocker. */
  penumbra: 1,
});

/** Stands for a weight of all directions together that is too small to divide by. */
const LEAST_WEIGHT = 1e-5;
const FAINTEST_SHADOW = 0.005;
/** In lifts. */
const WIDEST_PENUMBRA = 12;
/** The sums: the four weights of the open directions, the same of all directions, and the blocked light's sharpness. */
const SUMS = { open: 0, all: 4, sharpness: 8, count: 9 } as const;

function sumDirections(inputs: KernelInputs, view: GuideView, point: GuidePoint): readonly Float[] {
  const { position, normal, toEye, texelWidth, offFloor } = point;
  const atlas = inputs.images[1];
  // A floor needs no lift, and so the maps show exactly where things touch it.
  const lifted: Vec4 = [...add(position, mul(normal, mul(view.lift, offFloor))), 1];
  const mirrored = mirror(toEye, normal);
  const last = sub(view.mapSize, 1);
  return loop(toIndex(view.directions), Array<Float>(SUMS.count).fill(0), (index, before) => {
    const sky = inputs.record(SKY_VIEW, index);
    const facing = dot(normal, sky.direction);
    return shortcut(greater(facing, 0), before, () => {
      const [column, row] = each(clamp([dot(sky.column, lifted), dot(sky.row, lifted)], 0, last), floor);
      const beyond = sub(atlas.load([column, add(row, sky.firstRow)])[0], max(dot(sky.depth, lifted), 0));
      const isOpen = atLeast(0, beyond);
      const cosine = max(facing, 0);
      const matt = mul(cosine, sky.light);
      const glossy = mul(matt, square(square(square(max(dot(mirrored, sky.direction), 0)))));
      const weights = [matt, glossy, mul(cosine, sky.area), mul(cosine, sky.areaBelow)];
      const sharpness = where(greater(beyond, 0), div(matt, add(mul(beyond, sky.penumbra), texelWidth)), 0);
      return add(before, [...where(isOpen, weights, 0), ...weights, sharpness]);
    });
  });
}

/**
 * Reads the guide and the atlas, and its buffer holds the SKY_VIEW records. It gives the radius of the point's penumbrae,
 * as a harmonic mean so that near blockers decide, then its normal, and then the openness.
 */
export const LOOK_UP_DEPTHS: ImageKernel = {
  key: 'look up depths',
  run: (inputs) =>
    atGuidePoint(inputs, COARSE, (point, view) => {
      const sums = sumDirections(inputs, view, point);
      const share = (i: number, otherwise: Float): Float =>
        div(add(sums[SUMS.open + i], mul(otherwise, LEAST_WEIGHT)), add(sums[SUMS.all + i], LEAST_WEIGHT));
      const all = share(2, 1);
      const matt = share(0, all);
      // Beyond the outermost shadow, it is as if a little of the light were blocked from far away.
      const faintest = mul(sums[SUMS.all], FAINTEST_SHADOW);
      const blocked = add(sub(sums[SUMS.all], sums[SUMS.open]), faintest);
      const radius = div(blocked, add(sums[SUMS.sharpness], div(faintest, mul(view.lift, WIDEST_PENUMBRA)), TINY));
      return [radius, point.packedNormal, ...packOpenness({ matt, glossy: share(1, matt), all, below: share(3, all) })];
    }),
};
