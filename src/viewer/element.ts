import {
  type CanvasRenderer,
  encodePng,
  LIMITS,
  loadScene,
  type Probe,
  probe,
  type RenderOptions,
  type Scene,
  type Source,
  selectVariant,
  type Vector2,
  type Vector3,
} from '../browser/index.ts';
import { CameraMover } from './camera/camera-mover.ts';
import { CONTROLS, type Controls, Navigation } from './camera/navigation.ts';
import { project, type ScreenPoint, unproject } from './camera/space.ts';
import type { Comparison } from './comparison.ts';
import { Divider } from './divider.ts';
import { element } from './dom.ts';
import { DrawLoop } from './draw-loop.ts';
import type { Subject } from './painter.ts';
import { BACKENDS, type BackendChoice } from './renderers.ts';
import { type Activity, Status } from './status.ts';
import { STYLES } from './styles.ts';
import type { OpenOptions, ViewerDetails } from './types.ts';

/** The probe works on a picture this large, so that it lands on the place asked for and not on a pixel near it. */
const PROBE_PICTURE_SIDE = 16_000;

/**
 * `<catchlight-viewer src="teapot.obj">`: shows a model or a scene, and draws it again whenever it changes.
 * The viewer moves the scene's camera, and keeps `scene.settings.size` at its own size.
 *
 * @example
 * const viewer = document.querySelector('catchlight-viewer');
 * const scene = await viewer.open('chair.glb');
 * scene.background = '#ffffff'; // The viewer draws it again.
 */
export class CatchlightViewer extends HTMLElement {
  static readonly observedAttributes = ['src', 'backend', 'variant', 'path-trace'];

