import { CatchlightError } from '../scene/errors.ts';

const LONGEST_QUOTE = 60;

/** An error that names the file, the place in it ("line 12") where there is one, and the cause. */
export function corrupt(name: string, place: string | undefined, cause: string): CatchlightError {
  return new CatchlightError('invalid-file', `${name}${place ? `, ${place}` : ''}: ${cause}`);
}

/** Text from a file, made fit for a message: one line, with nothing that a terminal would act on. */
export function printable(text: string): string {
  return text.replace(/[\p{Cc}\p{Cs}]/gu, '\uFFFD');
}

export function quote(text: string, longest = LONGEST_QUOTE): string {
  return `"${printable(text.length > longest ? `${text.slice(0, longest)}...` : text)}"`;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
