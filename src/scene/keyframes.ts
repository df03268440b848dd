import { slerp } from 'gl-matrix/esm/quat.js';
import { instanceOf, oneOf, positive } from './checks.ts';
import { invalid } from './errors.ts';
import type { Animation } from './scene.ts';
import { Tracked } from './tracked.ts';

export const INTERPOLATIONS = ['step', 'linear', 'cubic'] as const;
export type Interpolation = (typeof INTERPOLATIONS)[number];

export interface TrackOptions {
  /** A node, light, camera, material, texture or morph. */
  target: Tracked;
  /** One that holds a number or a vector, such as `'position'`, `'quaternion'`, `'intensity'` or `'weights'`. */
  property: string;
  /** Seconds, in order. */
  times: ArrayLike<number>;
  /** A number or a vector for each time. Vectors may also be packed end to end. */
  values: ArrayLike<number> | readonly (readonly number[])[];
  /** `'linear'` unless given. A `quaternion` then turns at a steady rate, the short way round. */
  interpolation?: Interpolation;
  /** For `'cubic'`. Without them the curve is smooth and never overshoots a keyframe. */
  slopes?: Slopes;
  /** Makes the property's value from the curve's, where they differ: a flag from a number, or degrees from radians. */
  convert?(value: readonly number[], seconds: number): unknown;
}

/** The change per second on each side of each keyframe, packed like the values. */
export interface Slopes {
  readonly arriving: ArrayLike<number>;
  readonly leaving: ArrayLike<number>;
}

/** One property's values over time. Before the first keyframe and after the last, it holds still. */
export class Track {
  readonly target: Tracked;
  readonly property: string;
  readonly times: ArrayLike<number>;
  /** Packed end to end. */
  readonly values: ArrayLike<number>;
  /** How many numbers each value has. */
  readonly size: number;
  readonly interpolation: Interpolation;
  readonly slopes: Slopes | undefined;
  readonly convert: TrackOptions['convert'];
  readonly #curve: Slopes | undefined;
  readonly #takesNumber: boolean;
  readonly #value: number[];

  constructor({ target, property, times, values, interpolation = 'linear', slopes, convert }: TrackOptions) {
    this.target = instanceOf(Tracked, 'a node, material, texture or morph')(target, 'target');
    this.property = property in target ? property : invalid('property', 'one that the target has', property);
    this.times = checkTimes(times);
    this.values = Array.isArray(values) ? values.flat() : (values as ArrayLike<number>);
    this.size = this.values?.length / times.length;
    if (!Number.isInteger(this.size) || this.size < 1) {
      invalid('the length of values', `a multiple of the ${times.length} times`, this.values?.length);
    }
    this.interpolation = oneOf(INTERPOLATIONS)(interpolation, 'interpolation');
    this.slopes = slopes;
    this.convert = convert;
    if (interpolation === 'cubic') this.#curve = slopes ?? smoothSlopes(times, this.values, this.size);
    this.#takesNumber = this.size === 1 && property !== 'weights';
    this.#value = new Array(this.size).fill(0);
  }

  /** Sets the property to its value at that time. */
  apply(seconds: number): void {
    const value = this.sample(seconds);
    const plain = this.#takesNumber ? value[0] : value;
    Reflect.set(this.target, this.property, this.convert ? this.convert(value, seconds) : plain);
  }

  /** The curve's value at that time. The array is reused: copy it to keep it. */
  sample(seconds: number): readonly number[] {
    const { times, values, size } = this;
    const key = keyAtOrBefore(times, seconds);
    const from = key * size;
    const value = this.#value;
    for (let i = 0; i < size; i++) value[i] = values[from + i];
    if (this.interpolation === 'step' || key === times.length - 1 || seconds <= times[key]) return value;

    const to = from + size;
    const span = times[key + 1] - times[key];
    const share = (seconds - times[key]) / span;
    if (this.#curve) {
      const { leaving, arriving } = this.#curve;
      for (let i = 0; i < size; i++) {
        value[i] = hermite(value[i], leaving[from + i] * span, values[to + i], arriving[to + i] * span, share);
      }
    } else if (this.property === 'quaternion') {
      slerp(value, value, [values[to], values[to + 1], values[to + 2], values[to + 3]], share);
    } else {
      for (let i = 0; i < size; i++) value[i] += (values[to + i] - value[i]) * share;
    }
    return value;
  }
}

