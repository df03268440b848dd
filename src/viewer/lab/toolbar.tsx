import type { VNode } from 'preact';
import { cameraControl } from './controls/common.ts';
import { Buttons, Keys } from './controls/fields.tsx';
import { Icon, type IconName } from './icons.tsx';
import type { Lab } from './lab.ts';

interface ToolProps {
  lab: Lab;
  icon: IconName;
  label: string;
  pressed?: boolean;
  run(): unknown;
}

function Tool({ lab, icon, label, pressed, run }: ToolProps): VNode {
  return (
    <button
      type="button"
      class="tool"
      title={label}
      aria-label={label}
      aria-pressed={pressed}
      onClick={() => lab.attempt(run)}
    >
      <Icon name={icon} />
    </button>
  );
}

/** The strip under the picture: time, the camera, the markers, and what draws how fast. */
export function Toolbar({ lab }: { lab: Lab }): VNode {
  const { viewer, frame, refinement, showsMarkers } = lab;
  const { paused } = viewer;
  return (
    <div class="toolbar">
      {!!lab.scene?.animations.length && (
        <Tool
          lab={lab}
          icon={paused ? 'play' : 'pause'}
          label={paused ? 'Play' : 'Pause'}
          run={() => viewer.toggleAttribute('paused')}
        />
      )}
      <Tool lab={lab} icon="home" label="Reset the camera" run={() => viewer.resetCamera()} />
      {lab.lights.length > 0 && (
        <Tool
          lab={lab}
          icon="light"
          label="Light markers"
          pressed={showsMarkers}
          run={() => Object.assign(lab, { showsMarkers: !showsMarkers })}
        />
      )}
      <Buttons lab={lab} control={cameraControl(lab)} />
      {viewer.controls === 'fly' && <Keys keys={['w', 'a', 's', 'd']} />}
      {frame && (
        <p class="readout">
          <span class="renderer" title={frame.renderer}>
            {frame.renderer}
          </span>
          {lab.frameCount === 1 && (
            <span class="first" title="It includes compiling the shaders">
              first frame
            </span>
          )}
          {frame.scale < 1 && <span title="The resolution while things move">{Math.round(frame.scale * 100)}%</span>}
          {refinement && (
            <span title="The paths of the noisiest pixels">
              {refinement.samples} samples{refinement.done < 1 && '…'}
            </span>
          )}
          <span class="time" title="The time that the last frame took">
            {frame.milliseconds.toFixed(1)} ms
          </span>
        </p>
      )}
    </div>
  );
}
