// The statements of an OBJ file, gathered into typed arrays.
import { readable } from '../byte-text.ts';
import type { LoadContext, SourceFile } from '../context.ts';
import { quote } from '../faults.ts';
import { copyColumns, List } from '../geometry/list.ts';
import { checkCoordinates } from '../geometry/origin.ts';
import { Polygons } from '../geometry/polygons.ts';
import { withKernels } from '../kernels/kernels.ts';
import { FLAT } from '../kernels/layouts.ts';
import { keyword, Statements } from '../text.ts';
import { libraryNames, nameIn } from './names.ts';
import { OptionalPool, Pool } from './pool.ts';
import { type Section, Sections } from './sections.ts';

const [V, VT, VN, F, L, P] = ['v', 'vt', 'vn', 'f', 'l', 'p'].map(keyword);

/** Statements that change nothing in a picture. */
const IGNORED = /^(vp|mg|lod|bevel|[cd]_interp|shadow_obj|trace_obj|[cs]tech|maplib|usemap|vc|vw|call|csh)$/;
const FREE_FORM = /^(cstype|deg|bmat|step|curv2?|surf|parm|trim|hole|scrv|sp|end|con)$/;

/** A section with its key, as measured in V8. */
const SECTION_BYTES = 512;
/** Stands for the time that looking for a library takes. */
const LIBRARY_BYTES = 2 ** 16;

export class ObjParser {
  readonly positions: Pool<Float64Array>;
  readonly uvs: OptionalPool;
  readonly normals: OptionalPool;
  /** Four to a vertex, as written, up to the last vertex that has one. Red is NaN for those that have none. */
  readonly colors = new List(Float32Array);
  readonly lines = new List(Uint32Array);
  readonly points = new List(Uint32Array);
  readonly polygons = new Polygons();
  readonly libraries = new Set<string>();
  readonly sections: Sections;
  /** Whether the file stops in a line of numbers, without a line end. */
  endsAbruptly = false;
  readonly #file: SourceFile;
  readonly #context: LoadContext;
  readonly #text: Statements;
  readonly #warned = new Set<string>();

  constructor(file: SourceFile, context: LoadContext) {
    this.#file = file;
    this.#context = context;
    this.#text = new Statements(file.name);
    this.sections = new Sections(file.size, () => context.budget.spend(SECTION_BYTES, `the groups of ${file.name}`));
    this.positions = new Pool(Float64Array, 3, 'vertex', this.#text, file.size);
    this.uvs = new OptionalPool(Float32Array, 2, 'texture coordinate', this.#text, file.size);
    this.normals = new OptionalPool(Float32Array, 3, 'normal', this.#text, file.size);
  }

  async parse(): Promise<void> {
    await withKernels((kernels) => this.#text.read(this.#file, 0, kernels, this.#context, () => this.#statements()));
    this.positions.checkIndices();
    if (this.colors.length > 0) this.#padColors();
  }

  #statements(): void {
    const text = this.#text;
    while (text.next()) {
      if (text.keyword === F) this.#faces();
      else if (text.keyword === V) this.#vertices();
      else if (text.keyword === VN) this.#entries(this.normals, 3);
      else if (text.keyword === VT) this.#entries(this.uvs, 1);
      else if (text.keyword === L || text.keyword === P) this.#linesOrPoints();
      else this.#other();
      if (text.isLastRun) this.endsAbruptly = text.isCutShort && [F, V, VN, VT, L, P].includes(text.keyword);
    }
  }

  #entries(pool: Pool<Float32Array | Float64Array>, leastNumbers: number): void {
    this.#text.expectNumbers(leastNumbers);
    pool.addEntries();
  }

  /** A fourth number is a weight, which only curves use. Three more are a colour. */
  #vertices(): void {
    const text = this.#text;
    if (text.columns >= 6) {
      this.#padColors();
      const at = this.colors.extend(text.rows * 4);
      copyColumns(text, 3, 3, this.colors.array, at, 4);
    }
    this.#entries(this.positions, text.columns === 5 ? 6 : 3);
    checkCoordinates(text);
  }

  #padColors(): void {
    const { colors } = this;
    for (let at = colors.extend(this.positions.count * 4 - colors.length); at < colors.length; at += 4) {
      colors.array[at] = Number.NaN;
    }
  }

