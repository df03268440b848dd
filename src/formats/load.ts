// Loading as users call it, on whichever platform an entry point describes.
import { LoadBudget } from '../scene/budget.ts';
import { oneOf } from '../scene/checks.ts';
import { invalid } from '../scene/errors.ts';
import { estimateFragments } from '../scene/fragments.ts';
import { Camera, CatchlightError, type HdrPicture, Node, type Picture, Scene, Texture } from '../scene/index.ts';
import { selectVariant } from '../scene/variants.ts';
import type { LoadContext, Model, SourceFile } from './context.ts';
import { quote } from './faults.ts';
import { isAddress, openAmong } from './memory-files.ts';
import { type LoadOptions, type LoadSceneOptions, type Source, TO_Y_UP, UP_AXES, type UpAxis } from './options.ts';
import { decodePicture, type PictureCodec, readPicture, readTexturePicture } from './pictures/read.ts';
import { expectFile, readModelOrScene } from './read.ts';
import { readModel } from './read-model.ts';

/** What differs between Node and the browser. */
export interface Platform {
  open(source: Source, options: LoadOptions): Promise<SourceFile>;
  readonly codec: PictureCodec;
  /** Resolves once other tasks have had a turn. */
  nextTask(): Promise<void>;
}

/** How long loading keeps the event loop to itself. */
const TURN_MILLISECONDS = 12;
/** A scene file may give a tiny size, and then be drawn at another. */
const LEAST_PICTURE_SIDE = 256;

function createContext(platform: Platform, options: LoadOptions): LoadContext {
  const { strict, signal, physicalLights, onWarning = console.warn } = options;
  const budget = new LoadBudget(options.budget);
  const warned = new Set<string>();
  let turnStart = Date.now();
  return {
    signal,
    physicalLights,
    budget,
    decodePicture: (bytes, name, payer = budget) => decodePicture(bytes, name, payer, platform.codec),
    warn(message: string): void {
      if (strict) throw new CatchlightError('invalid-file', message);
      if (!warned.has(message)) onWarning(message);
      warned.add(message);
    },
    async pause(): Promise<void> {
      if (Date.now() - turnStart >= TURN_MILLISECONDS) {
        await platform.nextTask();
        turnStart = Date.now();
      }
      signal?.throwIfAborted();
    },
  };
}

/** Reports how far into the file a reader has come, unless fetching the file has been reported already. */
async function openWithProgress(platform: Platform, source: Source, options: LoadOptions): Promise<SourceFile> {
  let furthest = 0;
  const report = (loadedBytes: number, totalBytes: number): void => {
    if (loadedBytes > furthest) options.onProgress?.(loadedBytes, totalBytes);
    furthest = Math.max(furthest, loadedBytes);
  };
  const reporting = { ...options, onProgress: report };
  const file = await (options.files ? openAmong(options.files, source, reporting) : platform.open(source, reporting));
  return {
    ...file,
    name: (isAddress(source) && options.name) || file.name,
    bytes: () => file.bytes().finally(() => report(file.size, file.size)),
    read: (target, position) => file.read(target, position).then(() => report(position + target.length, file.size)),
  };
}

/** Tells the budget the size of the file, and of each that is opened through it. */
function counted(file: SourceFile, budget: LoadBudget): SourceFile {
  budget.addInput(file.key, file.size);
  return { ...file, sibling: async (reference) => counted(await file.sibling(reference), budget) };
}

/** Settles as `work` does, or rejects as soon as `signal` aborts, even while the work waits on a stream or a codec. */
function untilAborted<T>(work: Promise<T>, signal: AbortSignal | undefined): Promise<T> {
  if (!signal) return work;
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(signal.reason);
    signal.addEventListener('abort', abort);
    work.then(resolve, reject).finally(() => signal.removeEventListener('abort', abort));
  });
}

