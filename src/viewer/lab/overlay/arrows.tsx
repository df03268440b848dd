import type { VNode } from 'preact';
import type { Probe, ProbedLight, Vector3 } from '../../../browser/index.ts';
import { lengthOf, minus, plus, times } from '../../../scene/vector.ts';
import { degrees } from '../../numbers.ts';
import type { Lab } from '../lab.ts';

const VECTOR_NAMES = { n: 'Normal', l: 'Light', r: 'Reflection', h: 'Half', v: 'View' };
type VectorSymbol = keyof typeof VECTOR_NAMES;

interface Point {
  x: number;
  y: number;
}

/** The length of a vector that lies across the view, as a share of the picture's shorter side. */
const ARROW_SHARE = 0.26;
/** An arrow of fewer pixels points at the viewer, and is drawn as a ring. */
const SHORTEST_ARROW = 7;
const LABEL_GAP = 11;
const HEAD_LENGTH = 8;

export function probeVectors(
  probe: Probe,
  light: ProbedLight | undefined,
): { symbol: VectorSymbol; direction: Vector3 }[] {
  const vectors = { h: light?.halfway, r: light?.reflection, l: light?.toLight, n: probe.normal, v: probe.toEye };
  return Object.entries(vectors).flatMap(([symbol, direction]) =>
    direction ? [{ symbol: symbol as VectorSymbol, direction }] : [],
  );
}

export function Arrow({ symbol, from, to }: { symbol: VectorSymbol; from: Point; to: Point }): VNode {
  const length = Math.hypot(to.x - from.x, to.y - from.y);
  const isEndOn = length < SHORTEST_ARROW;
  const angle = isEndOn ? Math.PI * 0.75 : Math.atan2(to.y - from.y, to.x - from.x);
  const reach = Math.max(length, SHORTEST_ARROW) + LABEL_GAP;
  // On screen the halfway vector h overlaps the light vector l, so its label is offset.
  const labelAngle = symbol === 'h' ? angle + LABEL_GAP / reach : angle;
  const shaft = length - HEAD_LENGTH;
  return (
    <g class="arrow" data-vector={symbol} transform={`translate(${from.x} ${from.y})`}>
      {isEndOn ? (
        <circle r={SHORTEST_ARROW} />
      ) : (
        <path transform={`rotate(${degrees(angle)})`} d={`M0 0H${shaft}v-2.5L${length - 1} 0L${shaft} 2.5V0`} />
      )}
      <text x={reach * Math.cos(labelAngle)} y={reach * Math.sin(labelAngle)}>
        {symbol}
      </text>
    </g>
  );
}

/** The probe's vectors, drawn over the picture where they lie in the scene. */
export function ProbeArrows({ lab: { viewer, prober } }: { lab: Lab }): VNode | null {
  const probe = prober.result;
  const from = probe && viewer.project(probe.position);
  if (!from) return null;
  const pixels = ARROW_SHARE * Math.min(viewer.clientWidth, viewer.clientHeight);
  const beside = viewer.unproject({ ...from, x: from.x + pixels }) ?? probe.position;
  const length = lengthOf(minus(beside, probe.position));
  const vectors = probeVectors(probe, prober.light);
  return (
    <>
      <svg class="arrows" role="img" aria-label="The vectors at the probed point">
        {vectors.map(({ symbol, direction }) => {
          const to = viewer.project(plus(probe.position, times(direction, length)));
          return <Arrow key={symbol} symbol={symbol} from={from} to={to ?? from} />;
        })}
        <circle class="point" cx={from.x} cy={from.y} r="2.5" />
      </svg>
      <p class="vector-legend">
        {Object.entries(VECTOR_NAMES).map(([symbol, name]) => (
          <span key={symbol}>
            <i data-vector={symbol}>{symbol}</i> {name}
          </span>
        ))}
      </p>
    </>
  );
}
