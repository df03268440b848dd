import { checkLimit } from '../../scene/limits.ts';
import type { Node } from '../../scene/node.ts';
import { readBlocks } from '../blocks.ts';
import type { LoadContext, SourceFile } from '../context.ts';
import { corrupt } from '../faults.ts';
import { warnOfZeroes } from '../geometry/damage.ts';
import { Geometry } from '../geometry/geometry.ts';
import { BAD_COORDINATE, firstBadVertex, place } from '../geometry/origin.ts';
import { type Kernels, ScratchMemory, withKernels } from '../kernels/kernels.ts';
import { STL_RECORD_BYTES } from '../kernels/layouts.ts';
import { fileNode } from '../names.ts';
import { applyColors } from './colors.ts';
import { declaredTriangles, HEADER_BYTES, TITLE_BYTES } from './layout.ts';

/** A closed surface has half as many vertices as triangles, and an open one a few more. */
const VERTICES_PER_TRIANGLE = 0.51;

/** The triangles of a binary file, with the corners at one place joined into one vertex. */
interface Records {
  readonly points: Float32Array;
  readonly indices: Uint32Array;
  /** The spare bytes of each record, unless all are zero. */
  readonly colors: Uint16Array | undefined;
}

/** The distinct points that the kernels have numbered. */
export function weldedPoints(kernels: Kernels): Float32Array {
  return kernels.view(Float32Array, kernels.call.tableTriples(), kernels.call.tableCount() * 3).slice();
}

async function readRecords(file: SourceFile, total: number, kernels: Kernels, context: LoadContext): Promise<Records> {
  const [recordScratch, indexScratch, colorScratch] = [
    new ScratchMemory(kernels),
    new ScratchMemory(kernels),
    new ScratchMemory(kernels),
  ];
  const indices = new Uint32Array(total * 3);
  let colors: Uint16Array | undefined;
  let done = 0;
  kernels.call.beginTable(total * VERTICES_PER_TRIANGLE);
  await readBlocks(file, HEADER_BYTES, context, (block) => {
    const count = Math.min(total - done, Math.floor(block.length / STL_RECORD_BYTES));
    const blockIndices = indexScratch.reserve(count * 3 * Uint32Array.BYTES_PER_ELEMENT);
    const blockColors = colorScratch.reserve(count * Uint16Array.BYTES_PER_ELEMENT);
    if (kernels.call.weldRecords(recordScratch.hold(block), count, blockIndices, blockColors)) {
      colors ??= new Uint16Array(total);
      colors.set(kernels.view(Uint16Array, blockColors, count), done);
    }
    indices.set(kernels.view(Uint32Array, blockIndices, count * 3), done * 3);
    done += count;
    return done === total ? 'done' : count * STL_RECORD_BYTES;
  });
  return { points: weldedPoints(kernels), indices, colors };
}

function triangleCount({ name, size }: SourceFile, head: Uint8Array, context: LoadContext): number {
  if (size < HEADER_BYTES) throw corrupt(name, `byte ${size}`, 'the file is cut short in its header');
  const declared = declaredTriangles(head);
  const room = (size - HEADER_BYTES) / STL_RECORD_BYTES;
  // A program that writes to a pipe cannot go back to fill in the count.
  const count = declared === 0 && Number.isInteger(room) ? room : declared;
  if (count === 0) throw corrupt(name, `byte ${TITLE_BYTES}`, 'the file has no triangles');
  if (count > room) {
    const cause = `the file is cut short: it declares ${count} triangles and holds ${Math.floor(room)}`;
    throw corrupt(name, `byte ${size}`, cause);
  }
  checkLimit('triangles', count, `the number of triangles in ${name}`);
  if (room >= count + 1) context.warn(`${name}: the data after its ${count} triangles is ignored`);
  return count;
}

export async function readBinaryStl(file: SourceFile, head: Uint8Array, context: LoadContext): Promise<Node> {
  const total = triangleCount(file, head, context);
  const { points, indices, colors } = await withKernels((kernels) => readRecords(file, total, kernels, context));
  const bad = firstBadVertex(points);
  if (bad >= 0) {
    const triangle = Math.floor(indices.indexOf(bad) / 3) + 1;
    throw corrupt(file.name, `triangle ${triangle}`, BAD_COORDINATE);
  }
  warnOfZeroes(points, indices, file.name, context);
  const geometry = new Geometry(place(points, indices), indices, 'triangles', context);
  await geometry.smooth({ welds: false });
  const material = await applyColors(geometry, head.subarray(0, TITLE_BYTES), colors);
  const root = fileNode(file, { material });
  root.mesh = geometry.toMesh(root.name);
  return root;
}
