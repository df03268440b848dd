import { readRange } from '../blocks.ts';
import { decodeText } from '../byte-text.ts';
import type { SourceFile } from '../context.ts';
import { corrupt, quote } from '../faults.ts';
import { FLOAT32, FLOAT64, INT8, INT16, INT32, INT64, SCALAR, UINT8, UINT16, UINT32 } from '../kernels/layouts.ts';

/** Each type's code, size and names. */
const TYPES: readonly (readonly [type: number, bytes: number, ...names: string[]])[] = [
  [INT8, 1, 'char', 'int8'],
  [UINT8, 1, 'uchar', 'uint8'],
  [INT16, 2, 'short', 'int16'],
  [UINT16, 2, 'ushort', 'uint16'],
  [INT32, 4, 'int', 'int32'],
  [UINT32, 4, 'uint', 'uint32'],
  [INT64, 8, 'int64', 'uint64'],
  [FLOAT32, 4, 'float', 'float32'],
  [FLOAT64, 8, 'double', 'float64'],
];

const ENCODINGS = ['ascii', 'binary_little_endian', 'binary_big_endian'] as const;
/** The end of the header is looked for in this many bytes, and then in that many. */
const HEADER_SEARCHES = [1 << 11, 1 << 22];
const LAST_ASCII = 0x7f;
const HEADER_END = /[\r\n][ \t]*end_header[ \t]*(\r\n?|\n|$)/i;

export interface Property {
  readonly name: string;
  readonly type: number;
  /** The type of a list's length, or `SCALAR`. */
  readonly countType: number;
  /** Of its value, or of a list's length. */
  readonly bytes: number;
  /** Of its value, or of each item of a list. */
  readonly itemBytes: number;
}

export interface Element {
  readonly name: string;
  readonly count: number;
  readonly properties: Property[];
}

export interface Header {
  encoding: (typeof ENCODINGS)[number];
  readonly elements: Element[];
  readonly textures: string[];
  /** Its length. */
  readonly bytes: number;
  readonly lines: number;
}

/** Reads the header, and checks that the file is long enough for the counts in it. */
export async function readHeader(file: SourceFile): Promise<Header> {
  for (const searched of HEADER_SEARCHES) {
    const head = await readRange(file, 0, searched);
    const length = headerLength(head, file.name);
    if (length === undefined || (length === searched && length < file.size)) continue;
    const header = parseHeader(head.subarray(0, length), file.name);
    checkCounts(header, file);
    return header;
  }
  throw corrupt(file.name, undefined, 'the header is cut short: "end_header" is missing');
}

function headerLength(head: Uint8Array, name: string): number | undefined {
  // Each byte becomes one character, so that places in the text are places in the file.
  const text = new TextDecoder().decode(head.map((byte) => Math.min(byte, LAST_ASCII)));
  if (!/^\W*ply\b/i.test(text)) throw corrupt(name, 'line 1', 'a PLY file starts with "ply"');
  const end = HEADER_END.exec(text);
  if (!end) return undefined;
  // Where lines end in a return alone, a line feed after the last one is data.
  const tookData = end[1] === '\r\n' && !text.slice(0, end.index).includes('\n');
  return end.index + end[0].length - Number(tookData);
}

function parseHeader(bytes: Uint8Array, name: string): Header {
  const lines = decodeText(bytes)
    .trimEnd()
    .split(/\r\n?|\n/);
  const header: Header = { encoding: 'ascii', elements: [], textures: [], bytes: bytes.length, lines: lines.length };
  for (const [index, line] of lines.entries()) {
    // Lines that are none of these are comments, with or without the keyword.
    const [statement, ...words] = line.trim().toLowerCase().split(/\s+/);
    const refuse = (cause: string): never => {
      throw corrupt(name, `line ${index + 1}`, `${cause} in ${quote(line.trim())}`);
    };
    if (statement === 'format') {
      header.encoding = ENCODINGS.find((encoding) => encoding === words[0]) ?? refuse('the format is unknown');
    } else if (statement === 'element') {
      if (!/^\d+$/.test(words[1] ?? '')) refuse('the count is not a whole number');
      header.elements.push({ name: words[0], count: Number(words[1]), properties: [] });
    } else if (statement === 'property') {
      (header.elements.at(-1) ?? refuse('there is no element yet')).properties.push(parseProperty(words, refuse));
    } else if (words[0] === 'texturefile') header.textures.push(line.replace(/^.*?texturefile/i, '').trim());
  }
  return header;
}

function parseProperty(words: string[], refuse: (cause: string) => never): Property {
  const typeOf = (word: string): (typeof TYPES)[number] =>
    TYPES.find((type) => type.includes(word)) ?? refuse('the type is unknown');
  const isList = words[0] === 'list';
  const [firstType, bytes] = typeOf(words[isList ? 1 : 0]);
  if (!isList) return { name: words[1], type: firstType, countType: SCALAR, bytes, itemBytes: bytes };
  const [type, itemBytes] = typeOf(words[2]);
  return { name: words[3], type, countType: firstType, bytes, itemBytes };
}

function checkCounts({ encoding, elements, bytes }: Header, { name, size }: SourceFile): void {
  // In text, a value is at least a digit and a blank, but the last needs no blank.
  const leastBytes = (property: Property): number => (encoding === 'ascii' ? 2 : property.bytes);
  let room = size - bytes + Number(encoding === 'ascii');
  for (const element of elements) {
    room -= element.count * element.properties.reduce((sum, property) => sum + leastBytes(property), 0);
    if (room >= 0) continue;
    const cause = `the file is cut short: it cannot hold the ${element.count} of ${quote(element.name)} that it declares`;
    throw corrupt(name, `byte ${size}`, cause);
  }
}
