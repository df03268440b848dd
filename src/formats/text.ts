// Text as statements: a keyword and the numbers after it. Making strings of them first would be twenty times as slow.
import { CatchlightError } from '../scene/errors.ts';
import { readBlocks } from './blocks.ts';
import { decodeText } from './byte-text.ts';
import type { LoadContext, SourceFile } from './context.ts';
import { corrupt, quote } from './faults.ts';
import { type Kernels, ScratchMemory } from './kernels/kernels.ts';
import {
  BACKSLASH,
  LINE_FEED,
  MID_LINE,
  RETURN,
  RUN_COLUMNS,
  RUN_FIELDS,
  RUN_FIRST_VALUE,
  RUN_FLAGS,
  RUN_KEYWORD,
  RUN_LINE,
  RUN_ROWS,
  RUN_START,
  SLASHED,
  SPACE,
} from './kernels/layouts.ts';

const BYTE_ORDER_MARK = [0xef, 0xbb, 0xbf];
/** DOS ends a file with Ctrl-Z, and a careless C program with a zero. */
const END_MARKS = [0x1a, 0];
/** A line is scanned whole, and needs up to 27 times its length for that. */
const LONGEST_LINE = 2 ** 27;

function isLineEnd(byte: number): boolean {
  return byte === LINE_FEED || byte === RETURN;
}

/** What `Statements.keyword` is for a word. Only its first four letters count. */
export function keyword(word: string): number {
  return [...word.slice(0, 4)].reduce((code, letter, i) => code | (letter.charCodeAt(0) << (i * 8)), 0);
}

/** Rows of equally many numbers, one after the other in `values` from `first` on. */
export interface Table {
  readonly values: Float64Array;
  readonly first: number;
  readonly rows: number;
  readonly columns: number;
}

/** Steps through a text file in runs: consecutive lines with one keyword and equally many numbers. */
export class Statements implements Table {
  readonly name: string;
  /** 0 for lines that start with a number. Any word that is no number starts a statement, even in mid-line. */
  keyword = 0;
  values: Float64Array = new Float64Array();
  first = 0;
  rows = 0;
  columns = 0;
  /** Whether the file stops in the middle of the block's last line. */
  #endsAbruptly = false;
  #block: Uint8Array = new Uint8Array();
  #runs: Int32Array = new Int32Array();
  /** Where the run in hand is in `runs`. */
  #at = 0;
  /** The number of the block's first line. */
  #blockLine: number;

  constructor(name: string, firstLine = 1) {
    this.name = name;
    this.#blockLine = firstLine;
  }

