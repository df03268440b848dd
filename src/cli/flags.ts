// The flags that `render`, `bench` and `info` share. Each group's keys are those of the library's options.
import { type Command, Option } from 'commander';
import {
  type Budget,
  type JobOptions,
  MATERIAL_NAMES,
  MODELS,
  NAMED_VIEWS,
  PIPELINES,
  type RendererOptions,
  RIGS,
  SHADINGS,
  TERMS,
  TONE_MAPPINGS,
  UP_AXES,
  VIEWS,
} from '../node/index.ts';
import * as values from './values.ts';

/** A flag's spelling, its help, and its choices or its parser. Without those it is text, or a switch. */
export type Flag = readonly [
  spelling: string,
  help: string,
  takes?: readonly string[] | ((text: string, earlier: never) => unknown),
];

/** Flags under the name of the library's option that each one sets. */
export type Flags<Options> = { readonly [Key in keyof Options]?: Flag };

/** Adds flags under a heading of the help. Gives a function that reads those that were given, as options. */
export function addFlags<Options>(command: Command, heading: string, flags: Flags<Options>): () => Options {
  command.optionsGroup(`${heading}:`);
  const attributes = Object.entries(flags as Record<string, Flag>).map(([key, [spelling, help, takes]]) => {
    const option = new Option(spelling, help);
    if (typeof takes === 'function') option.argParser(takes as (text: string) => unknown);
    else if (takes) option.choices(takes);
    // Alone, --no-shadows would make shadows the default, even where a scene file turns them off.
    if (option.negate) command.addOption(new Option(spelling.replace('no-', '')).hideHelp());
    command.addOption(option);
    return [key, option.attributeName()];
  });
  return () => {
    const given = attributes.map(([key, attribute]) => [key, command.getOptionValue(attribute)]);
    return Object.fromEntries(given.filter(([, value]) => value !== undefined));
  };
}

type Group<Key extends keyof JobOptions> = NonNullable<JobOptions[Key]>;

export const READING: Flags<Group<'load'>> = {
  root: ['--root <folder>', 'let a model read files in this folder, beyond its own'],
  strict: ['--strict', 'fail on warnings, such as a missing texture'],
};

export const LOADING: Flags<Group<'load'>> = {
  ...READING,
  up: ['--up <axis>', 'the axis that is up in the model', UP_AXES],
  camera: ['--camera <name|index>', "use one of the file's cameras"],
  animation: ['--animation <name|index>', "play one of the file's animations"],
  variant: ['--variant <name|index>', "one of the file's material variants; render also takes all"],
  physicalLights: ['--physical-lights', "keep a glTF file's lights in candela and lux; see --exposure"],
};

const BUDGET: Flags<Budget> = {
  memory: ['--max-memory <size>', 'for loading one file, and for its pictures: 500M, 8G', values.bytes],
  triangles: ['--max-triangles <count>', 'in one file, counting each instance', values.number],
  fragments: ['--max-fragments <count>', 'pixels to shade, times their layers and lights', values.number],
};

/** Gives a function that reads them. */
export function addBudgetFlags(command: Command): () => Budget {
  return addFlags(command, 'Budget', BUDGET);
}

const CAMERA: Flags<Group<'shots'> & { orthographic: boolean }> = {
  view: ['--view <sides>', `one or more of ${NAMED_VIEWS.join(', ')}`, values.listOf(NAMED_VIEWS)],
  azimuth: ['--azimuth <degrees>', 'around the model: 0 is the front, 90 the right', values.number],
  elevation: ['--elevation <degrees>', 'above the horizon', values.number],
  zoom: ['--zoom <factor>', 'above 1 comes closer', values.number],
  position: ['--position <x,y,z>', 'where the camera is, with +Y up', (text) => values.vector(text)],
  target: ['--target <x,y,z>', 'what it looks at', (text) => values.vector(text)],
  fov: ['--fov <degrees>', 'the vertical field of view', values.number],
  orthographic: ['--orthographic', 'no perspective'],
  time: ['--time <seconds>', 'the moment of the animation', values.number],
};

const LIGHTING: Flags<Group<'look'>> = {
  lighting: ['--lighting <preset>', "in place of the file's lights", RIGS],
  lights: ['--light <type:key=value:...>', 'place a light; may be repeated', values.light],
  ambient: ['--ambient <colour>', 'light from everywhere', values.color],
};

