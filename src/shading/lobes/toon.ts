import { add, type Float, mul, smoothstep, type Vec3 } from '../../language/index.ts';
import { blinnLobe } from './blinn.ts';
import { lambertLobe } from './lambert.ts';
import type { Lobe, Outgoing } from './lobe.ts';

/** Half the width of a step, which keeps its edge from looking jagged. */
const SOFTNESS = 0.012;

function step(edge: number, x: Float): Float {
  return smoothstep(edge - SOFTNESS, edge + SOFTNESS, x);
}

/** Cel shading's two bands of diffuse light. It is sampled as a matt surface is. */
export function toonBandsLobe(outgoing: Outgoing, color: Vec3): Lobe {
  return {
    ...lambertLobe(outgoing, color),
    evaluate: ({ cosLight }) => add(mul(step(0.05, cosLight), 0.45), mul(step(0.5, cosLight), 0.45)),
  };
}

/** Blinn's highlight with a hard edge. */
export function toonHighlightLobe(outgoing: Outgoing, color: Vec3, shininess: Float): Lobe {
  const soft = blinnLobe(outgoing, color, shininess);
  return { ...soft, evaluate: (incoming) => step(0.4, soft.evaluate(incoming) as Float) };
}
