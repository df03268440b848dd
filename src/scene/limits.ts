import { CatchlightError } from './errors.ts';

/** The most that Catchlight takes of each thing, each on its own. */
export const LIMITS = {
  inputBytes: 2 ** 31 + 2 ** 30,
  /** In one mesh. */
  triangles: 64_000_000,
  /** Along one side of a picture or a texture. */
  pixels: 16_384,
  lights: 65_536,
  nodes: 4_000_000,
} as const;

/** Refuses `amount` where it is past the limit. `what` starts the message: "the picture's width". */
export function checkLimit(limit: keyof typeof LIMITS, amount: number, what: string): void {
  if (amount > LIMITS[limit]) {
    throw new CatchlightError('limit', `${what} is ${amount}, and the limit is ${LIMITS[limit]}`);
  }
}
