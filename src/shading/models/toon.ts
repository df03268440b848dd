import { add, type Float, mul, smoothstep } from '../../trace/index.ts';
import { blinnPhong } from './classic.ts';
import type { Incidence, Reflection } from './reflection.ts';

/** Half the width of a step, which keeps its edge from looking jagged. */
const SOFTNESS = 0.012;

function step(edge: number, x: Float): Float {
  return smoothstep(edge - SOFTNESS, edge + SOFTNESS, x);
}

/** Cel shading: two bands of diffuse light, and a highlight with a hard edge. */
export function toon(incidence: Incidence): Reflection {
  const { cosLight } = incidence;
  const bands = add(mul(step(0.05, cosLight), 0.45), mul(step(0.5, cosLight), 0.45));
  return { diffuse: bands, specular: step(0.4, blinnPhong(incidence).specular as Float) };
}
