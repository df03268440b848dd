// Draws the shots of one input, and writes its pictures and data files.

import { isUniform, whyBlank } from '../../diagnostics/blank.ts';
import { npyParts } from '../../formats/npy.ts';
import { type DataChannel, dataPicture, describeData } from '../../post/data-set.ts';
import type { Renderer, SceneData } from '../../renderer/types.ts';
import { CatchlightError } from '../../scene/errors.ts';
import type { HdrPicture, Picture } from '../../scene/texture.ts';
import { framesPerSecond, type Shot } from '../../shots/shots.ts';
import { fileError, writeAtomically } from '../atomic.ts';
import { type EncodeOptions, encodePicture, encodeWebp } from '../encode.ts';
import { encodeExr } from '../exr.ts';
import { encodePng } from '../png.ts';
import { encodeHdr } from '../radiance.ts';
import { SOFTWARE } from './inspect.ts';
import { cameraFile, channelFiles, STANDARD_OUTPUT } from './names.ts';
import { isHdrFormat, type JobOptions, type OutputFormat, type StagedScene, type Task } from './options.ts';

/** One input that is loaded and ready to be drawn. */
export interface Session extends StagedScene {
  readonly renderer: Renderer;
  readonly task: Task;
  readonly options: JobOptions;
  warn(message: string): void;
}

type Drawn = Picture | HdrPicture;

export async function writePictures(session: Session): Promise<void> {
  const { scene, shots, task, options } = session;
  const { format = 'png', quality, shots: { frames, fps } = {} } = options;
  const encoding = { quality, fps: frames ? framesPerSecond(scene, frames, fps) : fps, software: SOFTWARE };
  let film: Drawn[] = [];
  let writing: Promise<void> | undefined;
  for (const [index, shot] of shots.entries()) {
    // The last picture is encoded on the thread pool while this one is drawn.
    const [picture] = await Promise.all([draw(session, shot), writing]);
    if (!shot.frame && isUniform(picture)) await checkView(session, shot, picture);
    film.push(picture);
    const path = task.pictures[index];
    if (path === task.pictures[index + 1]) continue;
    writing = encode(film, format, encoding).then((bytes) => writeOutput(path, bytes));
    film = [];
  }
  await writing;
}

function draw({ renderer, scene, options }: Session, { camera, time }: Shot): Promise<Drawn> {
  const { format, supersample = 1, budget, pathTrace } = options;
  const given = { camera, time, budget, supersample, pathTrace };
  return isHdrFormat(format) ? renderer.renderHdr(scene, given) : renderer.render(scene, given);
}

/** `film` is what `draw` gave for this format. Only a WebP has more than one frame. */
function encode(film: readonly Drawn[], format: OutputFormat, options: EncodeOptions): Promise<Uint8Array> {
  if (isHdrFormat(format)) return (format === 'exr' ? encodeExr : encodeHdr)(film[0] as HdrPicture, options);
  const frames = film as readonly Picture[];
  return frames.length > 1 ? encodeWebp(frames, options) : encodePicture(frames[0], format, options);
}

/** Fails an input that shows in none of its shots, and warns of a view in which it shows in no frame. */
async function checkView(session: Session, first: Shot, uniform: Drawn): Promise<void> {
  const { renderer, scene, shots, task, options } = session;
  const ofView = shots.filter(({ view }) => view === first.view);
  if (!(await allLike(uniform, session, ofView.slice(1)))) return;
  const cause = await whyBlank(renderer, scene, { camera: first.camera, time: first.time, budget: options.budget });
  if (!cause) return;
  if (first === shots[0] && (await allLike(uniform, session, shots.slice(ofView.length)))) throw blankPicture(cause);
  session.warn(`${task.input}: the ${first.view} view is blank: ${cause}`);
}

async function allLike(uniform: Drawn, session: Session, shots: readonly Shot[]): Promise<boolean> {
  for (const shot of shots) if (!isUniform(await draw(session, shot), uniform)) return false;
  return true;
}

export function blankPicture(cause: string): CatchlightError {
  return new CatchlightError('invalid-file', `the picture would be blank: ${cause}`);
}

/** Hides the edges and the grid, which are no part of what is measured. */
export async function writeDataSet({ renderer, scene, shots, guides, task, options }: Session): Promise<void> {
  const { data: channels = [], budget } = options;
  if (channels.length === 0) return;
  for (const guide of guides) guide.visible = false;
  for (const [index, { camera, time }] of shots.entries()) {
    await writeData(await renderer.renderData(scene, { camera, time, budget }), task.stems[index], channels);
  }
}

async function writeData(data: SceneData, stem: string, channels: readonly DataChannel[]): Promise<void> {
  const { width, height } = data;
  writeAtomically(cameraFile(stem), `${JSON.stringify(describeData(data))}\n`);
  // A picture is compressed on the thread pool while the next channel is written.
  const writeChannel = async (channel: DataChannel): Promise<void> => {
    const [array, picture] = channelFiles(stem, channel);
    const shape = data[channel].length > width * height ? [height, width, 3] : [height, width];
    writeAtomically(array, ...npyParts(data[channel], shape));
    writeAtomically(picture, await encodePng(dataPicture(data, channel), { software: SOFTWARE }));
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
