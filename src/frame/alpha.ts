// Finds out how see-through pictures and vertex colours are, once for each version.
import type { Features } from '../shading/shader.ts';

export type Alpha = Features['alpha'];

export const ALPHA_CHANNEL = 3;

const scans = new WeakMap<object, { version: number; byChannel: Alpha[] }>();

/** Whether every fourth value from `channel` on is `full`, is either that or 0, or is anything between. */
export function scanAlpha(
  owner: object,
  version: number,
  values: ArrayLike<number>,
  channel: number,
  full: number,
): Alpha {
  const known = scans.get(owner);
  const byChannel = known?.version === version ? known.byChannel : [];
  scans.set(owner, { version, byChannel });
  byChannel[channel] ??= classify(values, channel, full);
  return byChannel[channel];
}

function classify(values: ArrayLike<number>, channel: number, full: number): Alpha {
  let kind: Alpha = 'opaque';
  for (let i = channel; i < values.length; i += 4) {
    if (values[i] >= full) continue;
    if (values[i] > 0) return 'blend';
    kind = 'mask';
  }
  return kind;
}