const SURFACES: Flags<Group<'look'>> = {
  color: ['--color <colour>', 'in place of every base colour and texture', values.surfaceColor],
  material: ['--material <name>', 'in place of every material', MATERIAL_NAMES],
  specular: ['--specular <colour>', 'the colour of highlights', values.color],
  shininess: ['--shininess <exponent>', 'higher makes highlights smaller', values.number],
  opacity: ['--opacity <share>', 'from 0 to 1', values.number],
  model: ['--model <name>', 'the reflection model', MODELS.filter((name) => name !== 'shadow-catcher')],
  shading: ['--shading <rate>', 'where lighting is computed', SHADINGS],
};

const SURROUNDINGS: Flags<Group<'look'> & { ground: boolean; groundReflection: number }> = {
  background: ['--background <colour>', '#rrggbb, r,g,b, a name, or transparent', values.background],
  sky: ['--sky <daylight|picture>', 'the built-in sky, or a panorama or cross', (text) => text === 'daylight' || text],
  skyIntensity: ['--sky-intensity <factor>', "multiplies the sky's light", values.number],
  skyRotation: ['--sky-rotation <degrees>', 'turns the sky about the vertical', values.number],
  skyLightsClassic: ['--sky-lights-classic', 'the sky lights Phong and the other classic models too'],
  ground: ['--ground', "a ground that shows only the model's shadow"],
  groundReflection: ['--ground-reflection <share>', 'a ground that also mirrors; 0.25 is faint', values.number],
  grid: ['--grid', 'a grid on the floor'],
  edges: ['--edges', 'lines along creases and borders'],
  edgeAngle: ['--edge-angle <degrees>', 'the least angle of a crease; 0 draws every edge', values.number],
  edgeColor: ['--edge-color <colour>', 'the colour of those lines', values.surfaceColor],
};

const PICTURE: Flags<Group<'settings'> & Pick<JobOptions, 'supersample'>> = {
  size: ['-s, --size <WxH>', "in pixels; 1024x768 unless the scene's file says", values.size],
  supersample: ['--supersample <factor>', 'draw 2 to 8 times as large, and average down', values.number],
  antialias: ['--no-antialias', 'hard edges'],
  shadows: ['--no-shadows', 'no shadows'],
  exposure: ['--exposure <factor>', 'multiplies the light', values.number],
  toneMapping: ['--tone-mapping <curve>', 'for what is brighter than white', TONE_MAPPINGS],
  bloom: ['--bloom <share>', 'how much bright light spreads, from 0 to 1', values.number],
  colorSpace: ['--color-space <space>', 'none converts nothing, as classic OpenGL', ['srgb', 'none']],
  viewer: ['--viewer <kind>', 'for highlights', ['local', 'infinite']],
  terms: ['--terms <terms>', `add up only some of ${TERMS.join(', ')}`, values.listOf(TERMS)],
  view: ['--show <view>', 'what each pixel shows', VIEWS],
};

const RENDERER: Flags<RendererOptions & Pick<Group<'settings'>, 'pipeline'>> = {
  backend: ['--backend <name>', 'gpu uses any WebGPU adapter, or fails', ['auto', 'cpu', 'gpu']],
  pipeline: ['--pipeline <name>', 'on the GPU', PIPELINES],
  threads: ['-j, --threads <count>', 'by default, as many as the process may use', values.number],
};

export type DrawingOptions = Required<Pick<JobOptions, 'load' | 'look' | 'shots' | 'settings' | 'budget'>> &
  Pick<JobOptions, 'supersample'> &
  RendererOptions;

/** Adds every flag that says how a file is drawn. Gives a function that reads them. */
export function addDrawingFlags(command: Command): () => DrawingOptions {
  const picture = addFlags(command, 'Picture', PICTURE);
  const camera = addFlags(command, 'Camera', CAMERA);
  const lighting = addFlags(command, 'Lighting', LIGHTING);
  const surfaces = addFlags(command, 'Surfaces', SURFACES);
  const surroundings = addFlags(command, 'Surroundings', SURROUNDINGS);
  const loading = addFlags(command, 'Input', LOADING);
  const budget = addBudgetFlags(command);
  const renderer = addFlags(command, 'Renderer', RENDERER);
  return () => {
    const { supersample, ...settings } = picture();
    const { orthographic, ...shots } = camera();
    const { ground, groundReflection, ...around } = surroundings();
    const { pipeline, ...rendererOptions } = renderer();
    return {
      ...rendererOptions,
      supersample,
      budget: budget(),
      load: loading(),
      look: { ...lighting(), ...surfaces(), ...around },
      shots: { ...shots, projection: orthographic ? 'orthographic' : undefined },
      settings: {
        ...settings,
        ground: ground ?? (groundReflection === undefined ? undefined : true),
        groundReflection,
        pipeline,
      },
    };
  };
}
