import type { VNode } from 'preact';
import type { Vector3 } from '../../../browser/index.ts';
import { short } from '../format.ts';

const [WIDTH, HEIGHT] = [264, 80];
const STEPS = 88;

/** The share of a light that is left at each distance, with a mark where the model is. */
export function FalloffPlot({ attenuation, distance }: { attenuation: Vector3; distance: number }): VNode {
  const [constant, linear, quadratic] = attenuation;
  const falloff = (d: number): number => 1 / (constant + linear * d + quadratic * d * d);
  const farthest = Math.ceil(distance * 1.3) || 1;
  const top = Math.max(1, Math.ceil(falloff(1)));
  const x = (d: number): number => (WIDTH * d) / farthest;
  const y = (d: number): number => HEIGHT * (1 - Math.min(falloff(d) / top, 1));
  const curve = Array.from({ length: STEPS + 1 }, (_, step) => (farthest * step) / STEPS).map((d) => `${x(d)},${y(d)}`);
  return (
    <figure>
      <svg class="plot" viewBox={`-24 -8 ${WIDTH + 32} ${HEIGHT + 26}`} role="img" aria-label="Attenuation curve">
        <polygon class="under" points={`0,${HEIGHT} ${curve.join(' ')} ${WIDTH},${HEIGHT}`} />
        <path class="grid" d={`M${x(distance)} 0V${HEIGHT}`} />
        <path class="axis" d={`M0 0V${HEIGHT}H${WIDTH}`} />
        <polyline class="curve" points={curve.join(' ')} />
        <circle class="mark" cx={x(distance)} cy={y(distance)} r="3.5" />
        <text x={-12} y={0}>
          {top}
        </text>
        <text x={-12} y={HEIGHT}>
          0
        </text>
        <text x={x(distance)} y={HEIGHT + 12}>
          model
        </text>
        <text x={WIDTH} y={HEIGHT + 12}>
          {farthest}
        </text>
      </svg>
      <figcaption>
        <span>1 / (c + l d + q d²)</span>
        <span class="end">
          {short(falloff(distance))} at d = {short(distance)}
        </span>
      </figcaption>
    </figure>
  );
}
