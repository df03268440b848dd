import { type Interpolation, Keyframes, Track, type TrackOptions } from '../../scene/keyframes.ts';
import type { Accessors } from './accessors.ts';
import type { Asset } from './asset.ts';
import { refuse, within } from './faults.ts';
import type { Hierarchy } from './hierarchy.ts';
import { type AnimationSamplerJson, type ChannelJson, nameOf } from './schema.ts';

const INTERPOLATIONS: Record<string, Interpolation> = { STEP: 'step', LINEAR: 'linear', CUBICSPLINE: 'cubic' };

/** A track without its keyframes. */
const TRACK_BYTES = 1024;

const TRANSFORMS: Record<string, { property: string; size: number }> = {
  translation: { property: 'position', size: 3 },
  rotation: { property: 'quaternion', size: 4 },
  scale: { property: 'scale', size: 3 },
};

/**
 * A file's animations are alternatives, such as a walk and a run, or belong together, one to each object.
 * So each starts enabled unless it moves something that an earlier, enabled one moves.
 */
export function readAnimations(asset: Asset, hierarchy: Hierarchy): Keyframes[] {
  const taken = new Set<object>();
  return (asset.json.animations ?? []).map((animation, i) => {
    const tracks = (animation.channels ?? []).flatMap((channel, j) =>
      within(
        () => `animations[${i}].channels[${j}]`,
        () => readTracks(asset, channel, animation.samplers ?? [], hierarchy),
      ),
    );
    const enabled = !tracks.some(({ target }) => taken.has(target));
    if (enabled) for (const { target } of tracks) taken.add(target);
    return new Keyframes({ name: nameOf(animation), tracks, enabled });
  });
}

function readTracks(
  { accessors, context }: Asset,
  { target: { node, path }, sampler: index }: ChannelJson,
  samplers: readonly AnimationSamplerJson[],
  { nodes, morphs }: Hierarchy,
): Track[] {
  const sampler =
    samplers[index] ?? refuse('sampler', `is ${index}, which is out of range: samplers has ${samplers.length}`);
  if (node === undefined) return [];
  const track = (target: TrackOptions['target'], property: string, size: number): Track => {
    // Any number of tracks may share a sampler, and each goes through its keyframes.
    const [times, values] = [accessors.at(sampler.input).floats, accessors.at(sampler.output).floats];
    context.budget.spend(TRACK_BYTES + times.byteLength + values.byteLength, 'its keyframes');
    return new Track({ target, property, ...curve(sampler, accessors, size) });
  };
  if (path === 'weights') return (morphs.get(node) ?? []).map((morph) => track(morph, path, morph.weights.length));
  if (!Object.hasOwn(TRANSFORMS, path)) return [];
  return [track(nodes[node], TRANSFORMS[path].property, TRANSFORMS[path].size)];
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
