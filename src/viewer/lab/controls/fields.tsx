import type { VNode } from 'preact';
import { useId, useState } from 'preact/hooks';
import { toHex } from '../format.ts';
import type { Lab } from '../lab.ts';
import {
  type Choice,
  type ColorControl,
  type Control,
  controlsOf,
  nudged,
  type Section,
  type Slider,
  sliderShare,
  sliderValue,
  type Toggle,
  type VectorControl,
  withPart,
} from './control.ts';
import { NumberBox, stepByArrow } from './number-box.tsx';

interface Props<T extends Control> {
  lab: Lab;
  control: T;
}

interface SectionProps {
  lab: Lab;
  section: Section;
}

const KEY_NAMES: Record<string, string> = { ' ': 'Space', Escape: 'Esc' };
/** A choice with more options than this gets a row to itself. */
const MOST_OPTIONS_BESIDE_LABEL = 2;
const SLIDER_STOPS = 100;

export function Keys({ keys = [] }: { keys?: readonly string[] }): VNode {
  const names = keys.map((key) => KEY_NAMES[key] ?? (key.length === 1 ? key.toUpperCase() : key));
  const isRun = names.length > 2 && /\d/.test(names[0]);
  return (
    <span class="keys">
      {(isRun ? [`${names[0]}–${names.at(-1)}`] : names).map((name) => (
        <kbd key={name}>{name}</kbd>
      ))}
    </span>
  );
}

export function Sections({ lab, sections }: { lab: Lab; sections: readonly Section[] }): VNode {
  return (
    <>
      {sections.map((section, index) => {
        const Part = section.folding ? FoldingSection : PlainSection;
        return <Part key={section.title ?? index} lab={lab} section={section} />;
      })}
    </>
  );
}

function PlainSection({ lab, section }: SectionProps): VNode {
  return (
    <section>
      {section.title && <h3>{section.title}</h3>}
      <Fields lab={lab} section={section} />
    </section>
  );
}

function FoldingSection({ lab, section }: SectionProps): VNode {
  const inUse = section.folding?.inUse;
  // Only the first value counts, so that it does not close under a slider that is dragged to 0.
  const [startsOpen] = useState(inUse);
  return (
    <details open={startsOpen}>
      <summary>
        {section.title}
        {inUse && <span class="in-use">in use</span>}
      </summary>
      <Fields lab={lab} section={section} />
    </details>
  );
}

function Fields({ lab, section }: SectionProps): VNode {
  return (
    <>
      {controlsOf([section]).map((control) => (
        <Field key={control.label} lab={lab} control={control} />
      ))}
      {section.figure}
    </>
  );
}

function Field({ lab, control }: Props<Control>): VNode {
  const { kind, label, keys, disabled } = control;
  if (kind === 'action') {
    return (
      <button type="button" class="action" disabled={disabled} onClick={() => lab.attempt(control.run)}>
        {label}
      </button>
    );
  }
  const wide = kind === 'choice' && !control.menu && control.options.length > MOST_OPTIONS_BESIDE_LABEL;
  return (
    <fieldset class={`field ${kind} ${wide ? 'wide' : ''}`} aria-label={label} disabled={disabled}>
      <span class="label">
        {label}
        <Keys keys={keys} />
      </span>
      {kind === 'toggle' && <Switch lab={lab} control={control} />}
      {kind === 'choice' &&
        (control.menu ? <Menu lab={lab} control={control} /> : <Buttons lab={lab} control={control} />)}
      {kind === 'slider' && <Track lab={lab} control={control} />}
      {kind === 'color' && <Swatch lab={lab} control={control} />}
      {kind === 'vector' && <Coordinates lab={lab} control={control} />}
    </fieldset>
  );
}

function Switch({ lab, control }: Props<Toggle>): VNode {
  return (
    <button
      type="button"
      role="switch"
      aria-label={control.label}
      aria-checked={control.value}
      onClick={() => lab.attempt(() => control.set(!control.value))}
    />
  );
}

export function Buttons({ lab, control }: Props<Choice>): VNode {
  const group = useId();
  return (
    <span class="segments" data-count={control.options.length}>
      {control.options.map((option) => (
        <label key={option}>
          <input
            type="radio"
            name={group}
            checked={option === control.value}
            onChange={() => lab.attempt(() => control.set(option))}
          />
          {control.name(option)}
        </label>
      ))}
    </span>
  );
}

function Menu({ lab, control }: Props<Choice>): VNode {
  const { label, options, value } = control;
  return (
    <select
      aria-label={label}
      value={options.indexOf(value)}
      onChange={({ currentTarget }) => lab.attempt(() => control.set(options[Number(currentTarget.value)]))}
    >
      {!options.includes(value) && (
        <option value={-1} disabled>
          –
        </option>
      )}
      {options.map((option, index) => (
        <option key={option} value={index}>
          {control.name(option)}
        </option>
      ))}
    </select>
  );
}

function Track({ lab, control }: Props<Slider>): VNode {
  const { label, value, whole } = control;
  const share = sliderShare(control);
  const set = (to: number): unknown => lab.attempt(() => control.set(whole ? Math.round(to) : to));
  const stepBy = (direction: number): unknown => set(nudged(control, direction / SLIDER_STOPS));
  return (
    <span class="track">
      <input
        type="range"
        max={SLIDER_STOPS}
        value={Math.round(share * SLIDER_STOPS)}
        aria-label={label}
        aria-valuetext={String(value)}
        style={{ '--share': share }}
        onInput={({ currentTarget }) => set(sliderValue(control, currentTarget.valueAsNumber / SLIDER_STOPS))}
        onKeyDown={(event) => stepByArrow(event, stepBy)}
      />
      <NumberBox label={`${label} value`} value={value} onStep={stepBy} onChange={set} />
    </span>
  );
}

function Swatch({ lab, control }: Props<ColorControl>): VNode {
  const hex = toHex(control.value, lab.scene?.settings.colorSpace);
  return (
    <label class="swatch">
      {hex}
      <input
        type="color"
        aria-label={control.label}
        value={hex}
        onInput={({ currentTarget }) => lab.attempt(() => control.set(currentTarget.value))}
      />
    </label>
  );
}

function Coordinates({ lab, control }: Props<VectorControl>): VNode {
  const { label, value, step } = control;
  const set = (index: number, part: number): unknown => lab.attempt(() => control.set(withPart(value, index, part)));
  return (
    <span class="coordinates">
      {['x', 'y', 'z'].map((axis, index) => (
        <NumberBox
          key={axis}
          label={`${label} ${axis}`}
          value={value[index]}
          onStep={(direction) => set(index, value[index] + direction * step)}
          onChange={(part) => set(index, part)}
        />
      ))}
    </span>
  );
}
