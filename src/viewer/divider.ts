import type { Comparison } from './comparison.ts';
import { element } from './dom.ts';
import { clamp } from './numbers.ts';

const KEY_STEPS: Record<string, number> = { ArrowLeft: -0.02, ArrowRight: 0.02, Home: -1, End: 1 };

/** The line between the two sides of a comparison. It sets `--split` on the frame, and redraws nothing. */
export class Divider {
  readonly element: HTMLElement;
  readonly #frame: HTMLElement;
  readonly #left = element('span', { class: 'side left' });
  readonly #right = element('span', { class: 'side right' });
  #split = 0.5;

  constructor(frame: HTMLElement) {
    const attributes = { class: 'divider', role: 'slider', tabindex: '0', 'aria-label': 'Divider', hidden: '' };
    const line = element('div', attributes, this.#left, element('span', { class: 'grip' }), this.#right);
    this.element = line;
    this.#frame = frame;
    this.split = 0.5;

    line.addEventListener('pointerdown', (event) => line.setPointerCapture(event.pointerId));
    line.addEventListener('pointermove', (event) => {
      const { left, width } = frame.getBoundingClientRect();
      if (line.hasPointerCapture(event.pointerId)) this.split = (event.clientX - left) / width;
    });
    line.addEventListener('keydown', (event) => {
      if (!(event.key in KEY_STEPS)) return;
      event.preventDefault();
      event.stopPropagation();
      this.split += KEY_STEPS[event.key];
    });
  }

  /** The share of the width that the left side takes. */
  get split(): number {
    return this.#split;
  }
  set split(share: number) {
    this.#split = clamp(share, 0, 1);
    this.#frame.style.setProperty('--split', `${this.#split * 100}%`);
    this.element.ariaValueNow = `${Math.round(this.#split * 100)}`;
  }

  show(comparison: Comparison | undefined): void {
    this.element.hidden = !comparison || !!comparison.difference;
    this.#frame.classList.toggle('divided', !this.element.hidden);
    this.#left.textContent = comparison?.left.label ?? '';
    this.#right.textContent = comparison?.right.label ?? '';
  }
}