async function load<T>(
  platform: Platform,
  source: Source,
  options: LoadOptions,
  read: (file: SourceFile, context: LoadContext) => Promise<T>,
): Promise<T> {
  options.signal?.throwIfAborted();
  const context = createContext(platform, options);
  const reading = openWithProgress(platform, source, options).then((file) =>
    read(counted(file, context.budget), context),
  );
  return untilAborted(reading, options.signal).catch((cause) => {
    const isOutOfMemory = cause instanceof RangeError && /allocat/i.test(cause.message);
    throw isOutOfMemory ? new CatchlightError('limit', 'there is not enough memory for the file', { cause }) : cause;
  });
}

function choose<T extends { name: string }>(items: T[], choice: string | number, kind: string, file: string): T {
  const isIndex = /^\d+$/.test(String(choice));
  const chosen = items.find(({ name }) => name === choice) ?? (isIndex ? items[Number(choice)] : undefined);
  if (chosen) return chosen;
  const names = items.map(({ name }, index) => (name ? `${index} ${quote(name)}` : index)).join(', ');
  return invalid(kind, names ? `one of those in ${file} (${names})` : `left out, as ${file} has none`, choice);
}

function sceneAround(model: Model, up: UpAxis = model.up): Scene {
  const upright = up === 'y' ? model.root : new Node({ name: 'up', rotation: TO_Y_UP[up], children: [model.root] });
  const scene = new Scene({ name: model.root.name, children: [upright] });
  for (const deformer of model.deformers ?? []) scene.deformers.push(deformer);
  for (const animation of model.animations ?? []) scene.animations.push(animation);
  return scene;
}

function checkFragments(scene: Scene, file: SourceFile, { budget }: LoadContext): void {
  const [width, height] = scene.settings.size.map((side) => Math.max(side, LEAST_PICTURE_SIDE));
  budget.check(
    'fragments',
    estimateFragments(scene, scene.camera, [width, height]),
    `${file.name}: its layers and lights`,
  );
}

export function loadSceneOn(platform: Platform, source: Source, options: LoadSceneOptions): Promise<Scene> {
  if (isAddress(source)) expectFile(String(source));
  return load(platform, source, options, async (file, context) => {
    const up = options.up === undefined ? undefined : oneOf(UP_AXES)(options.up, 'up');
    const loaded = await readModelOrScene(file, context, options);
    const scene = loaded instanceof Scene ? loaded : sceneAround(loaded, up);
    if (scene !== loaded && !scene.descendants().some(({ mesh }) => mesh)) {
      context.warn(`${file.name}: its scene holds nothing to draw`);
    }
    if (options.camera !== undefined) {
      const cameras = scene.descendants().filter((node) => node instanceof Camera);
      // A glTF camera hangs under a node, and people know it by either name.
      const byNode = cameras.find(({ parent }) => parent !== scene && parent?.name === options.camera);
      const isOwnName = cameras.some(({ name }) => name === options.camera);
      scene.camera = byNode && !isOwnName ? byNode : choose(cameras, options.camera, 'camera', file.name);
    }
    if (options.variant !== undefined) selectVariant(scene, options.variant);
    if (options.animation !== undefined) {
      const chosen = choose(scene.animations, options.animation, 'animation', file.name);
      for (const animation of scene.animations) animation.enabled = animation === chosen;
    }
    // A model stays in its stored pose until it is given a time or an animation.
    if (scene === loaded || options.animation !== undefined) {
      for (const animation of scene.animations) if (animation.enabled) animation.apply(scene.time);
    }
    checkFragments(scene, file, context);
    return scene;
  });
}

export function loadModelOn(platform: Platform, source: Source, options: LoadOptions): Promise<Model> {
  if (isAddress(source)) expectFile(String(source));
  return load(platform, source, options, readModel);
}

export function loadPictureOn(platform: Platform, source: Source, options: LoadOptions): Promise<Picture | HdrPicture> {
  return load(platform, source, options, readPicture);
}

export function loadTextureOn(platform: Platform, source: Source, options: LoadOptions): Promise<Texture> {
  return load(platform, source, options, async (file, context) => {
    return new Texture(await readTexturePicture(file, context), { name: file.name });
  });
}
