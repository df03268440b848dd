import { CatchlightError } from '../browser/index.ts';
import { type FrameInfo, PanePainter, type Refinement, type Subject, tracedSides } from './painter.ts';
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
  refined(state: Refinement): void;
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
  /** The sides of the shown frame that are still to be path-traced, and the tracing of the first. */
  #unrefined: number[] = [];
  #refining: { readonly stop: AbortController; readonly ended: Promise<void> } | undefined;

  constructor(host: DrawLoopHost) {
    this.#host = host;
  }

  start(): void {
    this.#request ??= requestAnimationFrame((now) => this.#tick(now));
  }

  stop(): void {
    if (this.#request !== undefined) cancelAnimationFrame(this.#request);
    this.#request = this.#tickedAt = undefined;
    this.#refining?.stop.abort();
  }

  /**
   * Runs a task while no frame is being drawn, time stands still and the materials are the scene's own. Path tracing
   * holds its renderer, so for a task that `draws` it stops, and starts again afterwards.
   */
  betweenFrames<T>(task: () => T | Promise<T>, draws = false): Promise<T> {
    const refining = draws || this.painter.hasChangedMaterials ? this.#refining : undefined;
    refining?.stop.abort();
    this.#waiting++;
    const result = Promise.all([this.#turns, refining?.ended])
      .then(task)
      .finally(() => this.#waiting--);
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
    if (!subject) return void this.#refining?.stop.abort();
    const changed = !this.painter.shows(subject.scene);
    const wasStill = now - this.#changedAt > STILL_AFTER_MS;
    if (!changed && wasStill && !this.#coarse) this.#refineNext(subject);
    if (!changed && !(wasStill && this.#coarse)) return;
    const moving = wasStill ? this.#resolution.firstScale : this.#resolution.scale;
    this.betweenFrames(() => this.#draw(subject, changed ? moving : 1, changed), true);
  }

  async #draw(subject: Subject, scale: number, changed: boolean): Promise<void> {
    this.#coarse = false;
    this.#unrefined = [];
    try {
      const frame = await this.painter.paint(subject, scale);
      if (changed) this.#changedAt = performance.now();
      this.#resolution.record(frame.milliseconds, scale);
      this.#coarse = scale < 1;
      this.#losses = 0;
      this.#unrefined = tracedSides(subject);
      this.#host.drawn(frame);
    } catch (error) {
      this.#fail(error);
    }
  }

  #refineNext(subject: Subject): void {
    if (this.#refining || this.#unrefined.length === 0) return;
    const stop = new AbortController();
    const refine = async (): Promise<void> => {
      try {
        await this.painter.refine(subject, this.#unrefined[0], stop.signal, (state) => this.#host.refined(state));
      } catch (error) {
        if (!stop.signal.aborted) this.#fail(error);
      }
      if (!stop.signal.aborted) this.#unrefined.shift();
      this.#refining = undefined;
    };
    this.#refining = { stop, ended: refine() };
  }

  #fail(error: unknown): void {
    const code = error instanceof CatchlightError ? error.code : undefined;
    if (code === 'device-lost' && ++this.#losses < MOST_LOSSES) this.#recover();
    else if (code === 'disposed') this.painter.invalidate();
    else this.#host.failed(error as Error);
  }

  #recover(): void {
    this.renderers.clear();
    this.painter.invalidate();
  }
}
