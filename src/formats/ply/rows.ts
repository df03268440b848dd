// The body of a PLY file as rows of numbers, whatever its encoding and types.
import type { CatchlightError } from '../../scene/errors.ts';
import { readBlocks } from '../blocks.ts';
import type { LoadContext, SourceFile } from '../context.ts';
import { corrupt, printable } from '../faults.ts';
import { readLines, TextCursor } from '../text.ts';
import { type Element, type Header, TYPE, TYPE_BYTES, type Type } from './header.ts';

/** Stands for the type of a list's count where a property is no list. */
const SCALAR = -1;
/** A row is one line, so that a missing value is reported where it is. Only strips and long lists may go on. */
const LONGEST_UNWRAPPED_LIST = 64;

/** One element's rows, one at a time. */
export class Row {
  /** Each property's value, or for a list its length. */
  readonly values: Float64Array;
  /** Where each list starts in `items`. */
  readonly starts: Int32Array;
  items = new Float64Array(64);
  /** Counted from 0. */
  index = 0;
  readonly element: Element;
  readonly types: Int32Array;
  readonly countTypes: Int32Array;
  readonly #fileName: string;

  constructor(element: Element, fileName: string) {
    const { properties } = element;
    this.element = element;
    this.values = new Float64Array(properties.length);
    this.starts = new Int32Array(properties.length);
    this.types = Int32Array.from(properties, ({ type }) => type);
    this.countTypes = Int32Array.from(properties, ({ countType }) => countType ?? SCALAR);
    this.#fileName = fileName;
  }

  /** Makes room for the list of a property, whose length has been read. */
  beginList(property: number, start: number): void {
    this.starts[property] = start;
    const end = start + this.values[property];
    if (end <= this.items.length) return;
    const larger = new Float64Array(end + this.items.length);
    larger.set(this.items);
    this.items = larger;
  }

  checkLength(length: number): void {
    if (length >>> 0 !== length) throw this.fault(`a list cannot have ${length} items`);
  }

  /** Rows are counted from 0, as indices count vertices. */
  fault(cause: string): CatchlightError {
    return corrupt(this.#fileName, `${printable(this.element.name)} ${this.index}`, cause);
  }
}

/** Takes the rows of one element. */
export interface Sink {
  take(row: Row): void;
}

interface RowSource {
  /** Fills `row`, or returns false and takes nothing where the block ends before the row does. */
  read(row: Row): boolean;
}

class BinaryRows implements RowSource {
  view: DataView = new DataView(new ArrayBuffer(0));
  length = 0;
  at = 0;
  readonly #isLittleEndian: boolean;

  constructor(isLittleEndian: boolean) {
    this.#isLittleEndian = isLittleEndian;
  }

  read(row: Row): boolean {
    const { values, types, countTypes } = row;
    let at = this.at;
    let filled = 0;
    for (let property = 0; property < types.length; property++) {
      const isList = countTypes[property] !== SCALAR;
      const type = types[property];
      const firstType = isList ? countTypes[property] : type;
      if (at + TYPE_BYTES[firstType] > this.length) return false;
      values[property] = this.#value(firstType as Type, at);
      at += TYPE_BYTES[firstType];
      if (!isList) continue;
      row.checkLength(values[property]);
      const end = at + values[property] * TYPE_BYTES[type];
      if (end > this.length) return false;
      row.beginList(property, filled);
      for (; at < end; at += TYPE_BYTES[type]) row.items[filled++] = this.#value(type as Type, at);
    }
    this.at = at;
    return true;
  }

