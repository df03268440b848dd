import { readRange } from '../blocks.ts';
import type { SourceFile } from '../context.ts';
import { corrupt, quote } from '../faults.ts';

export const TYPE = {
  int8: 0,
  uint8: 1,
  int16: 2,
  uint16: 3,
  int32: 4,
  uint32: 5,
  float32: 6,
  float64: 7,
  int64: 8,
} as const;
export type Type = (typeof TYPE)[keyof typeof TYPE];
/** By type. */
export const TYPE_BYTES = Uint8Array.of(1, 1, 2, 2, 4, 4, 4, 8, 8);

const TYPE_NAMES = new Map<string, Type>(
  Object.entries({
    ...TYPE,
    char: TYPE.int8,
    uchar: TYPE.uint8,
    short: TYPE.int16,
    ushort: TYPE.uint16,
    int: TYPE.int32,
    uint: TYPE.uint32,
    float: TYPE.float32,
    double: TYPE.float64,
    uint64: TYPE.int64,
  }),
);

const ENCODINGS = ['ascii', 'binary_little_endian', 'binary_big_endian'] as const;
/** The end of the header is looked for in this many bytes, and then in that many. */
const HEADER_SEARCHES = [1 << 11, 1 << 22];
const LAST_ASCII = 0x7f;
const HEADER_END = /[\r\n][ \t]*end_header[ \t]*(\r\n?|\n|$)/i;

export interface Property {
  readonly name: string;
  readonly type: Type;
  /** Set for a list. */
  readonly countType: Type | undefined;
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
  const lines = new TextDecoder()
    .decode(bytes)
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
  const typeOf = (word: string): Type => TYPE_NAMES.get(word) ?? refuse('the type is unknown');
  if (words[0] !== 'list') return { name: words[1], type: typeOf(words[0]), countType: undefined };
  return { name: words[3], type: typeOf(words[2]), countType: typeOf(words[1]) };
}

function checkCounts({ encoding, elements, bytes }: Header, { name, size }: SourceFile): void {
  // In text, a value is at least a digit and a blank, but the last needs no blank.
  const leastBytes = ({ type, countType }: Property): number =>
    encoding === 'ascii' ? 2 : TYPE_BYTES[countType ?? type];
  let room = size - bytes + Number(encoding === 'ascii');
  for (const element of elements) {
    room -= element.count * element.properties.reduce((sum, property) => sum + leastBytes(property), 0);
    if (room >= 0) continue;
    const cause = `the file is cut short: it cannot hold the ${element.count} of ${quote(element.name)} that it declares`;
    throw corrupt(name, `byte ${size}`, cause);
  }
}
