import type { LoadContext } from '../context.ts';

/** A disk's sector holds this many whole records of a binary STL file. Exporters write such triangles only singly. */
const LEAST_RUN = 9;

/** Warns of a run of triangles whose corners are all at zero, as a failed copy or download leaves in a binary file. */
export function warnOfZeroes(
  points: ArrayLike<number>,
  indices: Uint32Array,
  name: string,
  context: LoadContext,
): void {
  const count = indices.length / 3;
  const isAtZero = (corner: number): boolean => {
    const at = indices[corner] * 3;
    return points[at] === 0 && points[at + 1] === 0 && points[at + 2] === 0;
  };
  const isZeroed = (triangle: number): boolean =>
    isAtZero(triangle * 3) && isAtZero(triangle * 3 + 1) && isAtZero(triangle * 3 + 2);
  for (let triangle = 0; triangle < count; triangle += LEAST_RUN) {
    if (!isZeroed(triangle)) continue;
    let [first, last] = [triangle, triangle];
    while (first > 0 && isZeroed(first - 1)) first--;
    while (last + 1 < count && isZeroed(last + 1)) last++;
    if (last + 1 - first < LEAST_RUN) continue;
    context.warn(`${name}: triangles ${first + 1} to ${last + 1} are all zeros: the file may be damaged`);
    return;
  }
}