  /** Reads the file from `start` on. `consume` must step through each block with `next` before it uses the kernels. */
  async read(
    file: SourceFile,
    start: number,
    kernels: Kernels,
    context: LoadContext,
    consume: () => void,
  ): Promise<void> {
    const scratch = new ScratchMemory(kernels);
    await readBlocks(file, start, context, (block, isLast) => {
      const taken = isLast ? block.length : wholeLines(block);
      if (taken === 0 && block.length >= LONGEST_LINE) {
        throw new CatchlightError('limit', `${this.name}, line ${this.#blockLine}: a line is longer than 128 MB`);
      }
      if (taken === 0) return 0;
      this.#scan(
        block.subarray(0, isLast && END_MARKS.includes(block[taken - 1]) ? taken - 1 : taken),
        kernels,
        scratch,
      );
      const lines = kernels.call.scannedLines();
      consume();
      this.#blockLine += lines;
      return taken;
    });
  }

  /** Moves to the block's next run, if it has one. */
  next(): boolean {
    const runs = this.#runs;
    const at = this.#at + RUN_FIELDS;
    if (at >= runs.length) return false;
    this.#at = at;
    this.keyword = runs[at + RUN_KEYWORD];
    this.first = runs[at + RUN_FIRST_VALUE];
    this.rows = runs[at + RUN_ROWS];
    this.columns = runs[at + RUN_COLUMNS];
    return true;
  }

  /** The number of the run's first line. */
  get line(): number {
    return this.#blockLine + this.#runs[this.#at + RUN_LINE];
  }

  /** The number of the last line that has been read. */
  get lastLine(): number {
    return this.#blockLine - 1;
  }

  /** Whether the numbers came as `1/2/3`, with three columns for each such corner. */
  get isSlashed(): boolean {
    return (this.#runs[this.#at + RUN_FLAGS] & SLASHED) !== 0;
  }

  /** Whether a word follows the numbers of the run's last line. */
  get hasWords(): boolean {
    const next = this.#at + RUN_FIELDS;
    return next < this.#runs.length && (this.#runs[next + RUN_FLAGS] & MID_LINE) !== 0;
  }

  /** Whether the block has no further run. */
  get isLastRun(): boolean {
    return this.#at + RUN_FIELDS >= this.#runs.length;
  }

  /** Whether the file stops in the middle of the run's last line. */
  get isCutShort(): boolean {
    return this.#endsAbruptly && this.#endOfLine(this.#runs[this.#at + RUN_START]) === this.#block.length;
  }

  /** Passes the words and numbers that are left on the line. */
  skipWords(): void {
    while (this.hasWords) this.next();
  }

  /** The run's last line as text, from its keyword on and with the lines that continue it. */
  text(): string {
    const start = this.#runs[this.#at + RUN_START];
    let end = this.#endOfLine(start);
    while (end < this.#block.length && endsWithBackslash(this.#block, end)) {
      end = this.#endOfLine(end + (this.#block[end] === RETURN && this.#block[end + 1] === LINE_FEED ? 2 : 1));
    }
    return decodeText(this.#block.subarray(start, end))
      .replace(/\\[ \t]*[\r\n]+/g, ' ')
      .trim();
  }

  /** An error in one of the run's rows. */
  fault(cause: string, row = this.rows - 1): CatchlightError {
    return corrupt(this.name, `line ${this.line + row}`, cause);
  }

  /** An error for the run's keyword. */
  unexpected(expected: string): CatchlightError {
    if (this.isCutShort) return this.fault(`the file is cut short where ${expected} should be`);
    const [word] = this.text().split(/[ \t]/, 1);
    return this.fault(`expected ${expected}, but found ${quote(word)}`);
  }

  /** Refuses a run with fewer numbers to a line, or with words or slashes among them. */
  expectNumbers(least: number): void {
    if (this.isSlashed) throw this.fault('expected a number, but found a slash', 0);
    this.expectNoWords();
    if (this.columns >= least) return;
    if (this.rows === 1 && this.isCutShort) throw this.unexpected('a number');
    throw this.fault(`expected ${least} numbers, but found ${this.columns}`, 0);
  }

  expectNoWords(): void {
    if (this.hasWords && this.next()) throw this.unexpected('a number');
  }

  #endOfLine(start: number): number {
    let end = start;
    while (end < this.#block.length && !isLineEnd(this.#block[end])) end++;
    return end;
  }

  #scan(lines: Uint8Array, kernels: Kernels, scratch: ScratchMemory): void {
    const hasMark = BYTE_ORDER_MARK.every((byte, i) => lines[i] === byte);
    const block = hasMark ? lines.subarray(BYTE_ORDER_MARK.length) : lines;
    this.#block = block;
    this.#endsAbruptly = !isLineEnd(block[block.length - 1]);
    // Two bytes of text make at most one run, or the three values of one corner.
    const most = (Math.ceil(block.length / 16) + 1) * 8;
    const [valueBytes, runBytes] = [most * 3 * 8, most * RUN_FIELDS * 4];
    const values = scratch.reserve(valueBytes + runBytes + most * 2);
    const [runs, text] = [values + valueBytes, values + valueBytes + runBytes];
    kernels.write(block, text);
    kernels.write(Uint8Array.of(this.#endsAbruptly ? LINE_FEED : 0), text + block.length);
    const runCount = kernels.call.scanText(text, block.length + Number(this.#endsAbruptly), runs, values);
    this.#runs = kernels.view(Int32Array, runs, runCount * RUN_FIELDS);
    this.values = kernels.view(Float64Array, values, most * 3);
    this.#at = 0;
  }
}

/** Whether the last thing before `end`, blanks apart, is a backslash. */
function endsWithBackslash(block: Uint8Array, end: number): boolean {
  let at = end - 1;
  while (at > 0 && block[at] <= SPACE && !isLineEnd(block[at])) at--;
  return block[at] === BACKSLASH;
}

/** The length of the block's whole lines. A line that a backslash continues is not whole. */
function wholeLines(block: Uint8Array): number {
  // A return at the very end may be half of a line end.
  for (let end = block.at(-1) === RETURN ? block.length - 1 : block.length; end > 0; end--) {
    if (!isLineEnd(block[end - 1])) continue;
    const isPair = block[end - 1] === LINE_FEED && block[end - 2] === RETURN;
    if (!endsWithBackslash(block, end - (isPair ? 2 : 1))) return end;
  }
  return 0;
}
