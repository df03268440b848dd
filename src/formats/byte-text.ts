// Old formats state no encoding. Their names are compared byte for byte, so decoding must lose nothing.
import { nameFromBytes } from './name-bytes.ts';

const REPLACEMENT = '\uFFFD';
const decoder = /* @__PURE__ */ new TextDecoder();

/** Decodes UTF-8, and keeps each other byte as `nameFromBytes` does. */
export function decodeText(bytes: Uint8Array): string {
  const text = decoder.decode(bytes);
  if (!text.includes(REPLACEMENT)) return text;
  const characterPerByte = new TextDecoder('utf-16le').decode(new Uint16Array(bytes));
  return nameFromBytes(characterPerByte).replace(/^\uFEFF/, '');
}

/** A name for people to read, in which those bytes show as replacement characters. */
export function readable(name: string): string {
  return name.toWellFormed();
}
