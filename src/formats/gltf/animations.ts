import type { Accessor, AnimationChannel, AnimationSampler, Root } from '@gltf-transform/core';
import { type Interpolation, Keyframes, Track, type TrackOptions } from '../../scene/keyframes.ts';
import { checkShape, floatsOf } from './accessors.ts';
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
export function readAnimations(file: Root, hierarchy: Hierarchy): Keyframes[] {
  const taken = new Set<object>();
  return file.listAnimations().map((animation, i) => {
    const tracks = animation.listChannels().flatMap((channel, j) =>
      within(
        () => `animations[${i}].channels[${j}]`,
        () => readTracks(channel, hierarchy),
      ),
    );
    const enabled = !tracks.some(({ target }) => taken.has(target));
    if (enabled) for (const { target } of tracks) taken.add(target);
    return new Keyframes({ name: animation.getName(), tracks, enabled });
  });
}

function readTracks(channel: AnimationChannel, { nodes, morphs }: Hierarchy): Track[] {
  const source = channel.getTargetNode();
  const target = source && nodes.get(source);
  if (!target) return [];
  const sampler = channel.getSampler() as AnimationSampler;
  const path = channel.getTargetPath() ?? '';
  if (path === 'weights') {
    const driven = morphs.get(source) ?? [];
    return driven.map((morph) => new Track({ target: morph, property: path, ...curve(sampler, morph.weights.length) }));
  }
  if (!Object.hasOwn(TRANSFORMS, path)) return [];
  const { property, size } = TRANSFORMS[path];
  return [new Track({ target, property, ...curve(sampler, size) })];
}

function curve(sampler: AnimationSampler, size: number): Omit<TrackOptions, 'target' | 'property'> {
  const named = sampler.getInterpolation();
  const interpolation = INTERPOLATIONS[named] ?? refuse('interpolation', `cannot be ${JSON.stringify(named)}`);
  const times = floatsOf(checkShape('input', sampler.getInput() as Accessor, [1]));
  const output = floatsOf(sampler.getOutput() as Accessor);
  // A cubic keyframe is the slope that arrives, the value, and the slope that leaves.
  const perKey = (interpolation === 'cubic' ? 3 : 1) * size;
  const needed = times.length * perKey;
  if (output.length !== needed) refuse('output', `has ${output.length} numbers, and needs ${needed}`);
  if (!output.every(Number.isFinite)) refuse('output', 'holds something that is not a number');
  if (interpolation !== 'cubic') return { interpolation, times, values: output };
  const [arriving, values, leaving] = [0, 1, 2].map((part) =>
    output.filter((_, at) => Math.floor((at % perKey) / size) === part),
  );
  return { interpolation, times, values, slopes: { arriving, leaving } };
}
