import { Camera, type Light, type Probe, type ProbedLight, type Vector3 } from '../../browser/index.ts';
import { minus } from '../../scene/vector.ts';
import type { CatchlightViewer } from '../index.ts';

/** What a prober needs of the lab. */
interface ProbeHost {
  readonly viewer: CatchlightViewer;
  refresh(): void;
  attempt(task: () => unknown): Promise<void>;
}

/** Probing a large model is slow, and may take only this share of the time while things move. */
const MOST_TIME_SHARE = 0.25;

/** Rec. 709 luminance. */
export function brightness([r, g, b]: Vector3): number {
  return 0.2126 * r + 0.7152 * g + 0.0722 * b;
}

/** Keeps a probe on one point of the world, through every change of the scene and the camera. */
export class Prober {
  /** Undefined while nothing is pinned, and while the point is out of sight. */
  result: Probe | undefined;
  readonly #lab: ProbeHost;
  /** The light that the user chose. The rig's lights are made anew for each probe, and are known by their place. */
  #chosen: Light | number | undefined;
  #point: Vector3 | undefined;
  /** Where the point was seen from when the user asked to hold the view. */
  #held: { camera: Camera; x: number; y: number } | undefined;
  #timer: number | undefined;
  #restUntil = 0;

  constructor(lab: ProbeHost) {
    this.#lab = lab;
  }

  get pinned(): boolean {
    return this.#point !== undefined;
  }

  /** The lights that the result lists, the one that adds most first. */
  get lights(): ProbedLight[] {
    const added = ({ diffuse, specular }: ProbedLight): number => brightness(diffuse) + brightness(specular);
    return this.result?.lights.toSorted((a, b) => added(b) - added(a)) ?? [];
  }

  /** The light that the arrows, the equation and the lobe are about. */
  get light(): ProbedLight | undefined {
    const isChosen = ({ light }: ProbedLight, index: number): boolean =>
      light === this.#chosen || index === this.#chosen;
    return this.result?.lights.find(isChosen) ?? this.lights[0];
  }

  choose(probed: ProbedLight): void {
    this.#chosen = probed.light.parent ? probed.light : this.result?.lights.indexOf(probed);
  }

  /** While the view is held, the camera can go round the point and see the view vector from the side. */
  get holding(): boolean {
    return this.#held !== undefined;
  }
  set holding(holding: boolean) {
    const seen = this.#lab.viewer.scene?.camera;
    const place = this.#point && this.#lab.viewer.project(this.#point);
    this.#held = holding && seen && place ? { camera: copyOf(seen), x: place.x, y: place.y } : undefined;
    this.update();
  }

  pin(found: Probe | undefined): void {
    this.#point = found?.position;
    this.#held = this.#chosen = undefined;
    this.result = found;
    this.#lab.refresh();
  }

  clear(): void {
    this.pin(undefined);
  }

  /** Probes again soon. Calls that come meanwhile count as one. */
  update(): void {
    if (!this.#point || this.#timer !== undefined) return;
    this.#timer = window.setTimeout(() => this.#lab.attempt(() => this.#probe()), this.#restUntil - performance.now());
  }

  async #probe(): Promise<void> {
    const { viewer } = this.#lab;
    await viewer.betweenFrames(() => undefined);
    this.#timer = undefined;
    const point = this.#point;
    const started = performance.now();
    const place = this.#held ?? (point && viewer.project(point));
    const result = place && (await viewer.probe(place.x, place.y, this.#held && { camera: this.#held.camera }));
    this.#restUntil = started + (performance.now() - started) / MOST_TIME_SHARE;
    if (this.#point === point) this.result = result;
  }
}

function copyOf({ pose, projection, fov, height }: Camera): Camera {
  return new Camera({ position: pose.eye, target: minus(pose.eye, pose.back), up: pose.up, projection, fov, height });
}
