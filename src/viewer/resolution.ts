import { clamp } from './numbers.ts';

/** The time that a frame may take while things move. */
const BUDGET_MS = 36;
/** Each step has about half the pixels of the one before. */
const SCALES = [1, 0.7, 0.5, 0.35, 0.25];
/** One slow frame proves nothing: it may have compiled a shader. */
const FRAMES_TO_AGREE = 2;
/** Stepping up doubles the work, and has to leave some room, or the scale would swing to and fro. */
const STEP_UP_BELOW_MS = BUDGET_MS / 2.6;
/** Shares of a frame's time that go to pixels. A lower resolution saves nothing where it goes to triangles. */
const PIXEL_SHARE = { worthHalving: 0.35, cheapToDouble: 0.15 };
/** A first change may be the only one. It is drawn at full resolution, with no flash of blur, if that is this quick. */
const BEARABLE_WAIT_MS = 120;

/** Chooses the share of the full resolution at which moving pictures keep up. */
export class MovingResolution {
  #step = 0;
  /** How many frames in a row were too slow (above 0) or had time to spare (below 0). */
  #streak = 0;
  /** How long the last frame at full resolution took. */
  #sharpMilliseconds = 0;

  get scale(): number {
    return SCALES[this.#step];
  }

  /** The scale for the first change after a rest. */
  get firstScale(): number {
    return this.#sharpMilliseconds < BEARABLE_WAIT_MS ? 1 : this.scale;
  }

  record(milliseconds: number, scale: number): void {
    if (scale === 1) this.#sharpMilliseconds = milliseconds;
    if (scale !== this.scale) return;
    const verdict = this.#judge(milliseconds);
    this.#streak = Math.sign(this.#streak) === verdict ? this.#streak + verdict : verdict;
    if (Math.abs(this.#streak) < FRAMES_TO_AGREE) return;
    const steps = verdict > 0 ? Math.ceil(Math.log2(milliseconds / BUDGET_MS)) : -1;
    this.#step = clamp(this.#step + steps, 0, SCALES.length - 1);
    this.#streak = 0;
  }

  /** 1 for fewer pixels, -1 for more, and 0 for as many. */
  #judge(milliseconds: number): number {
    // Frame time is a constant plus a cost for each pixel. Timings at two sizes give both.
    const area = this.scale ** 2;
    const onPixels = area < 1 ? ((this.#sharpMilliseconds - milliseconds) * area) / (1 - area) : milliseconds;
    const share = onPixels / milliseconds;
    if (milliseconds > BUDGET_MS && share > PIXEL_SHARE.worthHalving) return 1;
    return milliseconds < STEP_UP_BELOW_MS || share < PIXEL_SHARE.cheapToDouble ? -1 : 0;
  }
}
