import type { GLTF } from '@gltf-transform/core';
import { type Interpolation, Keyframes, Track, type TrackOptions } from '../../scene/keyframes.ts';
import type { Accessors } from './accessors.ts';
import { nameOf } from './container.ts';
import type { Asset } from './document.ts';
import { refuse, within } from './faults.ts';
import type { Hierarchy } from './hierarchy.ts';

const INTERPOLATIONS: Record<string, Interpolation> = { STEP: 'step', LINEAR: 'linear', CUBICSPLINE: 'cubic' };

const TRANSFORMS: Record<string, { property: string; size: number }> = {
  translation: { property: 'position', size: 3 },
  rotation: { property: 'quaternion', size: 4 },
  scale: { property: 'scale', size: 3 },
};

/**
 * A file's animations are alternatives, such as a walk and a run, or belong together, one to each object.
 * So each starts enabled unless it moves something that an earlier, enabled one moves.
 */
export function readAnimations({ json, accessors }: Asset, hierarchy: Hierarchy): Keyframes[] {
  const taken = new Set<object>();
  return (json.animations ?? []).map((animation, i) => {
    const tracks = (animation.channels ?? []).flatMap(({ target, sampler }, j) =>
      within(
        () => `animations[${i}].channels[${j}]`,
        () => readTracks(target, animation.samplers[sampler], accessors, hierarchy),
      ),
    );
    const enabled = !tracks.some(({ target }) => taken.has(target));
    if (enabled) for (const { target } of tracks) taken.add(target);
    return new Keyframes({ name: nameOf(animation), tracks, enabled });
  });
}

function readTracks(
  { node, path }: GLTF.IAnimationChannelTarget,
  sampler: GLTF.IAnimationSampler,
  accessors: Accessors,
  { nodes, morphs }: Hierarchy,
): Track[] {
  if (node === undefined) return [];
  const track = (target: TrackOptions['target'], property: string, size: number): Track =>
    new Track({ target, property, ...curve(sampler, accessors, size) });
  if (path === 'weights') return (morphs.get(node) ?? []).map((morph) => track(morph, path, morph.weights.length));
  if (!Object.hasOwn(TRANSFORMS, path)) return [];
  return [track(nodes[node], TRANSFORMS[path].property, TRANSFORMS[path].size)];
}

function curve(
  sampler: GLTF.IAnimationSampler,
  accessors: Accessors,
  size: number,
): Omit<TrackOptions, 'target' | 'property'> {
  const named = sampler.interpolation || 'LINEAR';
  const interpolation = INTERPOLATIONS[named] ?? refuse('interpolation', `cannot be ${JSON.stringify(named)}`);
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
