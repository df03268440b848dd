// The statements of an OBJ file, gathered into typed arrays.
import type { Topology } from '../../scene/index.ts';
import type { LoadContext, SourceFile } from '../context.ts';
import { quote } from '../faults.ts';
import { BY_ANGLE, FLAT } from '../geometry/fans.ts';
import { ABSENT } from '../geometry/geometry.ts';
import { List } from '../geometry/list.ts';
import { BAD_COORDINATE, isCoordinate } from '../geometry/origin.ts';
import { Polygons } from '../geometry/polygons.ts';
import { keyword, readLines, TextCursor } from '../text.ts';
import { Pool } from './pool.ts';

const SLASH = 0x2f;
const SPACE = 0x20;
const [V, VT, VN, F] = ['v', 'vt', 'vn', 'f'].map(keyword);

/** Statements that change nothing in a picture. */
const IGNORED = /^(vp|mg|lod|bevel|[cd]_interp|shadow_obj|trace_obj|[cs]tech|maplib|usemap|vc|vw|call|csh)$/;
const FREE_FORM = /^(cstype|deg|bmat|step|curv2?|surf|parm|trim|hole|scrv|sp|end|con)$/;
/** Few numbers with their blank are shorter, so a list of this share of the file's size seldom has to grow. */
const BYTES_PER_NUMBER = 8;

/** What holds from some place in the lists of corners on. */
export interface Section {
  readonly object: string;
  readonly group: string;
  readonly material: string | undefined;
  readonly smoothing: number;
  readonly starts: Record<Topology, number>;
}

export class ObjParser {
  readonly positions: Pool<Float64Array>;
  readonly uvs: Pool<Float32Array>;
  readonly normals: Pool<Float32Array>;
  /** Four to a vertex, as written, up to the last vertex that has one. Alpha is 0 for those that have none. */
  readonly colors: List<Float32Array>;
  readonly lines = new List(Uint32Array);
  readonly points = new List(Uint32Array);
  readonly polygons = new Polygons();
  readonly libraries = new Set<string>();
  readonly sections: Section[] = [
    { object: '', group: '', material: undefined, smoothing: BY_ANGLE, starts: { triangles: 0, lines: 0, points: 0 } },
  ];
  readonly #file: SourceFile;
  readonly #context: LoadContext;
  readonly #text: TextCursor;
  readonly #warned = new Set<string>();

  constructor(file: SourceFile, context: LoadContext) {
    const guess = file.size / BYTES_PER_NUMBER;
    this.#file = file;
    this.#context = context;
    this.#text = new TextCursor(file.name);
    this.positions = new Pool(Float64Array, guess / 2, guess, 'vertex', this.#text);
    this.uvs = new Pool(Float32Array, guess / 4, guess, 'texture coordinate', this.#text);
    this.normals = new Pool(Float32Array, guess / 2, guess, 'normal', this.#text);
    this.colors = new List(Float32Array, guess / 2);
  }

  async parse(): Promise<void> {
    await readLines(this.#file, 0, this.#text, this.#context, () => this.#statements());
    for (const pool of [this.positions, this.uvs, this.normals]) pool.finish(this.positions.keys.length);
  }

  #statements(): undefined {
    const text = this.#text;
    for (; text.hasLines; text.nextLine()) {
      if (text.accept(F)) this.#face();
      else if (text.accept(V)) this.#vertex();
      else if (text.accept(VN)) this.#normal();
      else if (text.accept(VT)) this.#uv();
      else if (text.hasMore() && !text.acceptEndMark()) this.#other(text.word());
    }
  }

  #vertex(): void {
    const text = this.#text;
    const { values } = this.positions;
    const at = values.extend(3);
    for (let axis = 0; axis < 3; axis++) {
      const coordinate = text.number();
      if (!isCoordinate(coordinate)) throw text.fault(BAD_COORDINATE);
      values.array[at + axis] = coordinate;
    }
    this.positions.count++;
    if (text.hasMore()) this.#color();
  }

  /** One more number is a weight, which only curves use. Three are a colour. */
  #color(): void {
    const text = this.#text;
    const red = text.number();
    if (!text.hasMore()) return;
    const colors = this.colors;
    colors.extend(this.positions.count * 4 - colors.length);
    const at = colors.length - 4;
    colors.array[at] = red;
    colors.array[at + 1] = text.number();
    colors.array[at + 2] = text.number();
    colors.array[at + 3] = 1;
  }

  #normal(): void {
    const { values } = this.normals;
    const at = values.extend(3);
    for (let axis = 0; axis < 3; axis++) values.array[at + axis] = this.#text.number();
    this.normals.count++;
  }

