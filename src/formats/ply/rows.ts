// The body of a PLY file as tables of numbers, whatever its encoding and types.
import type { CatchlightError } from '../../scene/errors.ts';
import { readBlocks } from '../blocks.ts';
import type { LoadContext, SourceFile } from '../context.ts';
import { corrupt, printable } from '../faults.ts';
import { copyColumns, List } from '../geometry/list.ts';
import { type Kernels, ScratchMemory, withKernels } from '../kernels/kernels.ts';
import { SCALAR } from '../kernels/layouts.ts';
import { Statements, type Table } from '../text.ts';
import type { Element, Header } from './header.ts';

/** In text a row is one line, so that a missing value is reported where it is. Only strips and long rows may go on. */
const LONGEST_UNWRAPPED_ROW = 64;
/** Few enough to stay in the cache until a sink has taken them. */
const ROWS_AT_ONCE = 4096;

/** Takes the rows of one element. */
export interface Sink {
  take(batch: RowBatch): void;
}

/** Consecutive rows of one element, whose lists are equally long. */
export class RowBatch implements Table {
  values: Float64Array = new Float64Array();
  first = 0;
  rows = 0;
  columns = 0;
  /** The number of the first row, counted from 0. */
  index = 0;
  /** For each property: the column of its value, or of its list's first item. */
  readonly offsets: Int32Array;
  readonly element: Element;
  readonly #sink: Sink | undefined;
  readonly #fileName: string;

  constructor(element: Element, sink: Sink | undefined, fileName: string) {
    this.element = element;
    this.offsets = new Int32Array(element.properties.length);
    this.#sink = sink;
    this.#fileName = fileName;
  }

  get rowsLeft(): number {
    return this.element.count - this.index;
  }

  /** The length of a property's list. */
  lengthOf(property: number): number {
    return this.values[this.first + this.offsets[property] - 1];
  }

  /** Lays out the row at `first`, and returns how many values it should have, as far as its `columns` tell. */
  measure(values: Float64Array, first: number, columns: number): number {
    this.values = values;
    this.first = first;
    this.columns = columns;
    const { properties } = this.element;
    let column = 0;
    for (let property = 0; property < properties.length; property++) {
      const isList = properties[property].countType !== SCALAR;
      this.offsets[property] = isList ? ++column : column++;
      if (!isList || column > columns) continue;
      const length = this.lengthOf(property);
      if (length >>> 0 !== length) throw this.fault(`a list cannot have ${length} items`, 0);
      column += length;
    }
    return column;
  }

  /** Hands on the measured row, and of `most` rows as many as are like it. Returns their number. */
  deliver(most: number): number {
    const { properties } = this.element;
    this.rows = Math.min(most, this.rowsLeft);
    for (let property = 0; property < properties.length; property++) {
      if (properties[property].countType !== SCALAR) this.rows = this.#rowsAlike(this.offsets[property] - 1);
    }
    this.#sink?.take(this);
    this.index += this.rows;
    return this.rows;
  }

  /** Rows are counted from 0, as indices count vertices. */
  fault(cause: string, row: number): CatchlightError {
    return corrupt(this.#fileName, `${printable(this.element.name)} ${this.index + row}`, cause);
  }

  #rowsAlike(column: number): number {
    const { values, rows, columns } = this;
    const at = this.first + column;
    let alike = 1;
    while (alike < rows && values[at + alike * columns] === values[at]) alike++;
    return alike;
  }
}

/** Hands every row of the body to the sink of its element, if it has one. */
export async function readRows(
  file: SourceFile,
  header: Header,
  sinks: ReadonlyMap<Element, Sink>,
  context: LoadContext,
): Promise<void> {
  const elements = header.elements.filter(({ count, properties }) => count > 0 && properties.length > 0);
  const batches = elements.map((element) => new RowBatch(element, sinks.get(element), file.name)).reverse();
  const current = (): RowBatch | undefined => {
    while (batches.at(-1)?.rowsLeft === 0) batches.pop();
    return batches.at(-1);
  };
  const readBody = header.encoding === 'ascii' ? readTextBody : readBinaryBody;
  const hasSurplus = await withKernels((kernels) => readBody({ file, header, context, kernels, current }));
  const unfinished = current();
  if (unfinished) throw unfinished.fault(`the file is cut short: it declares ${unfinished.element.count}`, 0);
  if (hasSurplus) context.warn(`${file.name}: the data after the rows that its header declares is ignored`);
}