  #faces(): void {
    const text = this.#text;
    const { positions } = this;
    text.expectNoWords();
    const width = text.isSlashed ? 3 : 1;
    const sides = text.columns / width;
    if (sides < 3) {
      if (text.isCutShort) throw text.unexpected("the rest of a face's corners");
      this.#warnOnce('short face', 'a face has fewer than three corners and is left out');
      return;
    }
    const firstCorner = positions.keys.length;
    positions.addFans(width, 0);
    if (sides > 3) this.polygons.add(firstCorner, sides, text.rows);
    if (width === 1) return;
    this.uvs.addCorners(1, firstCorner, positions);
    this.normals.addCorners(2, firstCorner, positions);
  }

  /** Their texture coordinates are not used. */
  #linesOrPoints(): void {
    const text = this.#text;
    text.expectNoWords();
    const width = text.isSlashed ? 3 : 1;
    const list = text.keyword === L ? this.lines : this.points;
    const add = (row: number, column: number): void => {
      const at = list.extend(1);
      list.array[at] = this.positions.keyOf(text.values[text.first + row * text.columns + column], row);
    };
    for (let row = 0; row < text.rows; row++) {
      for (let column = list === this.lines ? width : 0; column < text.columns; column += width) {
        if (list === this.lines) add(row, column - width);
        add(row, column);
      }
    }
  }

  #other(): void {
    const line = this.#text.text();
    const [word] = line.split(/\s/, 1);
    const rest = line.slice(word.length).trim();
    const statement = word.toLowerCase();
    const partName = (): string => (this.#context.mergeGroups ? '' : readable(nameIn(rest)));
    if (statement === 'o') this.#begin({ object: partName(), group: '' });
    else if (statement === 'g') this.#begin({ group: partName() });
    else if (statement === 'usemtl') this.#begin({ material: nameIn(rest) || undefined });
    else if (statement === 's') this.#begin({ smoothing: smoothingGroup(nameIn(rest)) });
    else if (statement === 'mtllib') this.#addLibraries(rest);
    else if (FREE_FORM.test(statement)) this.#warnOnce('free form', 'free-form curves and surfaces are not drawn');
    else if (statement !== '' && !IGNORED.test(statement)) this.#unknown(statement);
    this.#text.skipWords();
  }

  #addLibraries(text: string): void {
    for (const path of libraryNames(text)) {
      if (this.libraries.has(path)) continue;
      this.#context.budget.spend(LIBRARY_BYTES, `the material libraries of ${this.#file.name}`);
      this.#file.mentions?.(path);
      this.libraries.add(path);
    }
  }

  #unknown(statement: string): void {
    const text = this.#text;
    if (/[\p{Cc}\p{Cs}\uFFFD]/u.test(statement)) throw text.fault('there is binary data where text should be');
    if (text.isCutShort || /^([vf][tn]?)?[-+.\d]/.test(statement)) throw text.unexpected('a statement');
    this.#warnOnce('unknown', `the unknown statement ${quote(statement)} is ignored`);
  }

  #begin(changes: Partial<Section>): void {
    const starts = { triangles: this.positions.keys.length, lines: this.lines.length, points: this.points.length };
    this.sections.begin(changes, starts);
  }

  #warnOnce(kind: string, cause: string): void {
    if (!this.#warned.has(kind)) this.#context.warn(this.#text.fault(cause, 0).message);
    this.#warned.add(kind);
  }
}

function smoothingGroup(text: string): number {
  if (/^(off|null|0*)$/i.test(text)) return FLAT;
  // Groups are 32-bit masks in 3ds Max, and "on" elsewhere.
  return Math.abs(Number.parseInt(text, 10)) % (2 ** 31 - 1) || 1;
}
