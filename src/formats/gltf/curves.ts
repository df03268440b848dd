// An animation's channel as a track: what it drives, and its sampler's keyframes.
import { type Interpolation, Track, type TrackOptions } from '../../scene/keyframes.ts';
import type { Accessors } from './accessors.ts';
import type { Asset } from './asset.ts';
import { refuse } from './faults.ts';
import type { Hierarchy } from './hierarchy.ts';
import type { AnimationSamplerJson } from './schema.ts';

const INTERPOLATIONS: Record<string, Interpolation> = { STEP: 'step', LINEAR: 'linear', CUBICSPLINE: 'cubic' };

const TRANSFORMS: Record<string, { property: string; size: number }> = {
  translation: { property: 'position', size: 3 },
  rotation: { property: 'quaternion', size: 4 },
  scale: { property: 'scale', size: 3 },
};

/** A track without its keyframes. */
const TRACK_BYTES = 1024;

/** A property that a channel drives. `size` is the count of numbers in each of the channel's values. */
export interface Drive extends Pick<TrackOptions, 'target' | 'property' | 'convert'> {
  readonly size: number;
}

/** What one of the core specification's paths, such as `translation`, drives in a node. */
export function nodeDrives({ nodes, morphs }: Hierarchy, node: number | undefined, path: string): Drive[] {
  if (node === undefined) return [];
  if (path === 'weights') {
    return (morphs.get(node) ?? []).map((target) => ({ target, property: path, size: target.weights.length }));
  }
  return Object.hasOwn(TRANSFORMS, path) ? [{ target: nodes[node], ...TRANSFORMS[path] }] : [];
}

export function readTrack({ accessors, context }: Asset, sampler: AnimationSamplerJson, drive: Drive): Track {
  // Any number of tracks may share a sampler, and each goes through its keyframes.
  const [times, values] = [accessors.at(sampler.input).floats, accessors.at(sampler.output).floats];
  context.budget.spend(TRACK_BYTES + times.byteLength + values.byteLength, 'its keyframes');
  return new Track({ ...drive, ...curve(sampler, accessors, drive.size) });
}

function curve(
  sampler: AnimationSamplerJson,
  accessors: Accessors,
  size: number,
): Omit<TrackOptions, 'target' | 'property'> {
  const interpolation = INTERPOLATIONS[sampler.interpolation || 'LINEAR'];
  const times = accessors.at(sampler.input).checkShape('input', [1]).floats;
  const output = accessors.at(sampler.output).floats;
  // A cubic keyframe is the slope that arrives, the value, and the slope that leaves.
  const perKey = (interpolation === 'cubic' ? 3 : 1) * size;
  const needed = times.length * perKey;
  if (output.length !== needed) refuse('output', `has ${output.length} numbers, and needs ${needed}`);
  if (!allFinite(output)) refuse('output', 'holds something that is not a number');
  if (interpolation !== 'cubic') return { interpolation, times, values: output };
  const [arriving, values, leaving] = [0, 1, 2].map((part) =>
    everyThird(output.subarray(part * size), size, times.length),
  );
  return { interpolation, times, values, slopes: { arriving, leaving } };
}

function allFinite(numbers: Float32Array): boolean {
  for (let i = 0; i < numbers.length; i++) if (!Number.isFinite(numbers[i])) return false;
  return true;
}

/** `count` vectors of `size` numbers, with two passed over after each. */
function everyThird(vectors: Float32Array, size: number, count: number): Float32Array {
  const taken = new Float32Array(count * size);
  for (let at = 0; at < taken.length; at += size) for (let i = 0; i < size; i++) taken[at + i] = vectors[3 * at + i];
  return taken;
}
