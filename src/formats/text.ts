// Reads numbers and words straight from bytes. Making strings of them first would be ten times as slow.
import type { CatchlightError } from '../scene/errors.ts';
import { readBlocks } from './blocks.ts';
import type { LoadContext, SourceFile } from './context.ts';
import { corrupt, quote } from './faults.ts';

const LINE_FEED = 0x0a;
const RETURN = 0x0d;
const SPACE = 0x20;
const TAB = 0x09;
const HASH = 0x23;
const PLUS = 0x2b;
const COMMA = 0x2c;
const MINUS = 0x2d;
const POINT = 0x2e;
const ZERO = 0x30;
const BACKSLASH = 0x5c;
const LETTER_E = 0x65;
/** Setting this bit makes a letter lower case. */
const LOWER_CASE = 0x20;
const BYTE_ORDER_MARK = [0xef, 0xbb, 0xbf];

/** Each is exact as a double, so dividing by one rounds correctly. */
const POWERS_OF_TEN = Float64Array.from({ length: 23 }, (_, power) => Number(`1e${power}`));
/** How C libraries, Microsoft's among them, print what is not a finite number. */
const NOT_FINITE = /^[-+]?(nan|inf|1[.,]#)/i;
const DECIMAL = /^[-+]?(\d+[.,]?\d*|[.,]\d+)([ed][-+]?\d+)?$/i;

const decoder = new TextDecoder();

function isLineEnd(byte: number): boolean {
  return byte === LINE_FEED || byte === RETURN;
}

/** A place in a block of whole lines. The block ends with a line end, so no loop needs to check its length. */
export class TextCursor {
  readonly name: string;
  bytes: Uint8Array = new Uint8Array();
  at = 0;
  line = 1;
  /** Whether the file stops in the middle of the block's last line. */
  endsAbruptly = false;

  constructor(name: string) {
    this.name = name;
  }

  get hasLines(): boolean {
    return this.at < this.bytes.length;
  }

  /** Whether the file stops in the middle of the current line. */
  get isCutShort(): boolean {
    return this.endsAbruptly && !this.bytes.subarray(this.at, -1).some(isLineEnd);
  }

  /** Passes blanks, and line ends after a backslash. Returns the byte that follows. */
  peek(): number {
    const bytes = this.bytes;
    let at = this.at;
    let byte = bytes[at];
    while (byte === SPACE || byte === TAB) byte = bytes[++at];
    this.at = at;
    return byte === BACKSLASH ? this.#continueLine() : byte;
  }

  /** Whether the line holds more than a comment from here on. */
  hasMore(): boolean {
    const byte = this.peek();
    return byte !== LINE_FEED && byte !== RETURN && byte !== HASH;
  }

  nextLine(): void {
    const bytes = this.bytes;
    let at = this.at;
    let byte = bytes[at++];
    while (byte !== LINE_FEED && byte !== RETURN) byte = bytes[at++];
    this.at = byte === RETURN && at < bytes.length && bytes[at] === LINE_FEED ? at + 1 : at;
    this.line++;
  }

  /** Passes the next word if it is `keyword`, which is in lower case. */
  accept(keyword: Uint8Array): boolean {
    this.peek();
    const { bytes, at } = this;
    for (let i = 0; i < keyword.length; i++) if ((bytes[at + i] | LOWER_CASE) !== keyword[i]) return false;
    if (bytes[at + keyword.length] > SPACE) return false;
    this.at += keyword.length;
    return true;
  }

  /** Passes the byte with which DOS (Ctrl-Z) or a careless C program (zero) ends a file. */
  acceptEndMark(): boolean {
    const isMark = this.endsAbruptly && this.at === this.bytes.length - 2 && this.bytes[this.at] < SPACE;
    if (isMark) this.at++;
    return isMark;
  }

  skipWord(): void {
    const bytes = this.bytes;
    let byte = this.peek();
    let at = this.at;
    while (byte > SPACE || !(byte === SPACE || byte === TAB || isLineEnd(byte))) byte = bytes[++at];
    this.at = at;
  }

  word(): string {
    this.peek();
    const start = this.at;
    this.skipWord();
    return decoder.decode(this.bytes.subarray(start, this.at));
  }

  /** The rest of the line and of those that continue it, without blanks around it. */
  rest(): string {
    let text = '';
    while (!isLineEnd(this.peek())) {
      const start = this.at;
      do this.at++;
      while (!isLineEnd(this.bytes[this.at]) && !this.#isContinuation());
      text += decoder.decode(this.bytes.subarray(start, this.at));
    }
    return text.trim();
  }

  /** A decimal number, with a point or a comma. `nan` and `inf` give NaN. */
  number(): number {
    const first = this.peek();
    const bytes = this.bytes;
    const start = first === MINUS ? this.at + 1 : this.at;
    let at = start;
    let digits = 0;
    let digit = bytes[at] - ZERO;
    for (; digit >>> 0 < 10; digit = bytes[++at] - ZERO) digits = digits * 10 + digit;
    let decimals = 0;
    if (at === start) return this.#unusualNumber();
    if (digit === POINT - ZERO || digit === COMMA - ZERO) {
      const point = at;
      for (digit = bytes[++at] - ZERO; digit >>> 0 < 10; digit = bytes[++at] - ZERO) digits = digits * 10 + digit;
      decimals = at - point - 1;
    }
    if (digit > SPACE - ZERO) return this.#withExponent(first === MINUS ? -digits : digits, decimals, at);
    if (decimals >= POWERS_OF_TEN.length) return this.#unusualNumber();
    this.at = at;
    return (first === MINUS ? -digits : digits) / POWERS_OF_TEN[decimals];
  }

  /** A whole number that starts right here. Whatever follows it is left to the caller. */
  integer(): number {
    const bytes = this.bytes;
    const first = bytes[this.at];
    const start = first === MINUS || first === PLUS ? this.at + 1 : this.at;
    let at = start;
    let value = 0;
    for (let digit = bytes[at] - ZERO; digit >>> 0 < 10; digit = bytes[++at] - ZERO) value = value * 10 + digit;
    if (at === start) throw this.unexpected('a whole number');
    this.at = at;
    return first === MINUS ? 0 - value : value;
  }

  fault(cause: string): CatchlightError {
    return corrupt(this.name, `line ${this.line}`, cause);
  }

  unexpected(expected: string): CatchlightError {
    if (this.isCutShort) return this.fault(`the file is cut short where ${expected} should be`);
    const found = this.word();
    return this.fault(`expected ${expected}, but ${found ? `found ${quote(found)}` : 'the line ends'}`);
  }

  /** Finishes a number whose digits end at `at`, where something other than a blank follows. */
  #withExponent(digits: number, decimals: number, at: number): number {
    const bytes = this.bytes;
    const sign = bytes[at + 1];
    const start = sign === MINUS || sign === PLUS ? at + 2 : at + 1;
    let end = start;
    let exponent = 0;
    for (let digit = bytes[end] - ZERO; digit >>> 0 < 10; digit = bytes[++end] - ZERO) exponent = exponent * 10 + digit;
    const power = (sign === MINUS ? -exponent : exponent) - decimals;
    const isExponent = (bytes[at] | LOWER_CASE) === LETTER_E && end > start && bytes[end] <= SPACE;
    if (!isExponent || Math.abs(power) >= POWERS_OF_TEN.length) return this.#unusualNumber();
    this.at = end;
    return power < 0 ? digits / POWERS_OF_TEN[-power] : digits * POWERS_OF_TEN[power];
  }

  #unusualNumber(): number {
    const start = this.at;
    const word = this.word();
    const [text] = word.split(/[#\\]/);
    if (NOT_FINITE.test(word)) return Number.NaN;
    this.at = start;
    if (!DECIMAL.test(text)) throw this.unexpected('a number');
    this.at += text.length;
    return Number(text.replace(',', '.').replace(/d/i, 'e'));
  }

  #isContinuation(): boolean {
    if (this.bytes[this.at] !== BACKSLASH) return false;
    let at = this.at + 1;
    while (this.bytes[at] === SPACE || this.bytes[at] === TAB) at++;
    return isLineEnd(this.bytes[at]);
  }

  #continueLine(): number {
    while (this.#isContinuation()) {
      this.nextLine();
      if (!this.hasLines) return this.bytes[--this.at];
      while (this.bytes[this.at] === SPACE || this.bytes[this.at] === TAB) this.at++;
    }
    return this.bytes[this.at];
  }
}