  readonly #loop = new DrawLoop({
    subject: () => this.#subject(),
    advance: (seconds) => this.#advance(seconds),
    drawn: (frame) => {
      this.#status.drawn();
      this.#emit('frame', frame);
    },
    refined: (state) => this.#emit('refine', state),
    failed: (error) => this.#fail(error, 'drawing'),
  });
  readonly #surface = element('div', { class: 'surface' }, ...this.#loop.painter.panes.map((pane) => pane.element));
  readonly #frame = element('div', { class: 'frame' }, this.#surface);
  readonly #divider = new Divider(this.#frame);
  readonly #status = new Status();
  readonly #navigation = new Navigation(this, this.#surface, {
    controls: () => this.controls,
    mover: () => this.#mover,
    tap: (x, y) => this.#emit('pick', { x, y }),
  });
  readonly #observers = [
    new ResizeObserver(() => this.#measure()),
    new IntersectionObserver((entries) => (entries.at(-1)?.isIntersecting ? this.#loop.start() : this.#loop.stop())),
  ];
  #scene: Scene | undefined;
  #mover: CameraMover | undefined;
  #comparison: Comparison | undefined;
  #loading: AbortController | undefined;
  /** In CSS pixels. */
  #size: Vector2 = [0, 0];
  #pixelRatio = 1;

  constructor() {
    super();
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(STYLES);
    const root = this.attachShadow({ mode: 'open' });
    root.adoptedStyleSheets = [sheet];
    this.#frame.append(this.#divider.element, ...this.#status.elements);
    root.append(this.#frame);
    this.addEventListener('keydown', (event) => {
      if (event.key === 'Escape') this.#status.dismiss();
      if (event.key !== 'Home' || this.controls === 'none') return;
      event.preventDefault();
      this.resetCamera();
    });
    this.#surface.addEventListener('dblclick', ({ offsetX, offsetY }) => this.#aimAt(offsetX, offsetY));
  }

  connectedCallback(): void {
    if (!this.hasAttribute('tabindex')) this.tabIndex = 0;
    this.role ??= 'application';
    this.ariaLabel ??= '3D view';
    for (const observer of this.#observers) observer.observe(this);
  }

  disconnectedCallback(): void {
    for (const observer of this.#observers) observer.disconnect();
    this.#loop.stop();
    this.#loop.renderers.clear();
    this.#loop.painter.invalidate();
  }

  attributeChangedCallback(name: string, _old: string | null, value: string | null): void {
    if (name === 'backend' || name === 'path-trace') this.#loop.painter.invalidate();
    else if (name === 'variant') this.#selectVariant();
    // The failure has been shown and sent as an event already, and no caller awaits this promise.
    else if (value) this.open(value).catch(() => undefined);
    else this.scene = undefined;
  }

  get src(): string {
    return this.getAttribute('src') ?? '';
  }
  set src(url: string) {
    this.setAttribute('src', url);
  }

  get backend(): BackendChoice {
    return BACKENDS.find((name) => name === this.getAttribute('backend')) ?? 'auto';
  }
  set backend(backend: BackendChoice) {
    this.setAttribute('backend', backend);
  }

  get controls(): Controls {
    return CONTROLS.find((name) => name === this.getAttribute('controls')) ?? 'orbit';
  }
  set controls(controls: Controls) {
    this.setAttribute('controls', controls);
  }

  /** The name or index of the material variant to show, in this scene and in later ones. */
  get variant(): string | undefined {
    return this.getAttribute('variant') || undefined;
  }
  set variant(variant: string | null | undefined) {
    if (variant !== undefined && variant !== null) this.setAttribute('variant', variant);
    else this.removeAttribute('variant');
  }

  /** Whether the scene's time stands still. */
  get paused(): boolean {
    return this.hasAttribute('paused');
  }
  set paused(paused: boolean) {
    this.toggleAttribute('paused', paused);
  }

  /** Whether the picture is path-traced whenever the scene and the camera rest. */
  get pathTrace(): boolean {
    return this.hasAttribute('path-trace');
  }
  set pathTrace(pathTrace: boolean) {
    this.toggleAttribute('path-trace', pathTrace);
  }

  get scene(): Scene | undefined {
    return this.#scene;
  }
  set scene(scene: Scene | undefined) {
    this.#loading?.abort();
    this.#status.clear();
    this.#scene = scene;
    if (this.variant) this.#selectVariant();
    this.#size = [this.clientWidth, this.clientHeight];
    this.#mover = scene && new CameraMover(scene, this.#aspect);
    if (!scene) for (const pane of this.#loop.painter.panes) pane.clear();
    this.#measure();
  }

  /** Two ways to draw the scene, shown on either side of a divider or as their difference. */
  get comparison(): Comparison | undefined {
    return this.#comparison;
  }
  set comparison(comparison: Comparison | undefined) {
    this.#comparison = comparison;
    this.#divider.show(comparison);
    this.#loop.painter.invalidate();
  }

  /**
   * Loads and shows a file. On an error the last scene stays. A later call makes this one reject with an AbortError.
   */
  async open(source: Source, { prepare, ...options }: OpenOptions = {}): Promise<Scene> {
    this.#loading?.abort();
    const loading = new AbortController();
    const signal = AbortSignal.any([loading.signal, ...(options.signal ? [options.signal] : [])]);
    this.#loading = loading;
    this.#status.loading();
    // The renderer starts while the file arrives. If it cannot, the first frame says so.
    this.renderer().catch(() => undefined);
    const onProgress = (loaded: number, total: number): void => {
      if (!signal.aborted) this.#status.loading(total ? loaded / total : undefined);
      options.onProgress?.(loaded, total);
      this.#emit('progress', { loaded, total });
    };
    try {
      const onWarning = (message: string): void => this.#emit('warning', message);
      const scene = await loadScene(source, { onWarning, ...options, onProgress, signal });
      await prepare?.(scene);
      signal.throwIfAborted();
      this.#loading = undefined;
      this.scene = scene;
      this.#emit('load', scene);
      return scene;
    } catch (error) {
      if (!signal.aborted) this.#fail(error as Error, 'loading');
      else if (!loading.signal.aborted) this.#status.clear();
      throw error;
    }
  }

  /** The viewer's renderer for a backend. Rejects with `no-gpu` where `'gpu'` cannot be had. */
  renderer(backend: BackendChoice = this.backend): Promise<CanvasRenderer> {
    return this.#loop.renderers.get(backend);
  }

  /** Runs a task while time stands still and no comparison has changed the materials. */
  betweenFrames<T>(task: () => T | Promise<T>): Promise<T> {
    return this.#loop.betweenFrames(task);
  }

  /**
   * The scene as a PNG at the viewer's full resolution, without any comparison, and path-traced as far as it is shown.
   */
  toPng(): Promise<Blob | undefined> {
    const subject = this.#subject();
    const traced = subject && this.#loop.painter.tracedPicture(subject);
    return this.#loop.betweenFrames(async () => {
      const picture = traced ?? (this.#scene && (await (await this.renderer()).render(this.#scene)));
      return picture && new Blob([await encodePng(picture)], { type: 'image/png' });
    }, !traced);
  }

  /** Explains the surface at a place, in CSS pixels from the viewer's top left. */
  probe(x: number, y: number, options: RenderOptions = {}): Promise<Probe | undefined> {
    const [width, height] = this.#size;
    const zoom = PROBE_PICTURE_SIDE / Math.max(width, height);
    const size: Vector2 = [Math.round(width * zoom), Math.round(height * zoom)];
    const inside = x >= 0 && x < width && y >= 0 && y < height;
    return this.betweenFrames(() =>
      inside && this.#scene
        ? probe(this.#scene, Math.floor(x * zoom), Math.floor(y * zoom), { ...options, size })
        : undefined,
    );
  }

  /** Where a point of the world is shown, in CSS pixels, unless it is behind the camera. */
  project(point: Vector3): ScreenPoint | undefined {
    return this.#mover && project(this.#mover.camera, this.#size, point);
  }

  unproject(point: ScreenPoint): Vector3 | undefined {
    return this.#mover && unproject(this.#mover.camera, this.#size, point);
  }

  /** Whether the camera has left the place where the scene had it. */
  get cameraMoved(): boolean {
    return this.#mover?.moved ?? false;
  }

  resetCamera(): void {
    this.#mover?.reset(this.#aspect);
  }

  /** While the viewer has no size, that of a plain picture. */
  get #aspect(): number {
    return this.#size.every(Boolean) ? this.#size[0] / this.#size[1] : 4 / 3;
  }

  get #devicePixels(): Vector2 | undefined {
    const [width, height] = this.#size.map((side) => Math.min(Math.round(side * this.#pixelRatio), LIMITS.pixels));
    return width > 0 && height > 0 ? [width, height] : undefined;
  }

  /** A page may set the variant and the file in either order, so one that the scene lacks is only a warning. */
  #selectVariant(): void {
    try {
      if (this.#scene) selectVariant(this.#scene, this.variant);
    } catch (error) {
      this.#emit('warning', (error as Error).message);
    }
  }

  #measure(): void {
    this.#size = [this.clientWidth, this.clientHeight];
    this.#pixelRatio = devicePixelRatio;
    this.#loop.painter.invalidate();
    const size = this.#devicePixels;
    if (!size || !this.#scene) return;
    this.#scene.settings.size = size;
    this.#mover?.fit(this.#aspect);
  }

  #subject(): Subject | undefined {
    const { scene, backend, comparison, pathTrace } = this;
    const size = this.#devicePixels;
    return scene && size && { scene, size, pixelRatio: this.#pixelRatio, backend, comparison, pathTrace };
  }

  #advance(seconds: number): void {
    if (this.#pixelRatio !== devicePixelRatio) this.#measure();
    this.#navigation.step();
    if (!this.paused && this.#scene?.animations.some(({ enabled }) => enabled)) this.#scene.time += seconds;
  }

  async #aimAt(x: number, y: number): Promise<void> {
    const point = this.controls === 'orbit' && (await this.probe(x, y));
    if (point) this.#mover?.aimAt(point.position);
  }

  #fail(error: Error, activity: Activity): void {
    this.#status.fail(error.message, activity);
    this.dispatchEvent(new ErrorEvent('error', { error, message: error.message }));
  }

  #emit<Name extends keyof ViewerDetails>(name: Name, detail: ViewerDetails[Name]): void {
    this.dispatchEvent(new CustomEvent(name, { detail }));
  }
}
