import { checkLimit } from '../../scene/limits.ts';
import type { Node } from '../../scene/node.ts';
import { readBlocks } from '../blocks.ts';
import type { LoadContext, SourceFile } from '../context.ts';
import { corrupt } from '../faults.ts';
import { Geometry } from '../geometry/geometry.ts';
import { BAD_COORDINATE, firstBadVertex, place } from '../geometry/origin.ts';
import { TripleTable } from '../geometry/triples.ts';
import { fileNode } from '../names.ts';
import { applyColors } from './colors.ts';
import { COLOR_OFFSET, CORNERS_OFFSET, declaredTriangles, HEADER_BYTES, RECORD_BYTES, TITLE_BYTES } from './layout.ts';

const POINT_BYTES = 12;

/** The records of a binary file, with corners at one place joined into one vertex. */
class Records {
  readonly vertices: TripleTable;
  readonly indices: Uint32Array;
  /** The spare bytes of each record, once one has been other than zero. */
  colors: Uint16Array | undefined;
  #next = 0;

  constructor(count: number) {
    // A closed surface has half as many vertices as triangles, and an open one a few more.
    this.vertices = new TripleTable(count * 0.51);
    this.indices = new Uint32Array(count * 3);
  }

  /** Returns the number of bytes taken. */
  take(block: Uint8Array): number | 'done' {
    const { vertices, indices } = this;
    const view = new DataView(block.buffer, block.byteOffset, block.length);
    const first = this.#next;
    const end = Math.min(indices.length / 3, first + Math.floor(block.length / RECORD_BYTES));
    for (let triangle = first, record = 0; triangle < end; triangle++, record += RECORD_BYTES) {
      for (let side = 0, at = record + CORNERS_OFFSET; side < 3; side++, at += POINT_BYTES) {
        const x = view.getInt32(at, true);
        const y = view.getInt32(at + 4, true);
        const z = view.getInt32(at + 8, true);
        indices[triangle * 3 + side] = vertices.numberOfPoint(x, y, z);
      }
      const color = view.getUint16(record + COLOR_OFFSET, true);
      if (color === 0) continue;
      this.colors ??= new Uint16Array(indices.length / 3);
      this.colors[triangle] = color;
    }
    this.#next = end;
    return end * 3 === indices.length ? 'done' : (end - first) * RECORD_BYTES;
  }
}

function triangleCount({ name, size }: SourceFile, head: Uint8Array, context: LoadContext): number {
  if (size < HEADER_BYTES) throw corrupt(name, `byte ${size}`, 'the file is cut short in its header');
  const declared = declaredTriangles(head);
  const room = (size - HEADER_BYTES) / RECORD_BYTES;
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
  const records = new Records(triangleCount(file, head, context));
  await readBlocks(file, HEADER_BYTES, context, (block) => records.take(block));
  const { indices } = records;
  const points = records.vertices.points;
  const bad = firstBadVertex(points);
  if (bad >= 0) {
    const triangle = Math.floor(indices.indexOf(bad) / 3) + 1;
    throw corrupt(file.name, `triangle ${triangle}`, BAD_COORDINATE);
  }
  const geometry = new Geometry(place(points, indices), indices, 'triangles', context);
  await geometry.smooth();
  const material = await applyColors(geometry, head.subarray(0, TITLE_BYTES), records.colors);
  const root = fileNode(file, { material });
  root.mesh = geometry.toMesh(root.name);
  return root;
}