/** The length of the block's whole lines. A line that a backslash continues is not whole. */
function wholeLines(block: Uint8Array): number {
  // A return at the very end may be half of a line end.
  let end = block.at(-1) === RETURN ? block.length - 1 : block.length;
  for (;;) {
    while (end > 0 && !isLineEnd(block[end - 1])) end--;
    let before = end;
    while (before > 0 && block[before - 1] <= SPACE) before--;
    if (block[before - 1] !== BACKSLASH) return end;
    end = before;
  }
}

/**
 * Puts `cursor` at the start of each block of whole lines in turn and calls `consume`. Lines that it leaves come
 * again in the next block, and returning `'done'` stops.
 */
export function readLines(
  file: SourceFile,
  start: number,
  cursor: TextCursor,
  context: LoadContext,
  consume: (isLast: boolean) => 'done' | undefined,
): Promise<void> {
  return readBlocks(file, start, context, (block, isLast) => {
    cursor.endsAbruptly = isLast && !isLineEnd(block[block.length - 1]);
    const length = isLast ? block.length + Number(cursor.endsAbruptly) : wholeLines(block);
    cursor.bytes = new Uint8Array(block.buffer, 0, length);
    if (cursor.endsAbruptly) cursor.bytes[block.length] = LINE_FEED;
    cursor.at = length > 0 && BYTE_ORDER_MARK.every((byte, i) => block[i] === byte) ? BYTE_ORDER_MARK.length : 0;
    return consume(isLast) ?? cursor.at;
  });
}

export function keyword(text: string): Uint8Array {
  return new TextEncoder().encode(text);
}
