import {
  type BackendName,
  CatchlightError,
  type Light,
  type LoadSceneOptions,
  type Material,
  type Measurements,
  measure,
  type Node,
  type Scene,
  type SceneState,
  type Vector3,
  variantsOf,
} from '../../browser/index.ts';
import type { CatchlightViewer, Controls, FrameInfo, Refinement, ViewerDetails } from '../index.ts';
import { litMaterials } from '../materials.ts';
import type { Section } from './controls/control.ts';
import type { Files } from './files.ts';
import { Prober } from './prober.ts';

export const TABS = ['guide', 'scene', 'render', 'compare', 'probe'] as const;
export type Tab = (typeof TABS)[number];

/** Where the scene on show came from. */
export interface Opened {
  /** The name of its file. */
  name: string;
  /** What a link calls it: a lesson's id, or `SERVED`. A file from the user's disk has none. */
  id?: string;
  folder?: { files: Files; paths: string[]; path: string };
  /** The scene as its file has it. A link holds what has changed since. */
  original: SceneState;
}

/** What `catchlight view INPUT` tells the page. */
export interface ServedFile {
  url: string;
  options: LoadSceneOptions & { name: string };
}

/** The guide to one of the example scenes: the controls that go with its file's description. */
export interface Lesson {
  /** Its scene file is `examples/<id>.json`. */
  id: string;
  /** Also the name of its scene. */
  title: string;
  subject: string;
  camera?: Controls;
  /** Whether the picture shows a list of the modes that have keys. */
  listsModes?: boolean;
  /** The probe starts on the surface that is seen at this point of the world. */
  probeAt?: Vector3;
  /** A control whose part of the scene has been removed is left out. */
  sections(lab: Lab, scene: Scene): Section[];
}

const NOTICE_MS = 5000;

/** The state of the page, beside what the scene and the viewer hold themselves. */
export class Lab {
  readonly viewer: CatchlightViewer;
  readonly prober: Prober;
  readonly served: ServedFile | undefined;
  tab: Tab = 'guide';
  showsMarkers = true;
  showsKeys = false;
  /** Whether files are being dragged over the page. */
  dropping = false;
  opened: Opened | undefined;
  lesson: Lesson | undefined;
  selected: Node | undefined;
  frame: FrameInfo | undefined;
  /** Set once the path tracer has begun on that frame. */
  refinement: Refinement | undefined;
  /** How many frames of this scene have been drawn. */
  frameCount = 0;
  notice: string | undefined;
  /** What was wrong with the file, though it could be drawn. */
  warnings: string[] = [];
  // Found by `survey`, because walking a large scene for every frame would be slow.
  lights: Light[] = [];
  materials: Material[] = [];
  variants: string[] = [];
  measurements: Measurements | undefined;

  readonly #show: () => void;
  #request: number | undefined;
  #noticeTimer: number | undefined;

  /** `show` brings the page up to date. */
  constructor(viewer: CatchlightViewer, served: ServedFile | undefined, show: () => void) {
    this.viewer = viewer;
    this.served = served;
    this.#show = show;
    this.prober = new Prober(this);
    this.#listen('refine', (refinement) => {
      this.refinement = refinement;
      if (this.frame && refinement.difference) this.frame = { ...this.frame, difference: refinement.difference };
      show();
    });
    this.#listen('frame', (frame) => {
      this.frame = frame;
      this.refinement = undefined;
      this.frameCount++;
      // At once, so that the markers keep step with the picture.
      show();
      this.prober.update();
    });
    this.#listen('pick', ({ x, y }) => this.attempt(() => this.pick(x, y)));
  }

  get scene(): Scene | undefined {
    return this.viewer.scene;
  }

  /** Brings the page up to date before the browser next paints it. */
  refresh(): void {
    this.#request ??= requestAnimationFrame(() => {
      this.#request = undefined;
      this.#show();
    });
  }

  /** Does what the user asked for, and says so if it fails. */
  async attempt(task: () => unknown): Promise<void> {
    try {
      this.refresh();
      await task();
    } catch (error) {
      const lacksGpu = error instanceof CatchlightError && error.code === 'no-gpu';
      this.tell(
        lacksGpu ? 'This browser has no WebGPU adapter, so the CPU goes on drawing.' : (error as Error).message,
      );
    }
    this.refresh();
  }

  tell(notice: string): void {
    this.notice = notice;
    clearTimeout(this.#noticeTimer);
    this.#noticeTimer = window.setTimeout(() => {
      this.notice = undefined;
      this.refresh();
    }, NOTICE_MS);
    this.refresh();
  }

  /** Resets the page for a scene that the viewer has just loaded. */
  adopt(lesson: Lesson | undefined): void {
    this.lesson = lesson;
    this.selected = undefined;
    this.frameCount = 0;
    this.prober.clear();
    this.survey();
  }

  /** Call when nodes have come or gone. */
  survey(): void {
    const { scene } = this;
    if (!scene) return;
    this.lights = scene.lights;
    this.materials = litMaterials(scene);
    this.variants = variantsOf(scene);
    this.measurements = measure(scene);
    this.refresh();
  }

  /** Switches the backend once it is known to be there. */
  async useBackend(backend: BackendName): Promise<void> {
    await this.viewer.renderer(backend);
    this.viewer.backend = backend;
  }

  /** Selects what lies at a place in the picture, and probes it unless the user is arranging the scene. */
  async pick(x: number, y: number): Promise<void> {
    const found = await this.viewer.probe(x, y);
    this.selected = found?.node;
    if (this.tab === 'scene') return;
    this.prober.pin(found);
    if (found) this.tab = 'probe';
  }

  #listen<Name extends keyof ViewerDetails>(name: Name, listener: (detail: ViewerDetails[Name]) => void): void {
    this.viewer.addEventListener(name as string, (event) => listener((event as CustomEvent).detail));
  }
}
