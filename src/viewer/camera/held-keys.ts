/** The least that a key press counts for, so that a quick tap between two frames still moves the camera. */
const SHORTEST_PRESS_MS = 40;

interface Press {
  /** When it was last counted up to. */
  since: number;
  readonly began: number;
  ended?: number;
}

/** Measures for how long keys are held, so that movement does not depend on the frame rate. */
export class HeldKeys {
  shift = false;
  readonly #presses = new Map<string, Press>();

  /** `wanted` says which values of `KeyboardEvent.code` to take. */
  constructor(element: HTMLElement, wanted: (code: string) => boolean) {
    element.addEventListener('keydown', (event) => {
      this.shift = event.shiftKey;
      if (event.ctrlKey || event.metaKey || event.altKey || !wanted(event.code)) return;
      event.preventDefault();
      const now = performance.now();
      const press = this.#presses.get(event.code);
      if (press) press.ended = undefined;
      else this.#presses.set(event.code, { since: now, began: now });
    });
    element.addEventListener('keyup', (event) => {
      if (event.key === 'Shift') this.shift = false;
      const press = this.#presses.get(event.code);
      if (press) press.ended = Math.max(performance.now(), press.began + SHORTEST_PRESS_MS);
    });
    element.addEventListener('blur', () => this.#presses.clear());
  }

  /** The seconds for which each key was down since the last call. */
  take(): Map<string, number> {
    const now = performance.now();
    const seconds = new Map<string, number>();
    for (const [code, press] of this.#presses) {
      seconds.set(code, ((press.ended ?? now) - press.since) / 1000);
      press.since = now;
      if (press.ended !== undefined) this.#presses.delete(code);
    }
    return seconds;
  }
}
