import { Node, type Vector3 } from '../../scene/index.ts';
import { originFor } from '../../scene/mesh.ts';
import type { LoadContext, SourceFile } from '../context.ts';
import { corrupt } from '../faults.ts';
import { Geometry } from '../geometry/geometry.ts';
import { List } from '../geometry/list.ts';
import { BAD_COORDINATE, isCoordinate } from '../geometry/origin.ts';
import { Polygons } from '../geometry/polygons.ts';
import { TripleTable } from '../geometry/triples.ts';
import { fileNode } from '../names.ts';
import { keyword, readLines, TextCursor } from '../text.ts';

const [VERTEX, FACET, NORMAL, OUTER, LOOP, END_LOOP, END_FACET] = 'vertex facet normal outer loop endloop endfacet'
  .split(' ')
  .map(keyword);

/** About what CAD programs spend on a triangle. */
const BYTES_PER_FACET = 250;

/** Reads a text STL file. Each solid gets a node. */
export async function readTextStl(file: SourceFile, context: LoadContext): Promise<Node> {
  const text = new TextCursor(file.name);
  const parser = new StlParser(text, file.size / BYTES_PER_FACET);
  await readLines(file, 0, text, context, () => parser.statements());
  if (parser.isOpen) throw corrupt(file.name, `line ${text.line - 1}`, 'the file is cut short: "endsolid" is missing');
  const indices = parser.indices.view();
  if (indices.length === 0) throw corrupt(file.name, undefined, 'the file has no triangles');

  const positions = parser.vertices.points;
  await parser.polygons.recut(positions, indices, [], context);
  const geometry = new Geometry({ positions, origin: parser.origin as Vector3 }, indices, 'triangles', context);
  await geometry.smooth();
  const root = fileNode(file);
  for (const [i, { name, from }] of parser.solids.entries()) {
    const to = parser.solids[i + 1]?.from ?? indices.length;
    if (to > from) root.add(new Node({ name, mesh: geometry.extract(name, [{ from, to }]) }));
  }
  return root;
}

class StlParser {
  readonly vertices: TripleTable;
  readonly indices: List<Uint32Array>;
  readonly polygons = new Polygons();
  readonly solids = [{ name: '', from: 0 }];
  /** Chosen from the first block's corners, since welding needs 32-bit positions. */
  origin: Vector3 | undefined;
  /** Whether a solid has begun and not ended. */
  isOpen = false;
  readonly #text: TextCursor;
  /** The corners of the triangles that are not welded yet. */
  readonly #points = new List(Float64Array);
  /** The corners of the facet in hand. */
  readonly #outline = new List(Float64Array);

  constructor(text: TextCursor, expectedTriangles: number) {
    this.#text = text;
    this.vertices = new TripleTable(expectedTriangles / 2);
    this.indices = new List(Uint32Array, expectedTriangles * 6);
  }

  statements(): undefined {
    const text = this.#text;
    for (; text.hasLines; text.nextLine()) {
      while (text.hasMore()) {
        if (text.accept(VERTEX)) this.#vertex();
        else if (text.accept(FACET)) this.#beginFacet();
        else if (text.accept(END_LOOP)) this.#endLoop();
        else if (!(text.accept(OUTER) || text.accept(LOOP) || text.accept(END_FACET))) this.#other();
      }
    }
    this.#weld();
  }

  #beginFacet(): void {
    const text = this.#text;
    if (this.#outline.length > 0) throw text.fault('a facet begins before the last one has ended');
    this.isOpen = true;
    if (text.accept(NORMAL)) for (let axis = 0; axis < 3; axis++) text.skipWord();
  }

  #vertex(): void {
    const at = this.#outline.extend(3);
    for (let axis = 0; axis < 3; axis++) {
      const coordinate = this.#text.number();
      if (!isCoordinate(coordinate)) throw this.#text.fault(BAD_COORDINATE);
      this.#outline.array[at + axis] = coordinate;
    }
  }

  #endLoop(): void {
    const sides = this.#outline.length / 3;
    if (sides < 3) throw this.#text.fault(`a facet has ${sides} corners, and needs 3`);
    if (sides > 3) this.polygons.add(this.indices.length + this.#points.length / 3, sides);
    const outline = this.#outline.array;
    for (let last = 6; last < sides * 3; last += 3) {
      const at = this.#points.extend(9);
      const points = this.#points.array;
      for (let axis = 0; axis < 3; axis++) {
        points[at + axis] = outline[axis];
        points[at + 3 + axis] = outline[last - 3 + axis];
        points[at + 6 + axis] = outline[last + axis];
      }
    }
    this.#outline.length = 0;
  }

  #other(): void {
    const text = this.#text;
    if (text.acceptEndMark()) return;
    const start = text.at;
    let word = text.word().toLowerCase();
    if (word === 'end') word += text.word().toLowerCase();
    if (word === 'endloop') this.#endLoop();
    else if (word === 'solid' || word.startsWith('endsolid')) this.#beginOrEndSolid(word === 'solid');
    else if (word === 'color') text.rest();
    else if (word !== 'endfacet' && word !== 'outerloop') {
      text.at = start;
      throw text.unexpected(this.isOpen ? '"facet", "vertex" or another STL keyword' : '"solid"');
    }
  }

  #beginOrEndSolid(begins: boolean): void {
    if (this.#outline.length > 0) throw this.#text.fault('the last facet has no "endloop"');
    const name = this.#text.rest();
    if (begins) this.solids.push({ name, from: this.indices.length + this.#points.length / 3 });
    this.isOpen = begins;
  }

  #weld(): void {
    const points = this.#points.view();
    if (points.length === 0) return;
    this.origin ??= originFor(points);
    const [x, y, z] = this.origin;
    const point = new Float32Array(3);
    const bits = new Int32Array(point.buffer);
    let corner = this.indices.extend(points.length / 3);
    for (let at = 0; at < points.length; at += 3) {
      point[0] = points[at] - x;
      point[1] = points[at + 1] - y;
      point[2] = points[at + 2] - z;
      this.indices.array[corner++] = this.vertices.numberOfPoint(bits[0], bits[1], bits[2]);
    }
    this.#points.length = 0;
  }
}
