import { CatchlightError } from '../browser/index.ts';
import { type FrameInfo, PanePainter, type Subject } from './painter.ts';
import { Renderers } from './renderers.ts';
import { MovingResolution } from './resolution.ts';

/** After this long without a change, the scene counts as still and is drawn at full resolution. */
const STILL_AFTER_MS = 160;
/** A device that is lost this often with no frame in between is reported, and not asked for again. */
const MOST_LOSSES = 3;

export interface DrawLoopHost {
  /** What to draw, if there is anything. */
  subject(): Subject | undefined;
  /** Called between frames, to move the camera and the scene's time on. */
  advance(seconds: number): void;
  drawn(frame: FrameInfo): void;
  failed(error: Error): void;
}

/** Decides when to draw, and how finely. One frame is under way at a time, and none while nothing changes. */
export class DrawLoop {
  readonly renderers: Renderers = new Renderers(() => this.#recover());
  readonly painter = new PanePainter(this.renderers);
  readonly #host: DrawLoopHost;
  readonly #resolution = new MovingResolution();
  #request: number | undefined;
  #turns: Promise<unknown> = Promise.resolve();
  #waiting = 0;
  #tickedAt: number | undefined;
  /** When the last frame that showed a change was finished. */
  #changedAt = -Infinity;
  #coarse = false;
  #losses = 0;

  constructor(host: DrawLoopHost) {
    this.#host = host;
  }

  start(): void {
    this.#request ??= requestAnimationFrame((now) => this.#tick(now));
  }

  stop(): void {
    if (this.#request !== undefined) cancelAnimationFrame(this.#request);
    this.#request = this.#tickedAt = undefined;
  }

  /** Runs a task while no frame is being drawn and time stands still. */
  betweenFrames<T>(task: () => T | Promise<T>): Promise<T> {
    this.#waiting++;
    const result = this.#turns.then(task).finally(() => this.#waiting--);
    this.#turns = result.catch(() => undefined);
    return result;
  }

  #tick(now: number): void {
    this.#request = undefined;
    this.start();
    if (this.#waiting > 0) return;
    this.#host.advance((now - (this.#tickedAt ?? now)) / 1000);
    this.#tickedAt = now;

    const subject = this.#host.subject();
    if (!subject) return;
    const changed = !this.painter.shows(subject.scene);
    const wasStill = now - this.#changedAt > STILL_AFTER_MS;
    if (!changed && !(wasStill && this.#coarse)) return;
    const moving = wasStill ? this.#resolution.firstScale : this.#resolution.scale;
    this.betweenFrames(() => this.#draw(subject, changed ? moving : 1, changed));
  }

  async #draw(subject: Subject, scale: number, changed: boolean): Promise<void> {
    this.#coarse = false;
    try {
      const frame = await this.painter.paint(subject, scale);
      if (changed) this.#changedAt = performance.now();
      this.#resolution.record(frame.milliseconds, scale);
      this.#coarse = scale < 1;
      this.#losses = 0;
      this.#host.drawn(frame);
    } catch (error) {
      const code = error instanceof CatchlightError ? error.code : undefined;
      if (code === 'device-lost' && ++this.#losses < MOST_LOSSES) this.#recover();
      else if (code === 'disposed') this.painter.invalidate();
      else this.#host.failed(error as Error);
    }
  }

  #recover(): void {
    this.renderers.clear();
    this.painter.invalidate();
  }
}
