// Decides from the header what each element of a PLY file is, and gathers the body.
import { CatchlightError } from '../../scene/errors.ts';
import { checkLimit } from '../../scene/limits.ts';
import type { LoadContext, SourceFile } from '../context.ts';
import { corrupt } from '../faults.ts';
import { FLOAT32 } from '../kernels/layouts.ts';
import { ColorColumns, Columns, findColumns, floatColumns, NORMAL_NAMES, POSITION_NAMES, UV_NAMES } from './columns.ts';
import type { Element, Header } from './header.ts';
import { Edges, Faces, INDEX_NAMES, Strips } from './primitives.ts';
import { type RowBatch, readRows, type Sink } from './rows.ts';

export class Vertices implements Sink {
  readonly positions: Columns<Float32Array | Float64Array>;
  readonly normals: Columns<Float32Array> | undefined;
  readonly uvs: Columns<Float32Array> | undefined;
  readonly colors: ColorColumns | undefined;

  constructor(element: Element, places: number[], isText: boolean) {
    // Text may have more digits than the type that it declares.
    const fitsFloats = !isText && places.every((place) => element.properties[place].type === FLOAT32);
    this.positions = new Columns<Float32Array | Float64Array>(
      fitsFloats ? Float32Array : Float64Array,
      element,
      places,
    );
    this.normals = floatColumns(element, NORMAL_NAMES);
    this.uvs = floatColumns(element, UV_NAMES);
    this.colors = ColorColumns.of(element);
  }

  take(batch: RowBatch): void {
    this.positions.take(batch);
    this.normals?.take(batch);
    this.uvs?.take(batch);
    this.colors?.take(batch);
  }
}

export interface Body {
  readonly vertices: Vertices;
  faces?: Faces;
  strips?: Strips;
  edges?: Edges;
}

export async function readBody(file: SourceFile, header: Header, context: LoadContext): Promise<Body> {
  const [vertex, face, strip, edge] = ['vertex', 'face', 'tristrips', 'edge'].map((wanted) =>
    header.elements.find(({ name, count }) => name === wanted && count > 0),
  );
  const refuse = (cause: string): never => {
    throw corrupt(file.name, 'header', cause);
  };
  if (!vertex) return refuse('the file has no vertices');
  if (vertex.properties.some(({ name }) => name === 'packed_position')) {
    throw new CatchlightError(
      'unsupported',
      `${file.name}: compressed Gaussian splats are not supported: export a plain PLY file`,
    );
  }
  const places = findColumns(vertex, POSITION_NAMES) ?? refuse('the vertices have no x, y and z');
  const indexColumn = (element: Element): number =>
    findColumns(element, INDEX_NAMES, true)?.[0] ?? refuse(`"${element.name}" has no list called vertex_indices`);
  checkLimit('triangles', face?.count ?? 0, `the number of faces in ${file.name}`);
  if (face || strip) checkLimit('triangles', Math.ceil(vertex.count / 3), `a third of the vertices in ${file.name}`);
  else checkLimit('triangles', vertex.count, `the number of points in ${file.name}`);

  const sinks = new Map<Element, Sink>();
  const sinkFor = <T extends Sink>(element: Element, sink: T): T => {
    sinks.set(element, sink);
    return sink;
  };
  const body: Body = { vertices: sinkFor(vertex, new Vertices(vertex, places, header.encoding === 'ascii')) };
  const ends = edge && findColumns(edge, ['vertex1 vertex2']);
  if (face) body.faces = sinkFor(face, new Faces(face, indexColumn(face), vertex.count));
  if (strip) body.strips = sinkFor(strip, new Strips(indexColumn(strip), vertex.count));
  if (ends) body.edges = sinkFor(edge, new Edges(edge, ends, vertex.count));
  await readRows(file, header, sinks, context);
  return body;
}
