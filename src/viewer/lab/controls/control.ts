// Controls are described as data, so that one description gives the field, its key and its line in the list of keys.
import type { ComponentChildren } from 'preact';
import type { Color, Vector3 } from '../../../browser/index.ts';
import { clamp } from '../../numbers.ts';
import { nameOf, short } from '../format.ts';

/** A value and the way to change it. Whatever `set` throws or rejects with is shown in the page. */
export interface BoundValue<T> {
  value: T;
  set(value: T): unknown;
}

interface Common {
  label: string;
  /** Values of `KeyboardEvent.key`. See `press`. */
  keys?: readonly string[];
  disabled?: boolean;
}

export interface Toggle extends Common, BoundValue<boolean> {
  kind: 'toggle';
}
export interface Choice<T = unknown> extends Common {
  kind: 'choice';
  /** Undefined where none of the options holds. */
  value: T | undefined;
  set(value: T): unknown;
  options: readonly T[];
  name(option: T): string;
  /** A menu, in place of a button for each option. */
  menu?: boolean;
}
export interface Slider extends Common, BoundValue<number> {
  kind: 'slider';
  min: number;
  max: number;
  /** Spreads ratios evenly, not differences. */
  logarithmic?: boolean;
  whole?: boolean;
}
export interface ColorControl extends Common, BoundValue<Color> {
  kind: 'color';
}
export interface VectorControl extends Common, BoundValue<Vector3> {
  kind: 'vector';
  step: number;
}
export interface Action extends Common {
  kind: 'action';
  run(): unknown;
}

export type Control = Toggle | Choice | Slider | ColorControl | VectorControl | Action;

/** A titled group of controls. Entries that are `false` are left out. */
export interface Section {
  title?: string;
  controls: readonly (Control | false | undefined)[];
  /** A plot or a remark under the controls. */
  figure?: ComponentChildren;
  /** Makes it fold away under its title. It starts open where it is in use. */
  folding?: { inUse: boolean };
}

type Rest<T extends Control> = Omit<T, 'kind' | 'label' | 'value' | 'set' | 'options' | 'name' | 'run'>;

export function bind<Target, Key extends keyof Target>(target: Target, key: Key): BoundValue<Target[Key]> {
  return { value: target[key], set: (value) => Object.assign(target as object, { [key]: value }) };
}

/** Binds a property of several objects. It has a value while they all agree. */
export function bindAll<Target, Key extends keyof Target>(
  targets: readonly Target[],
  key: Key,
): Pick<Choice<Target[Key]>, 'value' | 'set'> {
  const values = new Set(targets.map((target) => target[key]));
  return {
    value: values.size === 1 ? targets[0][key] : undefined,
    set(value: Target[Key]): void {
      for (const target of targets) target[key] = value;
    },
  };
}

export function withPart(whole: Vector3, index: number, part: number): Vector3 {
  const [x, y, z] = whole.with(index, part);
  return [x, y, z];
}

/** Binds one of a vector's three numbers. */
export function bindPart({ value, set }: BoundValue<Vector3>, index: number): BoundValue<number> {
  return { value: value[index], set: (part) => set(withPart(value, index, part)) };
}

export function toggle(label: string, binding: BoundValue<boolean>, rest: Rest<Toggle> = {}): Toggle {
  return { kind: 'toggle', label, ...binding, ...rest };
}

export function choice<T>(
  label: string,
  options: readonly T[],
  binding: Pick<Choice<NoInfer<T>>, 'set'> & { value: unknown },
  rest: Rest<Choice> & Partial<Pick<Choice<T>, 'name'>> = {},
): Choice {
  return { kind: 'choice', label, options, name: nameOf, ...binding, ...rest };
}

export function slider(label: string, binding: BoundValue<number>, rest: Rest<Slider>): Slider {
  return { kind: 'slider', label, ...binding, ...rest };
}

export function color(label: string, binding: BoundValue<Color>): ColorControl {
  return { kind: 'color', label, ...binding };
}

export function vector(label: string, binding: BoundValue<Vector3>, step: number): VectorControl {
  return { kind: 'vector', label, ...binding, step };
}

export function action(label: string, run: () => unknown, rest: Rest<Action> = {}): Action {
  return { kind: 'action', label, run, ...rest };
}

export function controlsOf(sections: readonly Section[]): Control[] {
  return sections.flatMap((section) => section.controls).filter((control) => !!control);
}

/** Where a slider's value lies along its track, from 0 to 1. */
export function sliderShare({ value, min, max, logarithmic }: Slider): number {
  const share = logarithmic ? Math.log(value / min) / Math.log(max / min) : (value - min) / (max - min);
  return clamp(share, 0, 1);
}

export function sliderValue({ min, max, logarithmic, whole }: Slider, share: number): number {
  const within = clamp(share, 0, 1);
  const value = logarithmic ? min * (max / min) ** within : min + (max - min) * within;
  return whole ? Math.round(value) : Number(short(value));
}

/** A slider's value after a move by a share of its track. A whole number moves by at least 1. */
export function nudged(control: Slider, share: number): number {
  const { value, min, max, whole } = control;
  const moved = sliderValue(control, sliderShare(control) + share);
  return whole && moved === value ? clamp(value + Math.sign(share), min, max) : moved;
}

/** The share of its track that a slider moves for a press of its key. */
const SLIDER_KEY_STEP = 1 / 7;

/**
 * Does what a control's key does. A choice's only key steps through its options, and several keys each pick one.
 * A slider's two keys lower and raise it.
 */
export function press(control: Control, key: string): unknown {
  const { keys = [] } = control;
  switch (control.kind) {
    case 'action':
      return control.run();
    case 'toggle':
      return control.set(!control.value);
    case 'choice': {
      const next = (control.options.indexOf(control.value) + 1) % control.options.length;
      return control.set(control.options[keys.length > 1 ? keys.indexOf(key) : next]);
    }
    case 'slider':
      return control.set(nudged(control, key === keys[0] ? -SLIDER_KEY_STEP : SLIDER_KEY_STEP));
    default:
      return undefined;
  }
}

/** A control's value in words. */
export function describeValue(control: Control): string {
  if (control.kind === 'choice') return control.value === undefined ? '–' : control.name(control.value);
  if (control.kind === 'slider') return short(control.value);
  return control.kind === 'toggle' ? nameOf(control.value) : '';
}
