import type { Camera } from '../../scene/camera.ts';
import type { Asset } from './asset.ts';
import type { Hierarchy } from './hierarchy.ts';
import type { MaterialBindings } from './materials.ts';
import type { AnimationSamplerJson } from './schema.ts';

/** What has been made of a file's objects. */
export interface Targets {
  readonly hierarchy: Hierarchy;
  readonly materials: MaterialBindings;
  readonly cameras: ReadonlyMap<number, readonly Camera[]>;
  /** What the file's candela and lux have been multiplied by. */
  readonly lightScale: number;
}

/** All that the pointers of one animation can reach. */
export interface PointerScope extends Targets {
  readonly asset: Asset;
  /** That of the animation's channel with this pointer, if it has one. */
  samplerAt(pointer: string): AnimationSamplerJson | undefined;
}
