// `catchlight/viewer`. Importing it defines <catchlight-viewer>.
import { CatchlightViewer } from './element.ts';

export type { Controls } from './camera/navigation.ts';
export type { ScreenPoint } from './camera/space.ts';
export type { Comparison, Difference, Variant } from './comparison.ts';
export type { FrameInfo, Refinement } from './painter.ts';
export type { BackendChoice } from './renderers.ts';
export type { OpenOptions, ViewerDetails } from './types.ts';
export { CatchlightViewer };

declare global {
  interface HTMLElementTagNameMap {
    'catchlight-viewer': CatchlightViewer;
  }
}

if (!customElements.get('catchlight-viewer')) customElements.define('catchlight-viewer', CatchlightViewer);
