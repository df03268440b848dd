import { Keyframes, type Track } from '../../scene/keyframes.ts';
import type { Asset } from './asset.ts';
import { nodeDrives, readTrack } from './curves.ts';
import { refuse, within } from './faults.ts';
import type { Targets } from './pointer-scope.ts';
import { type AnimationJson, type AnimationSamplerJson, type ChannelJson, nameOf } from './schema.ts';

type Pointers = typeof import('./pointers.ts');

/**
 * A file's animations are alternatives, such as a walk and a run, or belong together, one to each object.
 * So each starts enabled unless it moves something that an earlier, enabled one moves.
 */
export async function readAnimations(asset: Asset, targets: Targets): Promise<Keyframes[]> {
  const { animations = [] } = asset.json;
  const hasPointers = animations.some(({ channels }) => channels?.some((channel) => pointerOf(channel) !== undefined));
  const pointers = hasPointers ? await import('./pointers.ts') : undefined;
  const taken = new Set<object>();
  return animations.map((animation, i) => {
    const tracksOf = channelReader(asset, animation, targets, pointers);
    const tracks = (animation.channels ?? []).flatMap((channel, j) =>
      within(
        () => `animations[${i}].channels[${j}]`,
        () => tracksOf(channel),
      ),
    );
    const enabled = !tracks.some(({ target }) => taken.has(target));
    if (enabled) for (const { target } of tracks) taken.add(target);
    return new Keyframes({ name: nameOf(animation), tracks, enabled });
  });
}

function pointerOf({ target }: ChannelJson): string | undefined {
  return target.path === 'pointer' ? target.extensions?.KHR_animation_pointer?.pointer : undefined;
}

function channelReader(
  asset: Asset,
  { channels = [], samplers = [] }: AnimationJson,
  targets: Targets,
  pointers: Pointers | undefined,
): (channel: ChannelJson) => Track[] {
  const samplerOf = ({ sampler }: ChannelJson): AnimationSamplerJson =>
    samplers[sampler] ?? refuse('sampler', `is ${sampler}, which is out of range: samplers has ${samplers.length}`);
  const byPointer = new Map(channels.map((channel) => [pointerOf(channel), channel]));
  const samplerAt = (pointer: string): AnimationSamplerJson | undefined => {
    const channel = byPointer.get(pointer);
    return channel && samplerOf(channel);
  };
  return (channel) => {
    const [sampler, pointer] = [samplerOf(channel), pointerOf(channel)];
    const drives =
      pointers && pointer !== undefined
        ? pointers.drivesOf(pointer, { ...targets, asset, samplerAt })
        : nodeDrives(targets.hierarchy, channel.target.node, channel.target.path);
    return drives.map((drive) => readTrack(asset, sampler, drive));
  };
}
