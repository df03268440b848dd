import { add, mix, mul, type Vec3 } from '../../trace/index.ts';
import { phong } from './classic.ts';
import type { Incidence, Reflection } from './reflection.ts';

const COOL: Vec3 = [0, 0, 0.2];
const WARM: Vec3 = [0.3, 0.24, 0];

/**
 * Gooch, Gooch, Shirley and Cohen (1998), for technical drawings: the surface turns from cool to warm as it turns to
 * the light, so that no part of it is too dark to read.
 */
export function gooch(incidence: Incidence): Reflection {
  const cool = add(COOL, mul(incidence.diffuse, 0.1));
  const warm = add(WARM, mul(incidence.diffuse, 0.55));
  const warmth = mul(add(incidence.cosLight, 1), 0.5);
  return { diffuse: mix(cool, warm, warmth), specular: phong(incidence).specular };
}
