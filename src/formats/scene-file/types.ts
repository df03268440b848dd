import type { Scene } from '../../scene/index.ts';
import type { PropertyValues, Snapshot } from './snapshot.ts';

export interface SaveOptions {
  /**
   * The folder that the scene file is going to be in, to which its paths are relative. In Node it is the working
   * directory unless it is given. In a browser it is a URL, by default that of the folder that the scene came from.
   */
  folder?: string;
  /** Puts the models and pictures inside the scene file, which then draws the same wherever it is. */
  embed?: boolean;
}

/** A scene as it was when `sceneState` was called. */
export interface SceneState {
  readonly scene: Scene;
  /** @internal */
  readonly snapshot: Snapshot;
  /** @internal The scene's own properties. */
  readonly properties: PropertyValues;
  /** @internal */
  readonly settings: PropertyValues;
  /** @internal */
  readonly sky: PropertyValues | undefined;
  /** @internal */
  readonly camera: PropertyValues | undefined;
  /** @internal */
  readonly time: number;
}
