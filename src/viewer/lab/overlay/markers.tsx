import type { VNode } from 'preact';
import type { Light } from '../../../browser/index.ts';
import { titleOf, toHex } from '../format.ts';
import { Icon } from '../icons.tsx';
import type { Lab } from '../lab.ts';
import { lightHandle } from './light-handle.ts';

/** With more lights than this, only the selected one has a marker. */
const MOST_MARKERS = 12;
/** The pixels that each arrow key moves a marker by. */
const NUDGES: Record<string, [x: number, y: number]> = {
  ArrowLeft: [-10, 0],
  ArrowRight: [10, 0],
  ArrowUp: [0, -10],
  ArrowDown: [0, 10],
};

export function Markers({ lab }: { lab: Lab }): VNode {
  const lights = lab.lights.filter((light) => lab.lights.length <= MOST_MARKERS || light === lab.selected);
  return <>{lights.map((light) => light.visible && <Marker key={light} lab={lab} light={light} />)}</>;
}

function Marker({ lab, light }: { lab: Lab; light: Light }): VNode | null {
  const handle = lightHandle(lab.viewer, light);
  if (!handle) return null;
  const onKeyDown = (event: KeyboardEvent): void => {
    if (!(event.key in NUDGES)) return;
    event.preventDefault();
    lab.attempt(() => handle.moveTo(handle.x + NUDGES[event.key][0], handle.y + NUDGES[event.key][1]));
  };
  const onPointerMove = (event: PointerEvent): void => {
    if (!(event.currentTarget as Element).hasPointerCapture(event.pointerId)) return;
    const { left, top } = lab.viewer.getBoundingClientRect();
    lab.attempt(() => handle.moveTo(event.clientX - left, event.clientY - top));
  };
  return (
    <button
      type="button"
      class={`marker ${handle.remote ? 'remote' : ''}`}
      style={{ left: `${handle.x}px`, top: `${handle.y}px`, '--light': toHex(light.color) }}
      title={`${titleOf(light)}: drag to move`}
      aria-label={`Move ${titleOf(light)}`}
      aria-pressed={lab.selected === light}
      onClick={() => lab.attempt(() => Object.assign(lab, { selected: light }))}
      onPointerDown={(event) => event.currentTarget.setPointerCapture(event.pointerId)}
      onPointerMove={onPointerMove}
      onKeyDown={onKeyDown}
    >
      {light.type === 'directional' ? <Icon name="light" /> : <i />}
    </button>
  );
}
