import * as frame from '../frame/more.ts';
import { moreFrame } from '../frame/optional.ts';
import * as gpu from '../gpu/more.ts';
import { moreGpu } from '../gpu/optional.ts';
import * as shading from '../shading/more.ts';
import { moreShading } from '../shading/optional.ts';

/** Makes the optional code available. It is all in one piece, so that a page waits for it only once. */
export function provideAllFeatures(): void {
  moreShading.provide(shading);
  moreFrame.provide(frame);
  moreGpu.provide(gpu);
}
