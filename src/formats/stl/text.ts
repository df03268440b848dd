import { Node, type Vector3 } from '../../scene/index.ts';
import { originFor } from '../../scene/mesh.ts';
import { readable } from '../byte-text.ts';
import type { LoadContext, SourceFile } from '../context.ts';
import { corrupt } from '../faults.ts';
import { Geometry } from '../geometry/geometry.ts';
import { copyColumns, List } from '../geometry/list.ts';
import { checkCoordinates } from '../geometry/origin.ts';
import { Polygons } from '../geometry/polygons.ts';
import { type Kernels, ScratchMemory, withKernels } from '../kernels/kernels.ts';
import { fileNode } from '../names.ts';
import { keyword, Statements } from '../text.ts';
import { weldedPoints } from './binary.ts';

const [VERTEX, FACET, END_LOOP, SOLID, END_SOLID, END, LOOP] = [
  'vertex',
  'facet',
  'endloop',
  'solid',
  'endsolid',
  'end',
  'loop',
].map(keyword);
const NORMAL = keyword('normal');
const IGNORED = ['outer', 'loop', 'endfacet', 'color'].map(keyword);

/** About what CAD programs spend on a triangle. */
const BYTES_PER_FACET = 250;

/** Reads a text STL file. Each solid gets a node. */
export async function readTextStl(file: SourceFile, context: LoadContext): Promise<Node> {
  const text = new Statements(file.name);
  const parser = new StlParser(text, file.size / BYTES_PER_FACET);
  const positions = await withKernels(async (kernels) => {
    const scratch = new ScratchMemory(kernels);
    kernels.call.beginTable(file.size / BYTES_PER_FACET / 2);
    await text.read(file, 0, kernels, context, () => {
      while (text.next()) parser.statement();
      parser.weld(kernels, scratch);
    });
    return weldedPoints(kernels);
  });
  if (parser.isOpen) throw corrupt(file.name, `line ${text.lastLine}`, 'the file is cut short: "endsolid" is missing');
  const { origin, solids } = parser;
  if (!origin) throw corrupt(file.name, undefined, 'the file has no triangles');

  const indices = parser.indices.view();
  await parser.polygons.recut(positions, indices, [], context);
  const geometry = new Geometry({ positions, origin }, indices, 'triangles', context);
  await geometry.smooth({ welds: false });
  const root = fileNode(file);
  for (const [i, { name, from }] of solids.entries()) {
    const to = solids[i + 1]?.from ?? indices.length;
    if (to > from) root.add(new Node({ name, mesh: geometry.extract(name, [from, to]) }));
  }
  return root;
}

class StlParser {
  readonly indices: List<Uint32Array>;
  readonly polygons = new Polygons();
  readonly solids = [{ name: '', from: 0 }];
  /** Chosen from the first block's corners, since welding needs 32-bit positions. */
  origin: Vector3 | undefined;
  /** Whether a solid has begun and not ended. */
  isOpen = false;
  readonly #text: Statements;
  /** The corners that are not welded yet: those of whole triangles, and then those of the facet in hand. */
  readonly #points = new List(Float64Array);
  #sides = 0;

  constructor(text: Statements, expectedTriangles: number) {
    this.#text = text;
    this.indices = new List(Uint32Array, expectedTriangles * 6);
  }

  statement(): void {
    const text = this.#text;
    const word = text.keyword;
    if (word === VERTEX) this.#vertices();
    else if (word === FACET) this.#beginFacet();
    else if (word === END_LOOP) this.#endLoop();
    else if (word === NORMAL) this.#skipNormal();
    else if (word === SOLID || word === END_SOLID) this.#beginOrEndSolid(word === SOLID);
    else if (word === END && text.hasWords) this.#spacedEnd();
    else if (!IGNORED.includes(word)) throw text.unexpected(this.isOpen ? 'an STL keyword' : '"solid"');
  }

  /** Numbers the corners of the whole triangles by their places. */
  weld(kernels: Kernels, scratch: ScratchMemory): void {
    const points = this.#points.view().subarray(0, this.#points.length - this.#sides * 3);
    if (points.length === 0) return;
    this.origin ??= originFor(points);
    const count = points.length / 3;
    // The indices overwrite points that have been read.
    const address = scratch.hold(points);
    kernels.call.weldPoints(address, count, ...this.origin, address);
    const at = this.indices.extend(count);
    this.indices.array.set(kernels.view(Uint32Array, address, count), at);
    this.#points.array.copyWithin(0, points.length, this.#points.length);
    this.#points.length -= points.length;
  }

  get #cornerCount(): number {
    return this.indices.length + this.#points.length / 3;
  }

  #beginFacet(): void {
    if (this.#sides > 0) throw this.#text.fault('a facet begins before the last one has ended');
    this.isOpen = true;
  }

  /** The normal of a triangle without area is whatever the exporter's C library prints for it. */
  #skipNormal(): void {
    if (this.#text.columns < 3) this.#text.skipWords();
  }

  #vertices(): void {
    const text = this.#text;
    if (text.columns < 3 || text.isSlashed) text.expectNumbers(3);
    if (text.columns > 3) throw text.fault(`expected 3 numbers, but found ${text.columns}`, 0);
    checkCoordinates(text);
    const at = this.#points.extend(text.rows * 3);
    copyColumns(text, 0, 3, this.#points.array, at, 3);
    this.#sides += text.rows;
  }

  #endLoop(): void {
    const sides = this.#sides;
    if (sides < 3) throw this.#text.fault(`a facet has ${sides} corners, and needs 3`);
    this.#sides = 0;
    if (sides > 3) this.#makeFan(sides);
  }

  #makeFan(sides: number): void {
    const points = this.#points;
    const outline = points.view().slice(-sides * 3);
    points.length -= outline.length;
    this.polygons.add(this.#cornerCount, sides, 1);
    for (let side = 1; side < sides - 1; side++) {
      const at = points.extend(9);
      points.array.set(outline.subarray(0, 3), at);
      points.array.set(outline.subarray(side * 3, side * 3 + 6), at + 3);
    }
  }

  /** "end loop", "end facet" or "end solid". */
  #spacedEnd(): void {
    const text = this.#text;
    text.next();
    if (text.keyword === LOOP) this.#endLoop();
    else if (text.keyword === SOLID) this.#beginOrEndSolid(false);
    else if (text.keyword !== FACET) throw text.unexpected('"loop", "facet" or "solid"');
  }

  #beginOrEndSolid(begins: boolean): void {
    const text = this.#text;
    if (this.#sides > 0) throw text.fault('the last facet has no "endloop"');
    if (begins) this.solids.push({ name: readable(text.text()).replace(/^\S*\s*/, ''), from: this.#cornerCount });
    this.isOpen = begins;
    text.skipWords();
  }
}
