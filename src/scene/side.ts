// The side from which a subject is shown when nobody has asked for one.
import type { Vector3 } from './checks.ts';
import { RADIANS_PER_DEGREE } from './matrix.ts';
import { areaVector, type SampledPrimitive } from './samples.ts';
import { type Axes, axesFrom, crossProduct, dotProduct, plus, times } from './vector.ts';

/** In degrees. */
export interface OrbitAngles {
  readonly azimuth: number;
  readonly elevation: number;
}

export const THREE_QUARTER_VIEW: OrbitAngles = { azimuth: 35, elevation: 25 };
/** The same view from each of the eight corners, in the order of preference. */
const VIEWS: readonly OrbitAngles[] = /* @__PURE__ */ [25, -25].flatMap((elevation) =>
  [35, -35, 145, -145].map((azimuth) => ({ azimuth, elevation })),
);
/** The usual view is given up where it shows less than this share of what the best one does. */
const NEXT_TO_NOTHING = 0.02;
/** Another is good enough with this share. */
const ENOUGH = 0.9;

export function orbitAxes(angles: OrbitAngles): Axes {
  const [azimuth, elevation] = [angles.azimuth * RADIANS_PER_DEGREE, angles.elevation * RADIANS_PER_DEGREE];
  const level: Vector3 = [Math.sin(azimuth), 0, Math.cos(azimuth)];
  const back = plus(times(level, Math.cos(elevation)), [0, Math.sin(elevation), 0]);
  return axesFrom(back, plus(times(level, -Math.sin(elevation)), [0, Math.cos(elevation), 0]));
}

/** The three-quarter view, unless a one-sided subject has its back to it. */
export function sideThatShows(samples: readonly SampledPrimitive[]): OrbitAngles {
  const isOneSided = ({ node, corners }: SampledPrimitive): boolean =>
    corners.length === 3 && node.material?.doubleSided === false;
  if (!samples.every(isOneSided)) return THREE_QUARTER_VIEW;
  const fronts = samples.map(frontOf);
  const areas = VIEWS.map((view) => {
    const { back } = orbitAxes(view);
    return fronts.reduce((sum, front) => sum + Math.max(dotProduct(front, back), 0), 0);
  });
  const most = Math.max(...areas);
  return areas[0] < NEXT_TO_NOTHING * most
    ? VIEWS[areas.findIndex((area) => area >= ENOUGH * most)]
    : THREE_QUARTER_VIEW;
}

/** A mirroring transform reverses the winding, and keeps the outside as the front. */
function frontOf({ node: { worldMatrix: m }, corners }: SampledPrimitive): Vector3 {
  const determinant = dotProduct(crossProduct([m[0], m[1], m[2]], [m[4], m[5], m[6]]), [m[8], m[9], m[10]]);
  return times(areaVector(corners), determinant < 0 ? -1 : 1);
}
