// Old formats state no encoding. Their names are compared byte for byte, so decoding must lose nothing.

/** A byte that is not UTF-8 becomes this plus the byte: a lone surrogate, which no real text has (PEP 383). */
const ESCAPE = 0xdc00;
const REPLACEMENT = '\uFFFD';

const decoder = /* @__PURE__ */ new TextDecoder();

/** Decodes UTF-8, and keeps each other byte as a character of its own. */
export function decodeText(bytes: Uint8Array): string {
  const text = decoder.decode(bytes);
  if (!text.includes(REPLACEMENT)) return text;
  const pieces: string[] = [];
  let start = 0;
  for (let at = 0; at < bytes.length; ) {
    const length = sequenceLength(bytes, at);
    if (length === 0) {
      pieces.push(decoder.decode(bytes.subarray(start, at)), String.fromCharCode(ESCAPE + bytes[at]));
      start = at + 1;
    }
    at += length || 1;
  }
  return pieces.join('') + decoder.decode(bytes.subarray(start));
}

/** A name for people to read, without the escapes of `decodeText`. */
export function readable(name: string): string {
  return name.replace(/\p{Cs}/gu, REPLACEMENT);
}

/** The length of the UTF-8 sequence that starts at `at`, or 0 where none does (Unicode, table 3-7). */
function sequenceLength(bytes: Uint8Array, at: number): number {
  const lead = bytes[at];
  if (lead < 0x80) return 1;
  if (lead < 0xc2 || lead > 0xf4) return 0;
  const length = lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
  const least = lead === 0xe0 ? 0xa0 : lead === 0xf0 ? 0x90 : 0x80;
  const most = lead === 0xed ? 0x9f : lead === 0xf4 ? 0x8f : 0xbf;
  for (let i = 2; i < length; i++) if (bytes[at + i] >> 6 !== 0b10) return 0;
  return bytes[at + 1] >= least && bytes[at + 1] <= most ? length : 0;
}
