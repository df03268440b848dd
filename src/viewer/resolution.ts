import { clamp } from './numbers.ts';

/** The time that a frame may take while things move. */
const BUDGET_MS = 36;
/** Each step has about half the pixels of the one before. */
const SCALES = [1, 0.7, 0.5, 0.35, 0.25];
/** One slow frame proves nothing: it may have compiled a shader. */
const FRAMES_TO_AGREE = 2;
/** Stepping up doubles the work, and has to leave some room, or the scale would swing to and fro. */
const STEP_UP_BELOW_MS = BUDGET_MS / 2.6;

/** Chooses the share of the full resolution at which moving pictures keep up. */
export class MovingResolution {
  #step = 0;
  /** How many frames in a row were too slow (above 0) or had time to spare (below 0). */
  #streak = 0;

  get scale(): number {
    return SCALES[this.#step];
  }

  /** Takes the time of a frame that was drawn at `scale`. */
  record(milliseconds: number): void {
    const verdict = milliseconds > BUDGET_MS ? 1 : milliseconds < STEP_UP_BELOW_MS ? -1 : 0;
    this.#streak = Math.sign(this.#streak) === verdict ? this.#streak + verdict : verdict;
    if (Math.abs(this.#streak) < FRAMES_TO_AGREE) return;
    const steps = verdict > 0 ? Math.ceil(Math.log2(milliseconds / BUDGET_MS)) : -1;
    this.#step = clamp(this.#step + steps, 0, SCALES.length - 1);
    this.#streak = 0;
  }
}
