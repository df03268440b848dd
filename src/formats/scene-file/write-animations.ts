import { Keyframes, Material, Node, Scene, SineWave, Spin, Texture } from '../../scene/index.ts';
import type { Tracked } from '../../scene/tracked.ts';
import { once } from './reading.ts';
import type { Snapshot } from './snapshot.ts';
import { cannotSave, type Json, type Motion, shortNumbers, type Writing } from './writing.ts';

export function motionOf(scene: Scene, loaded: readonly Snapshot[]): Motion {
  const playing = new Set(scene.animations.filter(({ enabled }) => enabled));
  const motion: Motion = { playing, spins: new Map(), tracks: new Map(), driven: new Map() };
  const inPlace = new Set(loaded.flatMap(({ animations }) => animations));
  const waves = new Set(scene.descendants().map(({ mesh }) => mesh instanceof SineWave && mesh.animation));
  for (const animation of scene.animations) {
    if (animation instanceof Keyframes) {
      addTracks(motion, scene, animation, inPlace.has(animation));
    } else if (animation instanceof Spin) {
      if (motion.spins.has(animation.node)) {
        cannotSave(`the node "${animation.node.name}" has two spins; give one to a parent`);
      }
      motion.spins.set(animation.node, animation);
    } else if (!inPlace.has(animation) && !waves.has(animation)) {
      cannotSave(`the animation "${animation.name}" is code, and a scene file can hold only Keyframes and Spin`);
    }
  }
  return motion;
}

function addTracks(motion: Motion, scene: Scene, animation: Keyframes, inPlace: boolean): void {
  for (const track of animation.tracks) {
    const { target, property } = track;
    if (animation.enabled) {
      once(motion.driven, target, () => new Set()).add(property === 'quaternion' ? 'rotation' : property);
    }
    // A camera outside the hierarchy is always written whole.
    if (inPlace && (target !== scene.camera || scene.camera.scene === scene)) continue;
    const inFile =
      [Node, Material, Texture].some((kind) => target instanceof kind) ||
      [scene.sky, scene.settings].includes(target as never);
    if (track.convert) cannotSave(`the animation "${animation.name}" converts its ${property} by a function`);
    if (!inFile || (target instanceof Scene && property in target.values)) {
      cannotSave(`the animation "${animation.name}" changes ${property}, for which a scene file has no keyframes`);
    }
    once(motion.tracks, target, (): unknown[] => []).push({ track, animation });
  }
}

export function spinJson({ name, node, axis, degreesPerSecond, enabled }: Spin): Json | number {
  const options = {
    ...(name !== node.name && { name }),
    ...(axis.join() !== '0,1,0' && { axis }),
    ...(!enabled && { enabled }),
  };
  return Object.keys(options).length > 0 ? { ...options, degreesPerSecond } : degreesPerSecond;
}

export function keyframesJson(writing: Writing, target: Tracked): Json[] | undefined {
  return writing.motion.tracks.get(target)?.map(({ track, animation }) => {
    const { property, size, interpolation, slopes } = track;
    const times = Array.from(track.times);
    const packed = shortNumbers(track.values);
    return {
      property,
      times,
      values: size === 1 ? packed : times.map((_, key) => packed.slice(key * size, (key + 1) * size)),
      interpolation: interpolation === 'linear' ? undefined : interpolation,
      slopes: slopes && { arriving: shortNumbers(slopes.arriving), leaving: shortNumbers(slopes.leaving) },
      animation: animationKey(writing, animation),
    };
  });
}

/** A lone track that simply repeats needs no entry in `animations`. */
function animationKey(writing: Writing, animation: Keyframes): string | undefined {
  const { name, tracks, duration, loop, enabled } = animation;
  const { times } = tracks[0];
  if (!name && tracks.length === 1 && loop && enabled && duration === times[times.length - 1]) return undefined;
  return writing.tables.animations.add(animation, name || 'animation', () => ({
    duration: duration || undefined,
    loop,
    enabled,
  }));
}
