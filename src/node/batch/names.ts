import { dirname, extname, join, parse } from 'node:path';
import type { DataChannel } from '../../post/data-set.ts';
import { oneOf } from '../../scene/checks.ts';
import { CatchlightError, invalid } from '../../scene/errors.ts';
import { type ShotLabel, shotLabels } from '../../shots/shots.ts';
import { type InputFile, isFolder } from './inputs.ts';
import { type JobOptions, OUTPUT_FORMATS, type OutputFormat, type Task } from './options.ts';

export const STANDARD_OUTPUT = '-';

const FORMAT_BY_EXTENSION: Record<string, OutputFormat> = {
  '.png': 'png',
  '.jpg': 'jpeg',
  '.jpeg': 'jpeg',
  '.webp': 'webp',
  '.exr': 'exr',
  '.hdr': 'hdr',
};
const PLACEHOLDERS = ['name', 'ext', 'path', 'dir', 'variant', 'view', 'frame'] as const;
const FRAME_DIGITS = 4;
/** A small file can name any number, and each is a picture to draw. */
const MOST_VARIANTS = 1000;
/** In characters of up to four bytes, since most file systems take 255 bytes for the whole name. */
const LONGEST_VARIANT_FIELD = 48;
/** What some file system refuses or reads as a folder, and what makes a name hidden, an option or a Windows device. */
const UNFIT_FOR_FILE_NAMES = /[\p{Cc}\p{Cs}<>:"/\\|?*]|^[-. ]|[. ]$|(?<=^(con|prn|aux|nul|com\d|lpt\d))(?=\.|$)/giu;

type Fields = Record<(typeof PLACEHOLDERS)[number], string>;

export function formatOfExtension(extension: string): OutputFormat | undefined {
  return FORMAT_BY_EXTENSION[extension.toLowerCase()];
}

/** The options with `output` as a whole template, and with the format that it implies. */
export function settleOutput(options: JobOptions): JobOptions & { format: OutputFormat } {
  const { output } = options;
  if (typeof output !== 'string' || output === '') invalid('output', 'a path', output);
  const named = options.format && oneOf(OUTPUT_FORMATS)(options.format, 'format');
  const intoFolder = output !== STANDARD_OUTPUT && (/[\\/]$/.test(output) || isFolder(output));
  const template = intoFolder ? join(output, `{name}.${named === 'jpeg' ? 'jpg' : (named ?? 'png')}`) : output;
  const implied = formatOfExtension(extname(template) || '.png');
  if (named && implied && extname(template) && named !== implied)
    invalid('format', `${implied}, as the output's extension says`, named);
  const format = named ?? implied;
  if (!format) invalid("the output's extension", '.png, .jpg, .webp, .exr or .hdr', extname(template));
  return { ...options, output: template, format };
}

/** Gives a function that names all that an input makes. The options come from `settleOutput`. */
export function taskNamer(options: JobOptions): (file: InputFile, variants?: readonly string[]) => Task {
  const { output, format, data = [], shots = {}, load, allVariants } = options;
  const labels = shotLabels(shots);
  const severalViews = labels.some(({ view }) => view !== labels[0].view);
  const byVariant = allVariants ? withPlaceholder(output, 'variant') : output;
  const byView = severalViews ? withPlaceholder(byVariant, 'view') : byVariant;
  const byFrame = labels[0].frame === undefined ? byView : withPlaceholder(byView, 'frame');
  const template = format === 'webp' ? byView : byFrame;
  if (output === STANDARD_OUTPUT && (template !== output || data.length > 0)) {
    throw new CatchlightError('invalid-argument', 'standard output takes one picture, or one animated WebP');
  }
  const stemTemplate = withoutExtension(byFrame);
  return (file, variants = []) => {
    const { input, source, fault = tooManyVariants(variants) } = file;
    if (fault) return { input, source, fault, pictures: [], stems: [], outputs: [] };
    const names = variants.length > 0 ? variants : [String(load?.variant ?? 'default')];
    const fields = variantFields(names).flatMap((variant) => labels.map((label) => fieldsOf(file, variant, label)));
    const pictures = fields.map((shot) => fill(template, shot));
    const stems = data.length > 0 ? fields.map((shot) => fill(stemTemplate, shot)) : [];
    const dataFiles = stems.flatMap((stem) => [cameraFile(stem), ...data.flatMap((name) => channelFiles(stem, name))]);
    const outputs = [...new Set([...pictures, ...dataFiles])];
    return { input, source, variants, pictures, stems, outputs };
  };
}

function tooManyVariants({ length }: readonly string[]): CatchlightError | undefined {
  if (length <= MOST_VARIANTS) return undefined;
  return new CatchlightError('limit', `it has ${length} variants, and at most ${MOST_VARIANTS} are drawn together`);
}

/** Variants' names as parts of file names, which differ even where case is ignored. */
function variantFields(names: readonly string[]): string[] {
  const taken = new Set<string>();
  const keyOf = (field: string): string => field.normalize().toLowerCase();
  return names.map((name, index) => {
    let field = [...name].slice(0, LONGEST_VARIANT_FIELD).join('').replace(UNFIT_FOR_FILE_NAMES, '_');
    while (taken.has(keyOf(field))) field += `-${index}`;
    taken.add(keyOf(field));
    return field;
  });
}

export function cameraFile(stem: string): string {
  return `${stem}.camera.json`;
}

export function channelFiles(stem: string, channel: DataChannel): [array: string, picture: string] {
  return [`${stem}.${channel}.npy`, `${stem}.${channel}.png`];
}

function withoutExtension(path: string): string {
  return path.slice(0, path.length - extname(path).length);
}

function withPlaceholder(template: string, name: keyof Fields): string {
  return template.includes(`{${name}}`) ? template : `${withoutExtension(template)}-{${name}}${extname(template)}`;
}

function fieldsOf({ input, below }: InputFile, variant: string, { view, frame = 0 }: ShotLabel): Fields {
  const { name, ext } = parse(input);
  return {
    name,
    ext: ext.slice(1),
    path: withoutExtension(below),
    dir: dirname(input),
    variant,
    view: view ?? 'default',
    frame: String(frame).padStart(FRAME_DIGITS, '0'),
  };
}

/** In one pass, so that braces in a file's name stay as they are. */
function fill(template: string, fields: Fields): string {
  return template.replace(/\{(\w+)\}/g, (_, key) => fields[oneOf(PLACEHOLDERS)(key, 'a placeholder in the output')]);
}
