// From bytes to checked JSON. Every error names the file, the place and the cause.
import { type ParseErrorCode, printParseErrorCode, visit } from 'jsonc-parser/lib/esm/main.js';
import * as v from 'valibot';
import { CatchlightError } from '../../scene/index.ts';
import { VERSION } from './schema.ts';
import { isObject, quote } from './schema-values.ts';

/** Lists and objects within each other. A node takes two levels, and a thousand would overflow the stack. */
export const DEEPEST_NESTING = 400;

const SYNTAX_ERRORS: Partial<Record<ReturnType<typeof printParseErrorCode>, string>> = {
  InvalidNumberFormat: 'this is not a number as JSON writes it',
  UnexpectedEndOfNumber: 'this is not a number as JSON writes it',
  PropertyNameExpected: 'expected a key in double quotes',
  ValueExpected: 'expected a value',
  ColonExpected: 'expected a colon',
  CommaExpected: 'expected a comma',
  CloseBraceExpected: 'expected "}"',
  CloseBracketExpected: 'expected "]"',
  EndOfFileExpected: 'there is more after the end of the scene',
  InvalidCommentToken: 'JSON has no comments',
  UnexpectedEndOfString: 'the text has no closing quote',
  InvalidEscapeCharacter: 'a backslash must be doubled, or in a path written as "/"',
  InvalidUnicode: 'a backslash must be doubled, or in a path written as "/"',
  InvalidCharacter: 'text cannot hold a tab or another control character',
};

export function parseJson(bytes: Uint8Array, name: string): unknown {
  const source = decode(bytes, name);
  if (!source.trim()) throw new CatchlightError('invalid-file', `${name}: the file is empty`);
  checkSyntax(source, name);
  return JSON.parse(source);
}

function decode(bytes: Uint8Array, name: string): string {
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch (cause) {
    const message =
      cause instanceof TypeError ? 'this is not UTF-8 text; save it as UTF-8' : 'the file is too long for JSON';
    throw new CatchlightError('invalid-file', `${name}: ${message}`, { cause });
  }
}

/** `JSON.parse` does not say where an error is, and lets the second of two equal keys win without a word. */
function checkSyntax(source: string, name: string): void {
  const refuse = (line: number, column: number, cause: string): never => {
    throw new CatchlightError('invalid-file', `${name}: line ${line + 1}, column ${column + 1}: ${cause}`);
  };
  const open: Set<string>[] = [];
  const enter = (_offset: number, _length: number, line: number, column: number): void => {
    if (open.push(new Set()) > DEEPEST_NESTING) {
      refuse(line, column, `this is nested more than ${DEEPEST_NESTING} deep`);
    }
  };
  const leave = (): void => void open.pop();
  const onObjectProperty = (key: string, _offset: number, _length: number, line: number, column: number): void => {
    const keys = open[open.length - 1];
    if (keys.has(key)) refuse(line, column, `the key ${quote(key)} is given twice`);
    keys.add(key);
  };
  const onError = (code: ParseErrorCode, offset: number, length: number, line: number, column: number): never =>
    refuse(line, column, syntaxError(code, source.slice(0, offset), source.slice(offset, offset + length)));
  const visitor = {
    onObjectBegin: enter,
    onArrayBegin: enter,
    onObjectEnd: leave,
    onArrayEnd: leave,
    onObjectProperty,
    onError,
  };
  visit(source, visitor, { disallowComments: true });
}

function syntaxError(code: ParseErrorCode, before: string, token: string): string {
  if (token === '') return 'the file ends too soon';
  if (/^[\]}]/.test(token) && before.trimEnd().endsWith(',')) return `JSON allows no comma before ${quote(token)}`;
  const known = SYNTAX_ERRORS[printParseErrorCode(code)];
  const shown = quote(token).replace(
    /\p{Z}|\p{Cf}/gu,
    (blank) => `\\u${blank.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
  return known ?? `${shown} is not JSON, whose keys and text go in straight double quotes, and numbers are like 0.5`;
}

export function validate<T>(schema: v.GenericSchema<T>, json: unknown, name: string): T {
  if (isObject(json) && Number.isInteger(json.version) && (json.version as number) > VERSION) {
    const message = `version: this is version ${json.version} of the format, and this release reads up to ${VERSION}`;
    throw new CatchlightError('unsupported', `${name}: ${message}. Update Catchlight to open it.`);
  }
  const { issues } = v.safeParse(schema, json, { abortPipeEarly: true });
  if (!issues) return json as T;
  // A misspelt key also leaves the right one missing. The misspelling is the more useful error.
  const issue = issues.find(({ expected }) => expected === 'never') ?? issues[0];
  const place = (issue.path ?? []).reduce((parent, { key }) => within(parent, key as string | number), '');
  throw new CatchlightError('invalid-file', [name, place, issue.message].filter(Boolean).join(': '));
}

/** The place of a key, as JavaScript would write it: `lights[2].type`. */
export function within(place: string, key: string | number): string {
  if (typeof key === 'number' || !/^[\w$-]+$/.test(key)) return `${place}[${quote(key)}]`;
  return place ? `${place}.${key}` : key;
}
