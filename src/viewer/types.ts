import type { LoadSceneOptions, Scene } from '../browser/index.ts';
import type { FrameInfo, Refinement } from './painter.ts';

export interface OpenOptions extends LoadSceneOptions {
  /** Called with the scene before it is shown, and before the viewer gives it a camera and a size. */
  prepare?(scene: Scene): void | Promise<void>;
}

/** The `detail` of each event that the viewer sends, beside `error`, which is an `ErrorEvent`. */
export interface ViewerDetails {
  load: Scene;
  /** In bytes. The total is 0 while it is unknown. */
  progress: { loaded: number; total: number };
  warning: string;
  frame: FrameInfo;
  refine: Refinement;
  /** A click or a tap, in CSS pixels from the viewer's top left. */
  pick: { x: number; y: number };
}
