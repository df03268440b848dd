// Fits a small orthographic depth map to the occluders from each direction. They do not depend on the camera.
import { centerOf, cornersOf, radiusOf } from '../../scene/bounds.ts';
import type { Bounds, Vector3 } from '../../scene/index.ts';
import { axesFrom, dotProduct, minus, plus, times } from '../../scene/vector.ts';
import { LUMINANCE } from '../../shading/color.ts';
import { SHADOW_VIEW } from '../../shading/layouts.ts';
import { SKY_VIEW } from '../../shading/surroundings/far.ts';
import { viewProjection } from '../frustum.ts';
import type { ShadowMaps } from '../shadows.ts';
import { GOLDEN_ANGLE, type SkyCell } from './directions.ts';

/** Texels along a map's side. */
export const MAP_SIZE = 128;
/** The empty texels around the occluders. A point outside the map reads one of those. */
const BORDER = 2;
/** A map's depths span this many of the occluders' radii each way. */
const DEPTH_REACH = 2;
/** A cell without light still counts this much for its area, so that a point that faces no light gets a fair share. */
const LEAST_LIGHT = 0.02;

export interface SkyViews {
  readonly maps: Pick<ShadowMaps, 'views' | 'count' | 'size'>;
  /** SKY_VIEW records. */
  readonly records: Float32Array;
}

/** `box` is in frame space. */
export function fitSkyViews(cells: readonly SkyCell[], box: Bounds): SkyViews {
  const views = new Float32Array(cells.length * SHADOW_VIEW.floats);
  const records = new Float32Array(Math.max(cells.length, 1) * SKY_VIEW.floats);
  for (const [i, { direction, light, area, radius }] of cells.entries()) {
    const matrix = matrixFrom(direction, i * GOLDEN_ANGLE, box);
    const row = (index: number, scale: number, offset: number): number[] =>
      [0, 4, 8, 12].map((column) => matrix[column + index] * scale + (column === 12 ? offset : 0));
    const half = MAP_SIZE / 2;
    SHADOW_VIEW.write(views.subarray(i * SHADOW_VIEW.floats), { viewProjection: matrix, shadowChannel: LUMINANCE });
    SKY_VIEW.write(records.subarray(i * SKY_VIEW.floats), {
      column: row(0, half, half),
      row: row(1, -half, half),
      depth: row(2, 1, 0),
      direction,
      firstRow: i * MAP_SIZE,
      light: light + LEAST_LIGHT * area,
      area,
      penumbra: radius * radiusOf(box) * 2 * DEPTH_REACH,
      areaBelow: direction[1] < 0 ? area : 0,
    });
  }
  return { maps: { views, count: cells.length, size: MAP_SIZE }, records };
}

/** Each map is rolled its own way, so that the steps of their texels do not line up. */
function matrixFrom(back: Vector3, roll: number, box: Bounds): number[] {
  const level = axesFrom(back);
  const turned = (angle: number): Vector3 =>
    plus(times(level.right, Math.cos(angle)), times(level.up, Math.sin(angle)));
  const [right, up] = [turned(roll), turned(roll + Math.PI / 2)];
  const [eye, radius] = [centerOf(box), radiusOf(box)];
  const reach = (axis: Vector3): number =>
    (Math.max(radius / MAP_SIZE, ...cornersOf(box).map((corner) => dotProduct(minus(corner, eye), axis))) * MAP_SIZE) /
    (MAP_SIZE - 2 * BORDER);
  const spread = [reach(right), reach(up)] as const;
  return [
    ...viewProjection({
      eye,
      right,
      up,
      back,
      perspective: false,
      center: [0, 0],
      spread,
      near: -DEPTH_REACH * radius,
      far: DEPTH_REACH * radius,
    }),
  ];
}
