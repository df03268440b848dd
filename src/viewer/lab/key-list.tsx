import type { VNode } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import { controlsOf, describeValue } from './controls/control.ts';
import { Keys } from './controls/fields.tsx';
import { Icon } from './icons.tsx';
import { keyedControls } from './keyboard.ts';
import type { Lab } from './lab.ts';

type Row = { label: string; keys?: readonly string[] };

const CAMERA_ROWS: Record<'orbit' | 'fly', Row[]> = {
  orbit: [
    { label: 'Orbit', keys: ['Drag', 'Arrows'] },
    { label: 'Pan', keys: ['Right drag', 'Shift arrows'] },
    { label: 'Zoom', keys: ['Wheel', '+', '−'] },
    { label: 'Orbit about a point', keys: ['Double click'] },
  ],
  fly: [
    { label: 'Look', keys: ['Drag', 'Arrows'] },
    { label: 'Move', keys: ['W', 'A', 'S', 'D'] },
    { label: 'Down and up', keys: ['Q', 'E'] },
    { label: 'Faster', keys: ['Shift'] },
  ],
};

/** The dialog that lists every key. */
export function KeyList({ lab }: { lab: Lab }): VNode {
  const dialog = useRef<HTMLDialogElement>(null);
  useEffect(() => dialog.current?.showModal(), []);
  const camera = [...CAMERA_ROWS[lab.viewer.controls === 'fly' ? 'fly' : 'orbit'], { label: 'Reset', keys: ['Home'] }];
  const groups = Object.entries<Row[]>({ Camera: camera, ...keyedControls(lab) }).filter(([, rows]) => rows.length > 0);
  const close = (): void => dialog.current?.close();
  return (
    <dialog
      ref={dialog}
      aria-label="Keys"
      closedby="any"
      onClose={() => lab.attempt(() => Object.assign(lab, { showsKeys: false }))}
      onKeyDown={({ key }) => key === '?' && close()}
    >
      <h2>
        Keys
        <button type="button" class="tool" aria-label="Close" onClick={close}>
          <Icon name="close" />
        </button>
      </h2>
      <div class="groups">
        {groups.map(([title, rows]) => (
          <section key={title}>
            <h3>{title}</h3>
            {rows.map(({ label, keys }) => (
              <p key={label}>
                {label}
                <Keys keys={keys} />
              </p>
            ))}
          </section>
        ))}
      </div>
    </dialog>
  );
}

/** The current modes of a lesson, listed over the picture. */
export function Modes({ lab }: { lab: Lab }): VNode {
  const { scene, lesson } = lab;
  const [first] = scene && lesson ? lesson.sections(lab, scene) : [];
  const modes = controlsOf(first ? [first] : []).filter(({ keys }) => keys);
  return (
    <dl class="modes" aria-label="Current modes">
      {modes.map((control) => (
        <div key={control.label}>
          <dt>{control.label}</dt>
          <dd>{describeValue(control)}</dd>
        </div>
      ))}
    </dl>
  );
}
