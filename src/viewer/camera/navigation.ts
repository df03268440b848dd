import type { CameraMover } from './camera-mover.ts';
import { watchGestures } from './gestures.ts';
import { HeldKeys } from './held-keys.ts';

export const CONTROLS = ['orbit', 'fly', 'none'] as const;
export type Controls = (typeof CONTROLS)[number];

/** Radians for a drag across the viewer's height. */
const TURN_PER_DRAG = { orbit: 1.25 * Math.PI, fly: Math.PI / 2 };
/** What a key does in a second: radians, heights of the view, e-folds of distance, and radii of the scene. */
const PER_SECOND = { turn: 1.5, pan: 0.6, zoom: 1.5, fly: 0.12 };
const SHIFT_SPEED = 3;
/** The radii of the scene that a flying camera advances for a zoom by a factor of e. */
const FLIGHT_PER_ZOOM = 0.15;

const ORBIT_KEYS = /^(Arrow|Equal|Minus|NumpadAdd|NumpadSubtract)/;
const FLY_KEYS = /^Key[WASDQE]$/;

/** Whether holding the key with that `KeyboardEvent.code` moves the camera. */
export function movesCamera(code: string, controls: Controls): boolean {
  return controls !== 'none' && (ORBIT_KEYS.test(code) || (controls === 'fly' && FLY_KEYS.test(code)));
}

/** What navigation needs to know of the viewer at the moment of an event. */
export interface NavigationHost {
  controls(): Controls;
  mover(): CameraMover | undefined;
  tap(x: number, y: number): void;
}

/** Turns the mouse, touch and keys into moves of the camera. */
export class Navigation {
  readonly #host: NavigationHost;
  readonly #keys: HeldKeys;

  constructor(keyTarget: HTMLElement, surface: HTMLElement, host: NavigationHost) {
    this.#host = host;
    const enabled = (): boolean => host.controls() !== 'none';
    this.#keys = new HeldKeys(keyTarget, (code) => movesCamera(code, host.controls()));
    const turn = (dx: number, dy: number): void => {
      const radiansPerPixel = TURN_PER_DRAG[this.#flying ? 'fly' : 'orbit'] / surface.clientHeight;
      if (this.#flying) host.mover()?.look(dx * radiansPerPixel, -dy * radiansPerPixel);
      else host.mover()?.orbit(-dx * radiansPerPixel, dy * radiansPerPixel);
    };
    const slide = (dx: number, dy: number): void =>
      host.mover()?.pan(-dx / surface.clientHeight, dy / surface.clientHeight);
    watchGestures(surface, { turn, slide, zoom: (factor) => this.#zoom(factor), tap: host.tap }, enabled);
  }

  /** Moves the camera for the time that keys were held since the last call. */
  step(): void {
    const held = this.#keys.take();
    const mover = this.#host.mover();
    if (!mover || held.size === 0) return;
    const axis = (more: string, less: string): number => (held.get(more) ?? 0) - (held.get(less) ?? 0);
    const [right, up] = [axis('ArrowRight', 'ArrowLeft'), axis('ArrowUp', 'ArrowDown')];
    const away = axis('Minus', 'Equal') + axis('NumpadSubtract', 'NumpadAdd');
    if (away) this.#zoom(Math.exp(away * PER_SECOND.zoom));

    if (this.#flying) {
      const speed = PER_SECOND.fly * mover.radius * (this.#keys.shift ? SHIFT_SPEED : 1);
      mover.look(right * PER_SECOND.turn, up * PER_SECOND.turn);
      mover.fly(axis('KeyD', 'KeyA') * speed, axis('KeyE', 'KeyQ') * speed, axis('KeyW', 'KeyS') * speed);
    } else if (this.#keys.shift) mover.pan(right * PER_SECOND.pan, up * PER_SECOND.pan);
    else mover.orbit(right * PER_SECOND.turn, up * PER_SECOND.turn);
  }

  get #flying(): boolean {
    return this.#host.controls() === 'fly';
  }

  #zoom(factor: number): void {
    const mover = this.#host.mover();
    if (this.#flying) mover?.fly(0, 0, -Math.log(factor) * FLIGHT_PER_ZOOM * mover.radius);
    else mover?.dolly(factor);
  }
}
