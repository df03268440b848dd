import { whyNothingToSee } from '../../diagnostics/blank.ts';
import { messageOf } from '../../formats/faults.ts';
import type { LoadSceneOptions } from '../../formats/options.ts';
import type { Renderer } from '../../renderer/types.ts';
import { CatchlightError } from '../../scene/errors.ts';
import { Sky } from '../../scene/sky.ts';
import { shotsOf } from '../../shots/shots.ts';
import { applyLook, bringsSky } from '../../staging/look.ts';
import { checkWritable } from '../atomic.ts';
import type { DiskOptions } from '../files.ts';
import { loadPicture, loadScene } from '../load.ts';
import { checkOutputCosts } from './costs.ts';
import { exists, refuseOverwriting } from './existing.ts';
import type { FileResult, JobOptions, StagedScene, Task } from './options.ts';
import { blankPicture, writeDataSet, writePictures } from './outputs.ts';

type StagingOptions = Pick<JobOptions, 'load' | 'look' | 'shots' | 'settings' | 'data' | 'budget'>;
type Listings = DiskOptions['listings'];

/** Each look's sky, which a batch would otherwise decode for every file. */
const skies = new WeakMap<object, Promise<Sky>>();

/** Loads a file, and applies the settings and the look. Gives the scene, and the shots to take of it. */
export async function stageScene(
  source: string | Uint8Array,
  { load, look = {}, shots: shotOptions, settings = {}, data = [], budget }: StagingOptions,
  hooks?: LoadSceneOptions,
): Promise<StagedScene> {
  const scene = await loadScene(source, { ...load, budget, ...hooks });
  if (typeof look.sky === 'string' && !skies.has(look)) {
    skies.set(
      look,
      loadPicture(look.sky, { budget }).then((picture) => new Sky({ picture })),
    );
  }
  const sky = typeof look.sky === 'string' ? await skies.get(look) : look.sky;
  const given = Object.fromEntries(Object.entries(settings).filter(([, value]) => value !== undefined));
  scene.settings.set(given);
  const shots = shotsOf(scene, shotOptions);
  const times = [...new Set(shots.map(({ time }) => time))];
  if (data.length > 0) scene.settings.fixedLighting = true;
  const guides = applyLook(scene, { ...look, sky }, times);
  // A lighting preset resets the exposure, unless one was asked for.
  scene.settings.set(given);
  return { scene, shots, guides };
}

/** Draws and writes all that one input makes. A failure is a result, and is not thrown. */
export async function runTask(
  renderer: Renderer,
  task: Task,
  options: JobOptions,
  listings?: Listings,
): Promise<FileResult> {
  const start = performance.now();
  const warnings = new Set<string>();
  const warn = (message: string): void => {
    if (options.load?.strict) throw new CatchlightError('invalid-file', message);
    warnings.add(message);
  };
  try {
    for (const [part, variant] of byVariant(task, options)) {
      const stage = await stageTask(part, options, { variant, onWarning: warn }, listings);
      const session = { ...stage, renderer, task: part, options, warn };
      await writePictures(session);
      await writeDataSet(session);
    }
    return { ...resultOf(task, 'drawn', performance.now() - start), warnings: [...warnings] };
  } catch (error) {
    return { ...failureOf(task, error, performance.now() - start), warnings: [...warnings] };
  }
}

/** The part of a task for each variant to draw. Each is loaded afresh, so that only its own pictures are in memory. */
function byVariant(task: Task, { load }: JobOptions): [part: Task, variant: LoadSceneOptions['variant']][] {
  const { variants = [] } = task;
  if (variants.length === 0) return [[task, load?.variant]];
  const share = (paths: string[], index: number): string[] =>
    paths.slice((index * paths.length) / variants.length, ((index + 1) * paths.length) / variants.length);
  return variants.map((name, i) => [{ ...task, pictures: share(task.pictures, i), stems: share(task.stems, i) }, name]);
}

/** Loads an input, and refuses all that can be refused before anything is drawn. */
async function stageTask(
  task: Task,
  options: JobOptions,
  load: Pick<LoadSceneOptions, 'variant' | 'onWarning'>,
  listings: Listings,
): Promise<StagedScene> {
  const { hooks, namedFiles } = watchNames(listings);
  const name = typeof task.source === 'string' ? undefined : task.input;
  const stage = await stageScene(task.source, options, {
    ...hooks,
    name,
    mergeGroups: !showsParts(options),
    otherVariants: false,
    ...load,
  });
  const existing = task.outputs.filter(exists);
  if (existing.length > 0) refuseOverwriting(await namedFiles(), existing);
  for (const path of existing) checkWritable(path);
  checkOutputCosts(task, stage.scene.settings.size, options);
  // With a sky or a grid, the pixels would not show that the subject is missing.
  const hasBackdrop = bringsSky(options.look ?? {}) || options.look?.grid;
  const fault = hasBackdrop && !options.shots?.frames && whyNothingToSee(stage.scene, stage.guides);
  if (fault) throw blankPicture(fault);
  return stage;
}

/** Options for a load, and a function that then gives the files that it named. They are looked for only on demand. */
function watchNames(listings: Listings): { hooks: DiskOptions; namedFiles(): Promise<string[]> } {
  const finders: (() => Promise<string[]>)[] = [];
  const namedFiles = async (): Promise<string[]> => {
    const paths = new Set<string>();
    for (const find of finders) for (const path of await find()) paths.add(path);
    return [...paths];
  };
  return { hooks: { listings, onNamed: (find) => finders.push(find) }, namedFiles };
}

/** Whether the outputs tell one node from another. Edges run along the borders between them. */
function showsParts({ data = [], settings, look = {} }: JobOptions): boolean {
  const hasEdges = look.edges || look.edgeAngle !== undefined || look.edgeColor !== undefined;
  return data.length > 0 || settings?.view === 'id' || hasEdges;
}

/** The files that an input names, as far as loading it gets. */
export async function filesNamedBy(
  { source }: Task,
  { load, budget }: JobOptions,
  listings: Listings,
): Promise<string[]> {
  const { hooks, namedFiles } = watchNames(listings);
  // An input that cannot be loaded is reported when its turn to be drawn comes.
  await loadScene(source, {
    ...load,
    ...hooks,
    budget,
    otherVariants: false,
    strict: false,
    onWarning: () => {},
  }).catch(() => {});
  return namedFiles();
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
  return { ...resultOf(task, 'failed', milliseconds), error: { code, message: message.toWellFormed() } };
}
