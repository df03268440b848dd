import type {
  Budget,
  Camera,
  Color,
  HdrPicture,
  Matrix4,
  Node,
  Picture,
  Scene,
  SettingsOptions,
  Vector3,
} from '../scene/index.ts';

export type BackendName = 'cpu' | 'gpu';

export interface RendererOptions {
  /** `'gpu'` uses any WebGPU adapter or fails. `'auto'`, the default, uses a hardware one where that is faster. */
  backend?: BackendName | 'auto';
  /** How many threads the CPU backend draws on. By default, as many as the process may use. */
  threads?: number;
  /**
   * Makes the calling thread one of the CPU backend's threads. That starts sooner and suits a script, but it blocks
   * the event loop while a picture is drawn.
   */
  blocking?: boolean;
}

/** What is given here overrides the scene for one picture. */
export interface RenderOptions extends SettingsOptions {
  /** With `height`, another way to give `size`. */
  width?: number;
  height?: number;
  camera?: Camera;
  /** A colour, or `'transparent'`. */
  background?: Color;
  /** Sets the scene's time when this picture's turn comes. */
  time?: number;
  /** Multiplies line widths and point sizes. */
  pixelRatio?: number;
  /** Draws 2 to 8 times as wide and high, and averages in linear light. That smooths highlights and textures too. */
  supersample?: number;
  /** Traces every bounce of light, in place of rasterising. It takes seconds. A canvas's `draw` does not take it. */
  pathTrace?: boolean | PathTraceOptions;
  /** Pixels to draw into, of the right length, in place of new ones. */
  into?: Uint8Array;
  /** The most that this picture may take. More is refused before anything is drawn. */
  budget?: Budget;
  signal?: AbortSignal;
}

export interface PathTraceOptions {
  /** The most paths for one pixel: 256, unless there is a `timeLimit`. */
  samples?: number;
  /** The noise, in levels of 255, at which a part of the picture takes no more samples. 0 never stops early. */
  tolerance?: number;
  /** Chooses the noise. On the CPU, one seed gives the same bytes on any number of threads. */
  seed?: number;
  /**
   * How often light may bounce before it reaches a surface that is seen: 16 by default, and 0 for direct light alone.
   */
  bounces?: number;
  /** On by default. */
  denoise?: boolean;
  /** Seconds after which the picture is finished with the samples that it has. */
  timeLimit?: number;
  /** For depth of field: the lens's diameter, as a share of the distance in focus. 0.02 is gentle, and 0.1 strong. */
  aperture?: number;
  /** The distance that is sharp, in world units. By default, that of the camera's target. */
  focus?: number;
  /** When it aborts, the picture is finished with the samples that it has. */
  finish?: AbortSignal;
  onProgress?(progress: PathTraceProgress): void;
  /** Called now and then with the picture so far, in bytes for `render` and in floats for `renderHdr`. */
  onPicture?(picture: Picture<Uint8Array | Float32Array>): void;
}

export interface PathTraceProgress {
  /** From 0 to 1. It runs ahead where parts of the picture come clean early. */
  done: number;
  /** What the noisiest pixels have so far. */
  samples: number;
  /** An estimate, which errs on the long side. */
  secondsLeft: number;
}

/** The camera that a picture was drawn with. */
export interface CameraData {
  projection: 'perspective' | 'orthographic';
  width: number;
  height: number;
  /** Focal lengths in pixels; for an orthographic camera, pixels per world unit. */
  fx: number;
  fy: number;
  /** The principal point, where the top left pixel's centre is (0.5, 0.5). */
  cx: number;
  cy: number;
  near: number;
  far: number;
  position: Vector3;
  /** Column by column. The camera looks along its -Z, with +Y up. */
  cameraToWorld: Matrix4;
}

/** What lies at the centre of each pixel, top row first, never blended. Everything is 0 where nothing is drawn. */
export interface SceneData {
  width: number;
  height: number;
  /** The distance along the camera's axis, in world units. */
  depth: Float32Array;
  /** x, y, z in world space, of the side that is seen. */
  normals: Float32Array;
  /** x, y, z in world space. */
  positions: Float64Array;
  /** `nodes[id - 1]` is the node. Ids follow the order of the hierarchy. */
  ids: Uint32Array;
  nodes: readonly Node[];
  camera: CameraData;
}

/** Draws scenes. Calls may overlap: they take turns, and each reads its scene when its turn comes. */
export interface Renderer {
  /** The backend that draws. Under `'auto'`, the one that drew last. */
  readonly backend: BackendName;
  /** For people: "CPU, 4 threads", or the GPU's name. */
  readonly description: string;
  render(scene: Scene, options?: RenderOptions): Promise<Picture<Uint8Array>>;
  /** The picture's linear light, after exposure and before any tone mapping, with straight alpha. */
  renderHdr(scene: Scene, options?: Omit<RenderOptions, 'into'>): Promise<HdrPicture>;
  renderData(scene: Scene, options?: RenderOptions): Promise<SceneData>;
  /** Stops the threads and frees the memory. A renderer that is left alone keeps no process alive. */
  dispose(): void;
}

export interface CanvasRenderer extends Renderer {
  /**
   * Under `backend: 'gpu'`, settles when the device is lost. Calls then reject with `device-lost`: make a new renderer.
   */
  readonly lost: Promise<void>;
  /** Draws at the size of the canvas. A canvas stays with the backend that first drew on it. */
  draw(scene: Scene, canvas: DomType<'HTMLCanvasElement' | 'OffscreenCanvas'>, options?: RenderOptions): Promise<void>;
}

/** A browser's class, named so that these types also compile in a Node project, which has no DOM. */
type DomType<Name extends string> = Name extends keyof typeof globalThis
  ? (typeof globalThis)[Name] extends { prototype: infer Instance }
    ? Instance
    : never
  : never;
