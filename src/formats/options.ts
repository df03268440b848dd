import type { Budget, Vector3 } from '../scene/index.ts';

/** A file's contents, or a stream of them. */
export type Contents = Uint8Array | ArrayBuffer | Blob | ReadableStream<Uint8Array> | AsyncIterable<Uint8Array>;

/** A path or a file URL in Node, a URL in the browser, or the contents themselves. */
export type Source = string | URL | Contents;

/** Files that came together, by their paths. A `File` is known by its `webkitRelativePath`, or else its name. */
export type Companions = Iterable<File> | ReadonlyMap<string, Blob | Uint8Array>;

export const MODEL_EXTENSIONS = ['.obj', '.stl', '.ply', '.gltf', '.glb'] as const;

export const UP_AXES = ['x', 'y', 'z', '-x', '-y', '-z'] as const;
export type UpAxis = (typeof UP_AXES)[number];

/** The rotation that takes each axis to +Y. */
export const TO_Y_UP: Record<UpAxis, Vector3> = {
  x: [0, 0, 90],
  y: [0, 0, 0],
  z: [-90, 0, 0],
  '-x': [0, 0, -90],
  '-y': [180, 0, 0],
  '-z': [90, 0, 0],
};

export interface LoadOptions {
  /** What messages call the source. Its extension helps to tell the format. */
  name?: string;
  /** A folder (in the browser, a URL) whose files the source may read, besides those of its own folder. */
  root?: string | URL;
  /** The files that the source may name, such as the rest of a dropped folder. No others are then read. */
  files?: Companions;
  /** The most that the source, with the files that it names, may ask for. The default grows with their size. */
  budget?: Budget;
  /** Keeps a glTF file's lights in candela and lux. By default they are scaled together, so that the model is well exposed. */
  physicalLights?: boolean;
  /** Makes every warning an error. */
  strict?: boolean;
  /** Receives each distinct warning. Without it they go to `console.warn`. */
  onWarning?(message: string): void;
  /** Follows the source itself, not the files that it names. `totalBytes` is 0 while it is unknown. */
  onProgress?(loadedBytes: number, totalBytes: number): void;
  /** In Node, receives the real path of each file that is opened: the source, and those that it names. */
  onFile?(path: string): void;
  signal?: AbortSignal;
}

export interface LoadSceneOptions extends LoadOptions {
  /** Gives an OBJ file one node for each material, whatever its groups. Thousands of nodes cost time and memory. */
  mergeGroups?: boolean;
  /** The axis of a model that becomes +Y. By default Z for STL, and Y for the rest. Scene files ignore it. */
  up?: UpAxis;
  /** The name or index of one of the file's cameras. Without it, a model is framed. */
  camera?: string | number;
  /** The name or index of the one animation to enable. Without it, a model plays its first, and those that move other nodes. */
  animation?: string | number;
  /** The name or index of a material variant. Without it, a model has its default materials. */
  variant?: string | number;
  /** When false, a model's other variants cannot be selected later, and their pictures are not decoded. */
  otherVariants?: boolean;
}
