// Decimal numbers, eight digits at a time (Lemire, "Number Parsing at a Gigabyte per Second", 2021).
import { BACKSLASH, SPACE } from '../layouts';

export const HASH = 0x23;
export const SLASH = 0x2f;
/** Setting this bit makes a letter lower case. */
export const LOWER_CASE = 0x20;
const PLUS = 0x2b;
const COMMA = 0x2c;
const MINUS = 0x2d;
const POINT = 0x2e;
const ZERO = 0x30;
const LETTER_D = 0x64;
const LETTER_E = 0x65;
// As little-endian words.
const NAN_LETTERS = 0x6e616e;
const INF_LETTERS = 0x666e69;

const WORD_DIGITS = 8;
const EACH_BYTE: u64 = 0x0101010101010101;
/** Up to here a power of ten is exact, so dividing by it rounds correctly. */
const LARGEST_POWER = 22;
const POWERS = memory.data<f64>([
  1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20,
  1e21, 1e22,
]);
/** Any larger exponent gives infinity or zero too. */
const LARGEST_EXPONENT = 999;

/** @inline */
export function byteAt(at: usize): i32 {
  return load<u8>(at);
}

/** @inline */
function powerOfTen(power: i32): f64 {
  return load<f64>(POWERS + power * sizeof<f64>());
}

/** How many digits a word starts with. @inline */
function countDigits(word: u64): i32 {
  const offsets = word ^ (EACH_BYTE * ZERO);
  // A byte's top bit ends up set where it was 10 or more.
  return i32(ctz(((offsets + EACH_BYTE * (0x80 - 10)) | offsets) & (EACH_BYTE * 0x80))) >> 3;
}

/** The value of a word's first digits. Each product joins neighbours: into pairs, fours and then all eight. @inline */
function joinDigits(word: u64, count: i32): i32 {
  const digits = count === 0 ? 0 : (word & (EACH_BYTE * 0x0f)) << (64 - count * 8);
  const pairs = ((digits * (1 + (10 << 8))) >> 8) & 0x00ff00ff00ff00ff;
  const fours = ((pairs * (1 + (100 << 16))) >> 16) & 0x0000ffff0000ffff;
  return i32((fours * (1 + (u64(10_000) << 32))) >> 32);
}

/** Stores the number at `start`, whose point may be a comma, and returns its end; or 0 where there is none. @inline */
export function readNumber(start: usize, target: usize): usize {
  const sign = byteAt(start);
  const first = start + usize(sign === MINUS) + usize(sign === PLUS);
  let count = countDigits(load<u64>(first));
  let value = f64(joinDigits(load<u64>(first), count));
  let at = first + count;
  // Most numbers are indices, which end here.
  if (byteAt(at) <= SPACE && sign >= ZERO) {
    store<f64>(target, value);
    return at;
  }
  for (; count === WORD_DIGITS; at += count) {
    count = countDigits(load<u64>(at));
    value = withDigits(value, at, count);
  }
  let decimals = 0;
  if (byteAt(at) === POINT || byteAt(at) === COMMA) {
    at++;
    do {
      count = countDigits(load<u64>(at));
      value = withDigits(value, at, count);
      decimals += count;
      at += count;
    } while (count === WORD_DIGITS);
    if (at === first + 1) return 0;
  } else if (at === first) return readNotFinite(at, target);
  value = copysign(value, f64(-i32(sign === MINUS)));
  if (byteAt(at) > SPACE && byteAt(at) !== SLASH) return readSuffix(at, value, decimals, target);
  store<f64>(target, decimals === 0 ? value : scaled(value, -decimals));
  return at;
}

/** `value` with the `count` digits at `at` written after it. @inline */
function withDigits(value: f64, at: usize, count: i32): f64 {
  return value * powerOfTen(count) + joinDigits(load<u64>(at), count);
}

/** @inline */
function scaled(value: f64, exponent: i32): f64 {
  let result = value;
  let power = exponent;
  for (; power > LARGEST_POWER; power -= LARGEST_POWER) result *= powerOfTen(LARGEST_POWER);
  for (; power < -LARGEST_POWER; power += LARGEST_POWER) result /= powerOfTen(LARGEST_POWER);
  return power < 0 ? result / powerOfTen(-power) : result * powerOfTen(power);
}

/** Finishes a number whose digits are followed by an exponent (Fortran writes D), or by Microsoft's "#QNAN". */
function readSuffix(start: usize, value: f64, decimals: i32, target: usize): usize {
  const followsPoint = byteAt(start - 1) === POINT || byteAt(start - 1) === COMMA;
  if (byteAt(start) === HASH && followsPoint) return endAsNaN(start, target);
  const letter = byteAt(start) | LOWER_CASE;
  let at = start;
  let exponent = 0;
  if (letter === LETTER_E || letter === LETTER_D) {
    const sign = byteAt(++at);
    if (sign === MINUS || sign === PLUS) at++;
    if (countDigits(load<u64>(at)) === 0) return 0;
    for (; u32(byteAt(at) - ZERO) < 10; at++) exponent = min(exponent * 10 + byteAt(at) - ZERO, LARGEST_EXPONENT);
    if (sign === MINUS) exponent = -exponent;
  }
  store<f64>(target, scaled(value, exponent - decimals));
  return byteAt(at) <= SPACE || byteAt(at) === HASH || byteAt(at) === BACKSLASH ? at : 0;
}

/** "nan", "nan(ind)" and "inf", but no longer word. */
function readNotFinite(start: usize, target: usize): usize {
  const letters = (load<i32>(start) | (i32(EACH_BYTE) * LOWER_CASE)) & 0xffffff;
  const isWhole = byteAt(start + 3) < ZERO;
  return isWhole && (letters === NAN_LETTERS || letters === INF_LETTERS) ? endAsNaN(start, target) : 0;
}

function endAsNaN(start: usize, target: usize): usize {
  let at = start;
  while (byteAt(at) > SPACE) at++;
  store<f64>(target, f64.NaN);
  return at;
}
