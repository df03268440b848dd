// SketchUp and others paint the back of a face by writing it again, wound the other way. Drawn from both sides, the two
// would fight over every pixel, so each must show its front alone.
import type { Geometry, Runs } from '../geometry/geometry.ts';
import type { Polygons } from '../geometry/polygons.ts';
import { ScratchMemory, withKernels } from '../kernels/kernels.ts';
import type { Sections } from './sections.ts';

/** A part's corners, by whether their face has a twin: the same outline, wound the other way, in another material. */
export interface Division {
  readonly single: Runs;
  readonly twinned: Runs;
}

/** For each part's runs, their division, or nothing where the part stays whole. */
export function divideByTwins(
  geometry: Geometry,
  { fans }: Polygons,
  sections: Sections,
  parts: readonly Uint32Array[],
): Promise<(Division | undefined)[]> {
  const { arrays, indices, vertexCount } = geometry;
  const materials = materialNumbers(sections, indices.length);
  return withKernels(async (kernels) => {
    const { call } = kernels;
    const hold = (values: ArrayBufferView): number => new ScratchMemory(kernels).hold(values);
    call.beginTwins(hold(arrays.positions), vertexCount, hold(indices), indices.length);
    if (!call.findTwins(hold(materials), materials.length, vertexCount, hold(fans), fans.length / 2)) return [];
    const hasTwin = kernels.view(Uint8Array, call.hasTwin.value, materials.length).slice();
    const scratch = new ScratchMemory(kernels);
    return parts.map((runs) => {
      const division = divide(runs, hasTwin);
      if (division.twinned.length === 0) return undefined;
      // A closed solid that touches another hides the faces that they share.
      const isTouchingSolid = division.single.length > 0 && call.isClosed(scratch.hold(runs), runs.length / 2);
      return isTouchingSolid ? undefined : division;
    });
  });
}

/** For each triangle, a number above 0 that stands for its material. */
function materialNumbers(sections: Sections, cornerCount: number): Uint32Array {
  const known = new Map<string | undefined, number>();
  const numbers = new Uint32Array(cornerCount / 3);
  sections.forEachRun('triangles', cornerCount, ({ material }, from, to) => {
    if (!known.has(material)) known.set(material, known.size + 1);
    numbers.fill(known.get(material) as number, from / 3, to / 3);
  });
  return numbers;
}

function divide(runs: Runs, hasTwin: Uint8Array): Division {
  const division = { twinned: [] as number[], single: [] as number[] };
  for (let at = 0; at < runs.length; at += 2) {
    for (let corner = runs[at]; corner < runs[at + 1]; corner += 3) {
      const list = hasTwin[corner / 3] ? division.twinned : division.single;
      if (list[list.length - 1] === corner) list[list.length - 1] += 3;
      else list.push(corner, corner + 3);
    }
  }
  return division;
}
