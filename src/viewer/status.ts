import { element } from './dom.ts';

export type Activity = 'loading' | 'drawing';

/** The progress bar and the error message that lie over the picture. */
export class Status {
  readonly #bar = element('progress', { part: 'progress', 'aria-label': 'Loading', hidden: '' });
  readonly #message = element('p', { part: 'error', class: 'error', role: 'alert', hidden: '' });
  readonly elements = [this.#bar, this.#message];
  #failed: Activity | undefined;

  constructor() {
    this.#message.addEventListener('click', () => this.dismiss());
  }

  /** Without a share from 0 to 1, the bar only shows that something is going on. */
  loading(share?: number): void {
    this.clear();
    this.#bar.hidden = false;
    if (share === undefined) this.#bar.removeAttribute('value');
    else this.#bar.value = share;
  }

  fail(message: string, activity: Activity): void {
    this.clear();
    this.#failed = activity;
    this.#message.hidden = false;
    this.#message.textContent = message;
  }

  /** A drawn frame clears a drawing error. A loading error stays, shown over the previous scene. */
  drawn(): void {
    if (this.#failed === 'drawing') this.dismiss();
  }

  dismiss(): void {
    this.#message.hidden = true;
  }

  clear(): void {
    this.#bar.hidden = this.#message.hidden = true;
  }
}
