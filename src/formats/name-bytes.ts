// File names that are not UTF-8. As in Python (PEP 383), each such byte b is kept as the lone surrogate U+DC00 + b.

const SURROGATE_BASE = 0xdc00;
const RAW_BYTE = /[\udc80-\udcff]/u;
/** In a string of bytes: one character of UTF-8 beyond ASCII (RFC 3629), or else one byte beyond ASCII. */
const SEQUENCE_OR_BYTE =
  /(?:[\xc2-\xdf]|\xe0[\xa0-\xbf]|\xed[\x80-\x9f]|(?:[\xe1-\xec\xee\xef]|\xf0[\x90-\xbf]|[\xf1-\xf3][\x80-\xbf]|\xf4[\x80-\x8f])[\x80-\xbf])[\x80-\xbf]|[\x80-\xff]/g;

/** A string of bytes has one character, from 0 to 255, for each byte. */
export function nameFromBytes(bytes: string): string {
  return bytes.replace(SEQUENCE_OR_BYTE, (found) =>
    found.length === 1
      ? String.fromCharCode(SURROGATE_BASE + found.charCodeAt(0))
      : decodeURIComponent(found.replace(/./gs, (byte) => `%${byte.charCodeAt(0).toString(16)}`)),
  );
}

export function bytesOfName(name: string): string {
  return escapedBytes(escapeName(name));
}

/** `encodeURIComponent` for any name. */
export function escapeName(name: string): string {
  const escapeOne = (letter: string): string =>
    RAW_BYTE.test(letter)
      ? `%${(letter.charCodeAt(0) - SURROGATE_BASE).toString(16).toUpperCase()}`
      : encodeURIComponent(letter.toWellFormed());
  return Array.from(name, escapeOne).join('');
}

/** `decodeURIComponent` for any text. A percent sign that escapes nothing stays. */
export function unescapeName(text: string): string {
  return text.replace(/(%[\da-f]{2})+/gi, (escapes) => nameFromBytes(escapedBytes(escapes)));
}

function escapedBytes(text: string): string {
  return text.replace(/%([\da-f]{2})/gi, (_, hex) => String.fromCharCode(Number.parseInt(hex, 16)));
}
