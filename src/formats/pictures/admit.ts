import type { LoadBudget } from '../../scene/budget.ts';
import { checkLimit } from '../../scene/limits.ts';

export interface PictureSize {
  readonly width: number;
  readonly height: number;
}

export const RGBA_BYTES = 4;

/** Checks the size in a picture's header, and pays for its pixels. Every decoder calls it before it decodes. */
export function admitPicture(size: PictureSize, name: string, budget: LoadBudget, pixelBytes = RGBA_BYTES): void {
  const { width, height } = size;
  checkLimit('pixels', Math.max(width, height), `the longer side of ${name}`);
  budget.spend(width * height * pixelBytes, `the ${width}x${height} pixels of ${name}`);
}