interface BodyReading {
  readonly file: SourceFile;
  readonly header: Header;
  readonly context: LoadContext;
  readonly kernels: Kernels;
  /** The batch of the element that has rows to come. */
  current(): RowBatch | undefined;
}

/** Resolves to whether data is left over. */
async function readTextBody({ file, header, context, kernels, current }: BodyReading): Promise<boolean> {
  const text = new Statements(file.name, header.lines + 1);
  const wrapped = new List(Float64Array);
  let hasSurplus = false;
  const takeRun = (): void => {
    for (let row = 0; row < text.rows; ) {
      const batch = current();
      hasSurplus = !batch;
      if (!batch) return;
      if (text.keyword !== 0) throw text.unexpected('a number');
      text.expectNumbers(1);
      row += takeTextRows(text, row, batch, wrapped);
    }
  };
  await text.read(file, header.bytes, kernels, context, () => {
    while (text.next()) takeRun();
  });
  return hasSurplus;
}

/** Takes lines from `row` on, and returns their number. `wrapped` gathers a row that goes on over several. */
function takeTextRows(text: Statements, row: number, batch: RowBatch, wrapped: List<Float64Array>): number {
  const { values, columns } = text;
  const first = text.first + row * columns;
  if (wrapped.length === 0 && batch.measure(values, first, columns) === columns) return batch.deliver(text.rows - row);
  const at = wrapped.extend(columns);
  copyColumns({ values, first, rows: 1, columns }, 0, columns, wrapped.array, at, columns);
  const needed = batch.measure(wrapped.array, 0, wrapped.length);
  if (needed === wrapped.length) {
    wrapped.length = 0;
    return batch.deliver(1);
  }
  if (needed > wrapped.length && (needed > LONGEST_UNWRAPPED_ROW || batch.element.name === 'tristrips')) return 1;
  if (needed > wrapped.length && row === text.rows - 1 && text.isCutShort) throw text.unexpected('a number');
  throw text.fault(
    `expected ${needed} numbers for ${printable(batch.element.name)} ${batch.index}, but found ${wrapped.length}`,
    row,
  );
}

/** Resolves to whether more is left over than a final line end. */
async function readBinaryBody({ file, header, context, kernels, current }: BodyReading): Promise<boolean> {
  const { call } = kernels;
  const [input, output, typeList] = [
    new ScratchMemory(kernels),
    new ScratchMemory(kernels),
    new ScratchMemory(kernels),
  ];
  const isBigEndian = header.encoding === 'binary_big_endian';
  const unpackElement = (batch: RowBatch, start: number, end: number): number => {
    const { properties } = batch.element;
    const types = typeList.hold(Int32Array.from(properties.flatMap(({ countType, type }) => [countType, type])));
    const smallest = properties.reduce((least, { bytes, itemBytes }) => Math.min(least, bytes, itemBytes), Infinity);
    const mostValues = Math.ceil((end - start) / smallest);
    const target = output.reserve(mostValues * Float64Array.BYTES_PER_ELEMENT);
    const values = kernels.view(Float64Array, target, mostValues);
    let at = start;
    while (batch.rowsLeft > 0) {
      const rows = call.unpackRows(
        at,
        end,
        types,
        properties.length,
        isBigEndian,
        Math.min(batch.rowsLeft, ROWS_AT_ONCE),
        target,
      );
      if (rows === 0) break;
      const columns = call.unpackedColumns();
      for (let row = 0; row < rows; row += batch.deliver(rows - row)) batch.measure(values, row * columns, columns);
      at = call.unpackedEnd() >>> 0;
    }
    return at;
  };
  let left = file.size - header.bytes;
  await readBlocks(file, header.bytes, context, (block) => {
    const start = input.hold(block) >>> 0;
    let at = start;
    for (let batch = current(); batch; batch = batch.rowsLeft === 0 ? current() : undefined) {
      at = unpackElement(batch, at, start + block.length);
    }
    left -= at - start;
    return current() ? at - start : 'done';
  });
  return left > '\r\n'.length;
}
