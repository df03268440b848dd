// Splits text into statements, each a keyword and the numbers after it, and gathers like lines into runs.
// A block ends with a line feed, so no loop here has to watch for its end.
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
} from '../layouts';
import { none, Span } from './memory';
import { byteAt, HASH, LOWER_CASE, readNumber, SLASH } from './numbers';

const TAB = 0x09;
const VALUE_BYTES: usize = sizeof<f64>();
const CORNER_BYTES: usize = 3 * VALUE_BYTES;
const RUN_BYTES: usize = RUN_FIELDS * sizeof<i32>();
/** From here up, a byte cannot start a number, unless that is "nan" or "inf". */
const FIRST_LETTER = 0x41;

let blockStart: usize = 0;
let blockEnd: usize = 0;
let valuesStart: usize = 0;
let valuesEnd: usize = 0;
/** The latest. */
let run = none<Span<i32>>();
let line = 0;

/** Fills `runs` and `values`, and returns the number of runs. The first is an empty sentinel. */
export function scanText(text: usize, length: u32, runs: usize, values: usize): u32 {
  blockStart = text;
  blockEnd = text + length;
  valuesStart = valuesEnd = values;
  line = 0;
  run = changetype<Span<i32>>(runs);
  memory.fill(runs, 0, RUN_BYTES);
  for (let at = text; at < blockEnd; ) at = scanLine(at);
  return (changetype<usize>(run) - runs) / RUN_BYTES + 1;
}

export function scannedLines(): i32 {
  return line;
}

/** @inline */
function isLineEnd(byte: i32): bool {
  return byte === LINE_FEED || byte === RETURN;
}

/** @inline */
function isBlank(byte: i32): bool {
  return byte === SPACE || byte === TAB;
}

/** @inline */
function endsStatement(byte: i32): bool {
  return byte <= HASH && (isLineEnd(byte) || byte === HASH);
}

/** Passes the line end at `at`. @inline */
function nextLine(at: usize): usize {
  line++;
  return at + (byteAt(at) === RETURN && byteAt(at + 1) === LINE_FEED ? 2 : 1);
}

/** Passes blanks, and line ends that follow a backslash. @inline */
function skipBlanks(start: usize): usize {
  let at = start;
  while (isBlank(byteAt(at))) at++;
  return byteAt(at) === BACKSLASH ? continueLine(at) : at;
}

function continueLine(backslash: usize): usize {
  let at = backslash;
  while (byteAt(at) === BACKSLASH) {
    let end = at + 1;
    while (isBlank(byteAt(end))) end++;
    if (!isLineEnd(byteAt(end))) break;
    at = nextLine(end);
    if (at >= blockEnd) return end;
    while (isBlank(byteAt(at))) at++;
  }
  return at;
}

/** @inline */
function skipWord(start: usize): usize {
  let at = start;
  while (byteAt(at) > SPACE || !(isBlank(byteAt(at)) || isLineEnd(byteAt(at)))) at++;
  return at;
}

/** Returns the start of the next line. */
function scanLine(start: usize): usize {
  let at = skipBlanks(start);
  for (let flags = 0; !endsStatement(byteAt(at)); flags = MID_LINE) at = scanStatement(at, flags);
  while (!isLineEnd(byteAt(at))) at++;
  return nextLine(at);
}

/** Returns the end of the line, or the start of the next word that is no number. @inline */
function scanStatement(start: usize, placeFlags: i32): usize {
  const firstLine = line;
  const first = valuesEnd;
  let keyword = 0;
  let flags = placeFlags;
  let at = flags === MID_LINE || !mayBeNumber(start) ? start : readNumbers(start);
  if (at === start) {
    const wordEnd = skipWord(start);
    keyword = (load<i32>(start) | (0x01010101 * LOWER_CASE)) & i32(u32.MAX_VALUE >> (32 - min(wordEnd - start, 4) * 8));
    const numbers = skipBlanks(wordEnd);
    const numbersLine = line;
    at = endsStatement(byteAt(numbers)) ? numbers : readNumbers(numbers);
    if (byteAt(at) === SLASH && valuesEnd > first) {
      valuesEnd = first;
      line = numbersLine;
      flags |= SLASHED;
      at = readCorners(numbers);
    }
  }
  record(keyword, flags, start, firstLine, first);
  return at;
}

/** Spares "v" and "f" a try at being read as numbers. @inline */
function mayBeNumber(start: usize): bool {
  return byteAt(start) < FIRST_LETTER || byteAt(start + 1) > SPACE;
}

/** Reads numbers for as long as they come, and returns where they stop. */
function readNumbers(start: usize): usize {
  let at = start;
  let target = valuesEnd;
  do {
    const end = readNumber(at, target);
    if (end === 0) break;
    target += VALUE_BYTES;
    at = skipBlanks(end);
  } while (!endsStatement(byteAt(at)) && byteAt(at) !== SLASH);
  valuesEnd = target;
  return at;
}

/** The same for corners such as `1/2/3`, `1//3` and `1`. */
function readCorners(start: usize): usize {
  let corner = start;
  do {
    memory.fill(valuesEnd, 0, CORNER_BYTES);
    let at = corner;
    for (let target = valuesEnd; ; target += VALUE_BYTES, at++) {
      if (byteAt(at) > SPACE && byteAt(at) !== SLASH) at = readNumber(at, target);
      if (at === 0) return corner;
      if (byteAt(at) !== SLASH) break;
      if (target === valuesEnd + CORNER_BYTES) return corner;
    }
    if (at === corner) break;
    valuesEnd += CORNER_BYTES;
    corner = skipBlanks(at);
  } while (!endsStatement(byteAt(corner)));
  return corner;
}

/** @inline */
function record(keyword: i32, flags: i32, start: usize, firstLine: i32, first: usize): void {
  const columns = i32((valuesEnd - first) / VALUE_BYTES);
  const isAlike = run[RUN_KEYWORD] === keyword && run[RUN_COLUMNS] === columns && run[RUN_FLAGS] === flags;
  if (isAlike && columns > 0 && !(flags & MID_LINE) && run[RUN_LINE] + run[RUN_ROWS] === firstLine) {
    run[RUN_ROWS] += 1;
  } else {
    run = changetype<Span<i32>>(changetype<usize>(run) + RUN_BYTES);
    run[RUN_KEYWORD] = keyword;
    run[RUN_LINE] = firstLine;
    run[RUN_ROWS] = 1;
    run[RUN_COLUMNS] = columns;
    run[RUN_FIRST_VALUE] = i32((first - valuesStart) / VALUE_BYTES);
    run[RUN_FLAGS] = flags;
  }
  run[RUN_START] = i32(start - blockStart);
}