  #uv(): void {
    const text = this.#text;
    const { values } = this.uvs;
    const at = values.extend(2);
    values.array[at] = text.number() || 0;
    values.array[at + 1] = (text.hasMore() && text.number()) || 0;
    this.uvs.count++;
  }

  #face(): void {
    const text = this.#text;
    const { positions, uvs, normals } = this;
    const first = positions.keys.length;
    let sides = 0;
    for (; text.hasMore(); sides++) {
      if (sides >= 3) this.#continueFan(first);
      const corner = positions.keys.extend(1);
      positions.keys.array[corner] = positions.readIndex();
      if (text.bytes[text.at] !== SLASH) continue;
      uvs.setKey(corner, this.#optionalIndex(uvs));
      if (text.bytes[text.at] === SLASH) normals.setKey(corner, this.#optionalIndex(normals));
    }
    if (sides > 3) this.polygons.add(first, sides);
    else if (sides < 3 || text.endsAbruptly) this.#checkFace(first, sides);
  }

  /** The index after a slash. Some exporters write 0 for none. */
  #optionalIndex(pool: Pool<Float32Array>): number {
    const text = this.#text;
    const next = text.bytes[++text.at];
    return next === SLASH || next <= SPACE ? ABSENT : pool.readOptionalIndex();
  }

  /** Starts a triangle with the polygon's first corner and its latest. */
  #continueFan(first: number): void {
    const corner = this.positions.keys.extend(2);
    const keys = this.positions.keys.array;
    keys[corner] = keys[first];
    keys[corner + 1] = keys[corner - 1];
    this.uvs.continueFan(first, corner);
    this.normals.continueFan(first, corner);
  }

  #checkFace(first: number, sides: number): void {
    if (sides === 3) return;
    if (this.#text.isCutShort) throw this.#text.unexpected("the rest of a face's corners");
    for (const { keys } of [this.positions, this.uvs, this.normals]) keys.length = Math.min(keys.length, first);
    this.#warnOnce('short face', 'a face has fewer than three corners and is left out');
  }

  /** The vertices of a line or of points. Their texture coordinates are not used. */
  #vertexList(): number[] {
    const text = this.#text;
    const vertices: number[] = [];
    while (text.hasMore()) {
      vertices.push(this.positions.readIndex());
      if (text.bytes[text.at] === SLASH) text.skipWord();
    }
    return vertices;
  }

  #other(word: string): void {
    const statement = word.toLowerCase();
    switch (statement) {
      case 'l':
        append(
          this.lines,
          this.#vertexList().flatMap((vertex, i, all) => (i > 0 ? [all[i - 1], vertex] : [])),
        );
        break;
      case 'p':
        append(this.points, this.#vertexList());
        break;
      case 'o':
        this.#begin({ object: nameIn(this.#text.rest()), group: '' });
        break;
      case 'g':
        this.#begin({ group: nameIn(this.#text.rest()) });
        break;
      case 'usemtl':
        this.#begin({ material: nameIn(this.#text.rest()) || undefined });
        break;
      case 's':
        this.#begin({ smoothing: smoothingGroup(this.#text.word()) });
        break;
      case 'mtllib':
        this.libraries.add(this.#text.rest());
        break;
      default:
        this.#unknown(statement);
    }
  }

  #unknown(statement: string): void {
    if (IGNORED.test(statement)) return;
    if (/[\p{Cc}\uFFFD]/u.test(statement)) throw this.#text.fault('there is binary data where text should be');
    if (this.#text.isCutShort && !FREE_FORM.test(statement)) throw this.#text.unexpected('a statement');
    if (/^([vf][tn]?)?[-+.\d]/.test(statement)) throw this.#text.fault(`${quote(statement)} is not a statement`);
    if (FREE_FORM.test(statement)) this.#warnOnce('free form', 'free-form curves and surfaces are not drawn');
    else this.#warnOnce('unknown', `the unknown statement ${quote(statement)} is ignored`);
    this.#text.rest();
  }

  #begin(changes: Partial<Section>): void {
    const starts = { triangles: this.positions.keys.length, lines: this.lines.length, points: this.points.length };
    this.sections.push({ ...this.sections[this.sections.length - 1], ...changes, starts });
  }

  #warnOnce(kind: string, cause: string): void {
    if (!this.#warned.has(kind)) this.#context.warn(this.#text.fault(cause).message);
    this.#warned.add(kind);
  }
}

function append(list: List<Uint32Array>, values: number[]): void {
  const at = list.extend(values.length);
  list.array.set(values, at);
}

/** A name as OBJ and MTL files are matched by. A comment may follow it, but 3ds Max's "Material #25" is all name. */
export function nameIn(text: string): string {
  return text.replace(/\s+/g, ' ').replace(/(^| )#( .*)?$/, '');
}

function smoothingGroup(word: string): number {
  if (/^(off|null|0*)$/i.test(word)) return FLAT;
  // Groups are 32-bit masks in 3ds Max, and "on" elsewhere.
  return (Number.parseInt(word, 10) % (2 ** 31 - 1)) >>> 0 || 1;
}
