// Refuses outputs that cannot be made, or that would pass the budget, before anything is drawn.
import { checkFrameBudget } from '../../scene/budget.ts';
import type { Vector2 } from '../../scene/checks.ts';
import { checkWebpSize } from '../encode.ts';
import type { JobOptions, Task } from './options.ts';

/** Bytes for each pixel. */
const PICTURE_BYTES = 4;
/** An animation's frames are kept, then joined into one array, and the encoder holds a third copy at worst. */
const FILM_FRAME_BYTES = 3 * PICTURE_BYTES;
/** The four floats that are drawn, and the depth, normal, position and id that they are unpacked to. */
const DATA_BYTES = 16 + 4 + 12 + 24 + 4;

export function checkOutputCosts({ pictures }: Task, [width, height]: Vector2, options: JobOptions): void {
  const { format, supersample = 1, data = [], budget } = options;
  if (format === 'webp') checkWebpSize(width, height);
  const check = (bytesPerPixel: number, what: string): void =>
    checkFrameBudget(budget, 'memory', width * height * bytesPerPixel, `${what} of ${width}x${height} pixels`);

  const filmFrames = pictures.lastIndexOf(pictures[0]) + 1;
  const drawn = PICTURE_BYTES * supersample ** 2;
  if (filmFrames > 1) check(drawn + filmFrames * FILM_FRAME_BYTES, `an animated WebP with ${filmFrames} frames`);
  if (data.length > 0) check(DATA_BYTES + data.length * PICTURE_BYTES, 'a data set');
}
