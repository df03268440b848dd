import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Command } from 'commander';
import { nameFromBytes } from '../formats/name-bytes.ts';
import {
  type BatchOptions,
  CatchlightError,
  DATA_CHANNELS,
  OUTPUT_FORMATS,
  type PathTraceOptions,
  renderBatch,
  type ShotOptions,
} from '../node/index.ts';
import { addDrawingFlags, addFlags, type Flags } from './flags.ts';
import { Progress, readStandardInput, STATUS, watchTracing } from './terminal.ts';
import * as values from './values.ts';

const OUTPUT: Flags<BatchOptions> = {
  output: [
    '-o, --output <file>',
    'a .png, .jpg, .webp, .exr or .hdr file, a folder, or - for standard output; may hold {name}, {ext}, {path}, {dir}, {variant}, {view} and {frame}',
  ],
  format: ['--format <name>', 'where the extension does not say', OUTPUT_FORMATS],
  quality: ['--quality <1-100>', 'for JPEG and WebP; 100 is lossless WebP', values.number],
  data: ['--data <channels>', `also write ${DATA_CHANNELS.join(', ')}, or all`, values.listOf(DATA_CHANNELS)],
};

const SEQUENCES: Flags<ShotOptions> = {
  turntable: ['--turntable <frames>', 'go once around the model', values.number],
  frames: ['--frames <count>', 'play the animation: one loop of it, unless --fps is given', values.number],
  fps: ['--fps <rate>', 'frames to a second', values.number],
};

const PATH_TRACING: Flags<PathTraceOptions & { pathTrace: boolean }> = {
  pathTrace: ['--path-trace', 'trace every bounce of light; Ctrl-C once keeps the picture so far'],
  samples: ['--samples <count>', 'the most paths for one pixel', values.number],
  timeLimit: ['--time-limit <seconds>', 'trace each picture for this long at most', values.number],
  tolerance: ['--tolerance <levels>', 'the noise, of 255, at which a part of the picture stops', values.number],
  bounces: ['--bounces <count>', '0 is direct light alone', values.number],
  seed: ['--seed <number>', 'chooses the noise', values.number],
  denoise: ['--no-denoise', 'keep the noise'],
  aperture: ['--aperture <share>', 'depth of field: 0.02 is gentle, 0.1 strong', values.number],
  focus: ['--focus <distance>', "what is sharp; by default the camera's target", values.number],
};

const BATCHES: Flags<BatchOptions & { list: string; quiet: boolean }> = {
  list: ['--list <file>', 'more inputs, one to a line; - reads standard input'],
  skipExisting: ['--skip-existing', 'pass over inputs whose pictures are finished'],
  timeout: ['--timeout <seconds>', 'fail a file that takes longer', values.number],
  shard: ['--shard <i/n>', 'take only part i of n, counted from 1', values.shard],
  report: ['--report <file>', 'a line of JSON for each input; - is standard output'],
  quiet: ['-q, --quiet', 'print only errors'],
};

const EXAMPLES = `
Examples:
  catchlight render teapot.obj -o teapot.png
  catchlight render part.stl -o part.png --view iso --orthographic --edges
  catchlight render vase.ply -o vase.png --material gold --ground --background white
  catchlight render bust.obj -o bust.png --light spot:azimuth=60:color=ffd9a8
  catchlight render chair.glb -o chair.png --path-trace --ground
  catchlight render fox.glb -o fox.webp --turntable 48 --size 400
  catchlight render shoe.glb -o 'shoe-{variant}.png' --variant all
  catchlight render chair.glb -o 'set/{view}.png' --view front,top --data all
  catchlight render models -o 'thumbs/{path}.png' --size 256 --skip-existing`;

export function addRenderCommand(program: Command): void {
  const command = program
    .command('render')
    .description('Draw models and scene files to pictures')
    .argument('[inputs...]', 'models, scene files, folders of models, or - for standard input')
    .addHelpText('after', EXAMPLES);
  const output = addFlags(command, 'Output', OUTPUT);
  const drawing = addDrawingFlags(command);
  const tracing = addFlags(command, 'Path tracing', PATH_TRACING);
  const sequences = addFlags(command, 'Turntables and animations', SEQUENCES);
  const batches = addFlags(command, 'Batches', BATCHES);

  command.action(async (paths: string[]) => {
    const { list, quiet = false, ...batch } = batches();
    const { shots, load, ...drawn } = drawing();
    const loading = load.variant === 'all' ? { load: { ...load, variant: undefined }, allVariants: true } : { load };
    const options = { ...output(), ...drawn, ...loading, ...batch, shots: { ...shots, ...sequences() } };
    checkCall(paths, list, options);
    const traced = tracingOf(tracing());
    const named = await Promise.all(paths.map((path) => (path === '-' ? readStandardInput() : path)));
    const inputs = list === undefined ? named : [...named, ...(await readList(list))];
    const progress = new Progress(quiet);
    const onResult = progress.add.bind(progress);
    const results = await renderBatch(inputs, {
      ...options,
      pathTrace: traced && { ...traced, ...watchTracing(quiet, isOnePicture(options)) },
      blocking: true,
      onResult,
    });
    if (results.some(({ status }) => status === 'failed')) process.exitCode = STATUS.cannotDraw;
  });
}

function tracingOf({
  pathTrace,
  ...options
}: PathTraceOptions & { pathTrace?: boolean }): PathTraceOptions | undefined {
  const [stray] = Object.keys(options) as (keyof PathTraceOptions)[];
  if (pathTrace || !stray) return pathTrace ? options : undefined;
  throw new CatchlightError('invalid-argument', `${PATH_TRACING[stray]?.[0].split(' ')[0]} needs --path-trace`);
}

function isOnePicture({ shots = {}, allVariants }: BatchOptions): boolean {
  return !shots.turntable && !shots.frames && !allVariants && [shots.view].flat().length === 1;
}

function checkCall(paths: readonly string[], list: string | undefined, { output, report }: BatchOptions): void {
  const refuse = (message: string): never => {
    throw new CatchlightError('invalid-argument', message);
  };
  if (paths.length === 0 && list === undefined) refuse('name a model, a scene file or a folder to draw');
  if (output === undefined) refuse('name the picture to write, as in -o picture.png');
  if ([...paths, list].filter((path) => path === '-').length > 1) refuse('standard input can be read only once');
  if (output === '-' && process.stdout.isTTY) refuse('standard output is a terminal: pipe it, or name a file');
  if (list && report && list !== '-' && resolve(list) === resolve(report))
    refuse('the report would overwrite the list');
}

/** One path to a line, or paths that end in NUL, as `find -print0` writes them. */
async function readList(path: string): Promise<string[]> {
  const bytes = path === '-' ? await readStandardInput() : readFileSync(path);
  const text = nameFromBytes(bytes.toString('latin1')).replace(/^\uFEFF/, '');
  return text.split(text.includes('\0') ? '\0' : /\r?\n/).filter((line) => line.trim() !== '');
}
