/** What went wrong, for programs to act on. The message is for people. */
export type ErrorCode =
  | 'invalid-argument'
  | 'invalid-file'
  | 'unknown-format'
  | 'unsupported'
  | 'not-found'
  | 'forbidden-path'
  | 'io'
  | 'limit'
  | 'no-gpu'
  | 'device-lost'
  | 'timeout'
  | 'disposed';

/** The one error that Catchlight throws. */
export class CatchlightError extends Error {
  override readonly name = 'CatchlightError';
  readonly code: ErrorCode;

  constructor(code: ErrorCode, message: string, options?: ErrorOptions) {
    super(message, options);
    this.code = code;
  }
}

/** Refuses a value that a caller passed in. */
export function invalid(name: string, expected: string, value: unknown): never {
  const shown = typeof value === 'string' ? `"${value}"` : Array.isArray(value) ? `[${value}]` : String(value);
  throw new CatchlightError('invalid-argument', `${name} must be ${expected}, not ${shown}`);
}
