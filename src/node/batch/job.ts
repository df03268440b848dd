import { messageOf } from '../../formats/faults.ts';
import { npyParts } from '../../formats/npy.ts';
import type { LoadOptions, LoadSceneOptions } from '../../formats/options.ts';
import { type DataChannel, dataPicture, describeData } from '../../look/data-set.ts';
import { applyLook } from '../../look/look.ts';
import { framesPerSecond, type Shot, shotsOf } from '../../look/shots.ts';
import { renderSupersampled } from '../../look/supersample.ts';
import type { Renderer, SceneData } from '../../renderer/types.ts';
import { CatchlightError } from '../../scene/errors.ts';
import type { Scene } from '../../scene/scene.ts';
import { Sky } from '../../scene/sky.ts';
import type { Picture } from '../../scene/texture.ts';
import { fileError, writeAtomically } from '../atomic.ts';
import { encodePicture, encodeWebp, type PictureFormat } from '../encode.ts';
import { loadPicture, loadScene } from '../load.ts';
import { encodePng } from '../png.ts';
import { cameraFile, channelFiles, STANDARD_OUTPUT } from './names.ts';
import type { FileResult, JobOptions, Task } from './options.ts';
import { refuseOverwriting } from './plan.ts';

type SceneOptions = Pick<JobOptions, 'load' | 'look' | 'shots' | 'settings'>;

/** Each look's sky, which a batch would otherwise decode for every file. */
const skies = new WeakMap<object, Promise<Sky>>();

/** Loads a file and dresses it as the options say. Gives the scene, and the shots to take of it. */
export async function stageScene(
  source: string | Uint8Array,
  { load, look = {}, shots: shotOptions, settings = {} }: SceneOptions,
  hooks?: LoadSceneOptions,
): Promise<{ scene: Scene; shots: Shot[] }> {
  const scene = await loadScene(source, { ...load, ...hooks });
  if (typeof look.sky === 'string' && !skies.has(look)) {
    skies.set(
      look,
      loadPicture(look.sky).then((picture) => new Sky({ picture })),
    );
  }
  const sky = typeof look.sky === 'string' ? await skies.get(look) : look.sky;
  const given = Object.fromEntries(Object.entries(settings).filter(([, value]) => value !== undefined));
  scene.settings.set(given);
  const shots = shotsOf(scene, shotOptions);
  applyLook(scene, { ...look, sky }, [...new Set(shots.map(({ time }) => time))]);
  // A lighting preset resets the exposure, unless one was asked for.
  scene.settings.set(given);
  return { scene, shots };
}

/** Draws and writes all that one input makes. A failure is a result, and is not thrown. */
export async function runTask(renderer: Renderer, task: Task, options: JobOptions): Promise<FileResult> {
  const start = performance.now();
  const warnings: string[] = [];
  const opened: string[] = [];
  try {
    const { scene, shots } = await stageScene(task.source, options, {
      name: typeof task.source === 'string' ? undefined : task.input,
      mergeGroups: !showsParts(options),
      onWarning: (message) => warnings.push(message),
      onFile: (path) => opened.push(path),
    });
    refuseOverwriting(opened, task.outputs);
    await takeShots(renderer, scene, shots, task, options);
    return { ...resultOf(task, 'drawn', performance.now() - start), warnings };
  } catch (error) {
    return { ...failureOf(task, error, performance.now() - start), warnings };
  }
}

/** Whether the outputs tell one node from another. Edges run along the borders between them. */
function showsParts({ data = [], settings, look = {} }: JobOptions): boolean {
  const hasEdges = look.edges || look.edgeAngle !== undefined || look.edgeColor !== undefined;
  return data.length > 0 || settings?.view === 'id' || hasEdges;
}

/** The files that loading an input opens, as far as it gets. */
export async function filesOpenedBy({ source }: Task, { load }: JobOptions): Promise<string[]> {
  const opened: string[] = [];
  const hooks: LoadOptions = { strict: false, onWarning: () => {}, onFile: (path) => opened.push(path) };
  // An input that cannot be loaded is reported when its turn to be drawn comes.
  await loadScene(source, { ...load, ...hooks }).catch(() => {});
  return opened;
}

export function resultOf({ input, outputs }: Task, status: FileResult['status'], milliseconds = 0): FileResult {
  return {
    input,
    status,
    outputs: status === 'failed' ? [] : outputs,
    warnings: [],
    milliseconds: Math.round(milliseconds),
  };
}

export function failureOf(task: Task, error: unknown, milliseconds = 0): FileResult {
  const code = error instanceof CatchlightError ? error.code : 'internal';
  const cause = messageOf(error);
  const message = cause.startsWith(task.input) ? cause : `${task.input}: ${cause}`;
  return { ...resultOf(task, 'failed', milliseconds), error: { code, message } };
}

async function takeShots(
  renderer: Renderer,
  scene: Scene,
  shots: readonly Shot[],
  task: Task,
  { format, quality, supersample = 1, data = [], shots: { frames, fps } = {} }: JobOptions,
): Promise<void> {
  const rate = frames ? framesPerSecond(scene, frames, fps) : fps;
  let film: Picture[] = [];
  let writing: Promise<void> | undefined;
  for (const [index, { camera, time }] of shots.entries()) {
    // The last picture is encoded on the thread pool while this one is drawn.
    const [picture] = await Promise.all([renderSupersampled(renderer, scene, supersample, { camera, time }), writing]);
    if (data.length > 0) await writeData(await renderer.renderData(scene, { camera, time }), task.stems[index], data);
    film.push(picture);
    const path = task.pictures[index];
    if (path === task.pictures[index + 1]) continue;
    const encoding =
      film.length > 1
        ? encodeWebp(film, { quality, fps: rate })
        : encodePicture(picture, format as PictureFormat, { quality });
    writing = encoding.then((bytes) => writeOutput(path, bytes));
    film = [];
  }
  await writing;
}

async function writeData(data: SceneData, stem: string, channels: NonNullable<JobOptions['data']>): Promise<void> {
  const { width, height } = data;
  writeAtomically(cameraFile(stem), `${JSON.stringify(describeData(data))}\n`);
  // A picture is compressed on the thread pool while the next channel is written.
  const writeChannel = async (channel: DataChannel): Promise<void> => {
    const [array, picture] = channelFiles(stem, channel);
    const shape = data[channel].length > width * height ? [height, width, 3] : [height, width];
    writeAtomically(array, ...npyParts(data[channel], shape));
    writeAtomically(picture, await encodePng(dataPicture(data, channel)));
  };
  await Promise.all(channels.map(writeChannel));
}

async function writeOutput(path: string, bytes: Uint8Array): Promise<void> {
  if (path !== STANDARD_OUTPUT) return writeAtomically(path, bytes);
  await new Promise<void>((resolve, reject) => {
    const fail = (cause: Error): void => reject(fileError('cannot write to standard output', cause));
    process.stdout.once('error', fail).write(bytes, (error) => (error ? fail(error) : resolve()));
  });
}
