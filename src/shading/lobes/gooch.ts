import { add, mix, mul, type Vec3 } from '../../language/index.ts';
import { lambertLobe } from './lambert.ts';
import type { Lobe, Outgoing } from './lobe.ts';

const COOL: Vec3 = [0, 0, 0.2];
const WARM: Vec3 = [0.3, 0.24, 0];

/**
 * Gooch, Gooch, Shirley and Cohen (1998), for technical drawings: the surface turns from cool to warm as it turns to
 * the light, so that no part of it is too dark to read. It is sampled as a matt surface is.
 */
export function goochLobe(outgoing: Outgoing, color: Vec3): Lobe {
  return {
    ...lambertLobe(outgoing, color),
    evaluate: ({ cosLight }) =>
      mix(add(COOL, mul(color, 0.1)), add(WARM, mul(color, 0.55)), mul(add(cosLight, 1), 0.5)),
  };
}
