// Occlusion by what is too fine for the depth maps, from the guide's own texels.
import {
  add,
  clamp,
  div,
  dot,
  each,
  type Float,
  floor,
  greater,
  inverseSqrt,
  max,
  mul,
  square,
  sub,
  sum,
  type Vec2,
  where,
  xyz,
} from '../../language/index.ts';
import { type KernelInputs, loadClamped } from '../filters/kernel.ts';
import type { GuidePoint, GuideView } from './guide.ts';

/** The horizon is searched for along this many lines. Every other one has the second steps, as shares of the reach. */
const SPOKES = 8;
const STEPS = [
  [0.2, 0.75],
  [0.4, 1],
];
/** In the guide's texels. */
const SHORTEST_REACH = 3;
const LONGEST_REACH = 20;
/** The sine below which a rise is taken for the facets of a smooth surface. */
const FLATTEST = 0.12;

/** Horizon-based ambient occlusion (Bavoil, Sainz and Dimitrov 2008). What lies beyond twice the reach leaves no halo. */
export function opennessNearby({ pixel, images: [guide] }: KernelInputs, view: GuideView, point: GuidePoint): Float {
  const { position, normal, texelWidth } = point;
  const texels = clamp(div(view.reach, texelWidth), SHORTEST_REACH, LONGEST_REACH);
  const fading = div(1, square(mul(texels, texelWidth, 2)));
  const nearest = square(mul(texelWidth, 0.25));
  const middle = add(pixel, 0.5);
  const riseAt = (offset: Vec2): Float => {
    const other = loadClamped(guide, each(add(middle, mul(offset, texels)), floor));
    const apart = sub(xyz(other), position);
    const distanceSquared = add(dot(apart, apart), nearest);
    const sine = mul(dot(apart, normal), inverseSqrt(distanceSquared));
    return where(greater(other[3], 0), mul(sub(sine, FLATTEST), max(sub(1, mul(distanceSquared, fading)), 0)), 0);
  };
  const hidden = Array.from({ length: SPOKES }, (_, spoke) => {
    const angle = ((spoke + 0.3) * 2 * Math.PI) / SPOKES;
    return max(0, ...STEPS[spoke % 2].map((step) => riseAt([Math.cos(angle) * step, Math.sin(angle) * step])));
  });
  return sub(1, mul(sum(hidden), 1 / (SPOKES * (1 - FLATTEST))));
}