export interface KeyframesOptions {
  name?: string;
  tracks: readonly (Track | TrackOptions)[];
  /** The time of the last keyframe, unless given. */
  duration?: number;
  /** Whether it starts again after `duration`, as it does unless this is false. */
  loop?: boolean;
  enabled?: boolean;
}

/**
 * An animation made of tracks.
 *
 * @example
 * const rise = { target: ball, property: 'position', times: [0, 2], values: [[0, 0, 0], [0, 1, 0]] };
 * scene.animations.push(new Keyframes({ tracks: [rise] }));
 * scene.time = 0.5;
 */
export class Keyframes implements Animation {
  readonly name: string;
  readonly tracks: readonly Track[];
  readonly duration: number;
  loop: boolean;
  enabled: boolean;
  /** While it plays: what each track's property held before. */
  #resting: unknown[] | undefined;

  constructor({ name = '', tracks, duration, loop = true, enabled = true }: KeyframesOptions) {
    this.name = name;
    this.tracks = tracks.map((track) => (track instanceof Track ? track : new Track(track)));
    const lastKeyframe = this.tracks.reduce((latest, { times }) => Math.max(latest, times[times.length - 1]), 0);
    this.duration = duration === undefined ? lastKeyframe : positive(duration, 'duration');
    this.loop = loop;
    this.enabled = enabled;
  }

  apply(seconds: number): void {
    const { duration } = this;
    const wraps = this.loop && duration > 0 && (seconds < 0 || seconds > duration);
    const time = wraps ? seconds - Math.floor(seconds / duration) * duration : seconds;
    this.#resting ??= this.tracks.map(({ target, property }) => structuredClone(Reflect.get(target, property)));
    for (const track of this.tracks) track.apply(time);
  }

  /** Puts back what it has moved, so that the next animation does not inherit its pose. */
  restore(): void {
    for (const [i, value] of this.#resting?.entries() ?? []) {
      Reflect.set(this.tracks[i].target, this.tracks[i].property, value);
    }
    this.#resting = undefined;
  }
}

function checkTimes(times: ArrayLike<number>): ArrayLike<number> {
  if (!(times?.length > 0)) invalid('times', 'at least one number', times);
  for (let i = 0; i < times.length; i++) {
    if (!Number.isFinite(times[i])) invalid(`times[${i}]`, 'a number', times[i]);
    if (times[i] < times[i - 1]) invalid(`times[${i}]`, `no earlier than ${times[i - 1]}`, times[i]);
  }
  return times;
}

function keyAtOrBefore(times: ArrayLike<number>, seconds: number): number {
  let low = 0;
  let high = times.length - 1;
  while (low < high) {
    const middle = (low + high + 1) >> 1;
    if (times[middle] <= seconds) low = middle;
    else high = middle - 1;
  }
  return low;
}

/** The cubic from `start` to `end` with the given slopes, at `t` from 0 to 1. */
function hermite(start: number, startSlope: number, end: number, endSlope: number, t: number): number {
  const rest = 1 - t;
  return start + (end - start) * t * t * (3 - 2 * t) + t * rest * (startSlope * rest - endSlope * t);
}

/** A curve that ends where it began keeps its pace across the join. Any other starts and ends at rest. */
function smoothSlopes(times: ArrayLike<number>, values: ArrayLike<number>, size: number): Slopes {
  const last = times.length - 1;
  const closed = Array.from({ length: size }).every((_, i) => values[i] === values[last * size + i]);
  const chord = (key: number, i: number): number => {
    const from = closed ? (key + last) % last : key;
    const slope = (values[(from + 1) * size + i] - values[from * size + i]) / (times[from + 1] - times[from]);
    return Number.isFinite(slope) ? slope : 0;
  };
  const slopes = Array.from(values, (_, at) => {
    const key = Math.floor(at / size);
    return monotoneSlope(chord(key - 1, at % size), chord(key, at % size));
  });
  return { arriving: slopes, leaving: slopes };
}

/** The mean of two chords' slopes, held to three times the gentler so that nothing overshoots (Hyman 1983). */
function monotoneSlope(before: number, after: number): number {
  if (before * after <= 0) return 0;
  return Math.sign(before) * Math.min(Math.abs(before + after) / 2, 3 * Math.abs(before), 3 * Math.abs(after));
}