  #value(type: Type, at: number): number {
    const view = this.view;
    const isLittleEndian = this.#isLittleEndian;
    if (type === TYPE.float32) return view.getFloat32(at, isLittleEndian);
    if (type === TYPE.int32) return view.getInt32(at, isLittleEndian);
    if (type === TYPE.uint8) return view.getUint8(at);
    if (type === TYPE.uint32) return view.getUint32(at, isLittleEndian);
    if (type === TYPE.float64) return view.getFloat64(at, isLittleEndian);
    if (type === TYPE.uint16) return view.getUint16(at, isLittleEndian);
    if (type === TYPE.int16) return view.getInt16(at, isLittleEndian);
    return type === TYPE.int8 ? view.getInt8(at) : Number(view.getBigInt64(at, isLittleEndian));
  }
}

class TextRows implements RowSource {
  readonly #text: TextCursor;

  constructor(text: TextCursor) {
    this.#text = text;
  }

  read(row: Row): boolean {
    const text = this.#text;
    if (!this.findValue()) return false;
    const { at, line } = text;
    if (!this.#readValues(row)) {
      text.at = at;
      text.line = line;
      return false;
    }
    if (text.hasMore()) throw text.fault('the line has more values than the header declares');
    text.nextLine();
    return true;
  }

  /** Passes empty lines. Returns whether the block has another value. */
  findValue(): boolean {
    const text = this.#text;
    while (text.hasLines && !text.hasMore()) text.nextLine();
    return text.hasLines;
  }

  #readValues(row: Row): boolean {
    const text = this.#text;
    const { values, countTypes } = row;
    let filled = 0;
    for (let property = 0; property < values.length; property++) {
      const length = text.number();
      values[property] = length;
      if (countTypes[property] === SCALAR) continue;
      row.checkLength(length);
      const mayWrap = length > LONGEST_UNWRAPPED_LIST || row.element.name === 'tristrips';
      if (mayWrap && length > text.bytes.length - text.at) return false;
      row.beginList(property, filled);
      for (const end = filled + length; filled < end; filled++) {
        if (mayWrap && !this.findValue()) return false;
        row.items[filled] = text.number();
      }
    }
    return true;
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
  const rows = elements.map((element) => new Row(element, file.name));
  let current = 0;
  /** Returns whether the last row has been read. */
  const drain = (source: RowSource, isLast: boolean): boolean => {
    while (current < rows.length && readElement(source, rows[current], sinks.get(elements[current]))) current++;
    if (current === rows.length) return true;
    if (isLast) throw rows[current].fault(`the file is cut short: it declares ${elements[current].count}`);
    return false;
  };
  const readBody = header.encoding === 'ascii' ? readTextBody : readBinaryBody;
  if (await readBody(file, header, context, drain)) {
    context.warn(`${file.name}: the data after the rows that its header declares is ignored`);
  }
}

type Drain = (source: RowSource, isLast: boolean) => boolean;

function readElement(source: RowSource, row: Row, sink: Sink | undefined): boolean {
  for (const { count } = row.element; row.index < count; row.index++) {
    if (!source.read(row)) return false;
    sink?.take(row);
  }
  return true;
}

/** Resolves to whether data is left over. */
async function readTextBody(file: SourceFile, header: Header, context: LoadContext, drain: Drain): Promise<boolean> {
  const text = new TextCursor(file.name);
  const source = new TextRows(text);
  let hasSurplus = false;
  text.line = header.lines + 1;
  await readLines(file, header.bytes, text, context, (isLast) => {
    hasSurplus = drain(source, isLast) && source.findValue() && !text.acceptEndMark();
    return hasSurplus ? 'done' : undefined;
  });
  return hasSurplus;
}

/** Resolves to whether more is left over than a final line end. */
async function readBinaryBody(file: SourceFile, header: Header, context: LoadContext, drain: Drain): Promise<boolean> {
  const source = new BinaryRows(header.encoding === 'binary_little_endian');
  let left = file.size - header.bytes;
  await readBlocks(file, header.bytes, context, (block, isLast) => {
    source.view = new DataView(block.buffer, block.byteOffset, block.length);
    source.length = block.length;
    source.at = 0;
    const isDone = drain(source, isLast);
    left -= source.at;
    return isDone ? 'done' : source.at;
  });
  return left > '\r\n'.length;
}
