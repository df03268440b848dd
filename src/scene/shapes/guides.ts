// Guide lines: axes and a grid. They have no normals, so they are unlit.
import { positive } from '../checks.ts';
import { Mesh } from '../mesh.ts';
import { madeFrom, segmentCount, withDefaults } from './parameters.ts';

export interface AxesOptions {
  /** [1] */
  length?: number;
}

export interface GridOptions {
  /** [10] */
  size?: number;
  /** Cells along each side. [10] */
  segments?: number;
}

/** X in red, Y in green and Z in blue, from the origin. The colours multiply the material's. */
export function axes(options: AxesOptions = {}): Mesh {
  const { length } = withDefaults(options, { length: [1, positive] });
  const positions = Float32Array.of(0, 0, 0, length, 0, 0, 0, 0, 0, 0, length, 0, 0, 0, 0, 0, 0, length);
  const tints = [
    [1, 0.08, 0.08],
    [0.1, 0.85, 0.1],
    [0.1, 0.25, 1],
  ];
  const colors = tints.flatMap((tint) => [...tint, ...tint]);
  return madeFrom('axes', options, new Mesh({ topology: 'lines', positions, colors }));
}

/** Square cells at y = 0, centred on the origin. */
export function grid(options: GridOptions = {}): Mesh {
  const { size, segments } = withDefaults(options, { size: [10, positive], segments: [10, segmentCount(1)] });
  const edge = size / 2;
  const positions: number[] = [];
  for (let step = 0; step <= segments; step++) {
    const at = size * (step / segments) - edge;
    positions.push(at, 0, -edge, at, 0, edge);
    positions.push(-edge, 0, at, edge, 0, at);
  }
  return madeFrom('grid', options, new Mesh({ topology: 'lines', positions }));
}
