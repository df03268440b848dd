import type { VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import type { Probe, ProbedLight, Vector3 } from '../../../browser/index.ts';
import { crossProduct, dotProduct, lengthOf, minus, plus, times, unit } from '../../../scene/vector.ts';
import { radians } from '../../numbers.ts';
import { short } from '../format.ts';
import { Arrow, probeVectors } from '../overlay/arrows.tsx';
import { brightness } from '../prober.ts';

/** The radius of the plot, and of the tip of its largest lobe. The surface point is at 0, 0. */
const [RADIUS, LOBE_RADIUS] = [116, 104];
/** Degrees from the normal, towards the light. */
const ANGLES = Array.from({ length: 181 }, (_, step) => step - 90);

/** The direction along the surface in which the light lies. */
function towardsLight({ normal }: Probe, { toLight }: ProbedLight): Vector3 {
  const along = minus(toLight, times(normal, dotProduct(normal, toLight)));
  return unit(lengthOf(along) > 1e-6 ? along : crossProduct(normal, [normal[1], normal[2], -normal[0]]));
}

/** The light that leaves at each of the angles: diffuse alone, and with the highlight. */
function sampleLobe(probe: Probe, light: ProbedLight): { diffuse: number; total: number }[] {
  const tangent = towardsLight(probe, light);
  const index = probe.lights.indexOf(light);
  return ANGLES.map((angle) => {
    const toEye = plus(times(probe.normal, Math.cos(radians(angle))), times(tangent, Math.sin(radians(angle))));
    const { diffuse, specular } = probe.lobe(index, toEye);
    return { diffuse: brightness(diffuse), total: brightness(diffuse) + brightness(specular) };
  });
}

/** A polar plot of the light that leaves the probed point, in the plane of the normal and the light. */
export function Lobe({ probe, light }: { probe: Probe; light: ProbedLight }): VNode {
  const samples = useMemo(() => sampleLobe(probe, light), [probe, light]);
  const peak = Math.max(...samples.map(({ total }) => total));
  const outline = (part: 'diffuse' | 'total'): string => {
    const points = samples.map((sample, step) => {
      const [radius, angle] = [(LOBE_RADIUS * sample[part]) / (peak || 1), radians(ANGLES[step])];
      return `${(-radius * Math.sin(angle)).toFixed(1)},${(-radius * Math.cos(angle)).toFixed(1)}`;
    });
    return `0,0 ${points.join(' ')}`;
  };
  const tangent = towardsLight(probe, light);
  const inPlane = (way: Vector3): { x: number; y: number } => ({
    x: -RADIUS * dotProduct(way, tangent),
    y: -RADIUS * dotProduct(way, probe.normal),
  });
  const above = probeVectors(probe, light).filter(({ direction }) => dotProduct(direction, probe.normal) >= 0);
  return (
    <figure>
      <svg class="plot lobe" viewBox="-148 -138 296 144" role="img" aria-label="Reflection lobe">
        {[LOBE_RADIUS / 2, LOBE_RADIUS].map((r) => (
          <path key={r} class="grid" d={`M${-r} 0A${r} ${r} 0 0 1 ${r} 0`} />
        ))}
        <polygon class="total" points={outline('total')} />
        <polygon class="diffuse" points={outline('diffuse')} />
        <path class="axis" d="M-140 0H140" />
        {above.map(({ symbol, direction }) => (
          <Arrow key={symbol} symbol={symbol} from={{ x: 0, y: 0 }} to={inPlane(direction)} />
        ))}
      </svg>
      <figcaption>
        <span class="legend diffuse">Diffuse</span>
        <span class="legend total">With highlight</span>
        <span class="end">{peak > 0 ? `Peak ${short(peak)}` : 'Not lit from here'}</span>
      </figcaption>
    </figure>
  );
}
