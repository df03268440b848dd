// The part of the scene file's definition that says what things look like: meshes, textures, materials and the sky.
import * as v from 'valibot';
import {
  ALPHA_MODES,
  type Color,
  INTERPOLATIONS,
  LIMITS,
  MAP_SLOTS,
  MATERIAL_NAMES,
  type MapSlot,
  type MaterialOptions,
  MODELS,
  SHADINGS,
  type SkyOptions,
  type TextureOptions,
  type Vector2,
  type Vector3,
  WRAPS,
} from '../../scene/index.ts';
import { eachParameter, type Parameter, type PerParameter } from '../../scene/material-parameters.ts';
import { MOST_SEGMENTS } from '../../scene/shapes/parameters.ts';
import {
  about,
  base64,
  either,
  flag,
  formOf,
  isObject,
  list,
  matching,
  number,
  object,
  oneOf,
  optional,
  positive,
  share,
  text,
  tuple,
  whole,
} from './schema-values.ts';

/** An entry for every option of a class. A property that the scene model gains does not compile until it is here. */
export type EntriesFor<Options> = Record<keyof Options, v.GenericSchema> & v.ObjectEntries;

export const vector2 = tuple<Vector2>(2, number(), '2 numbers');
export const vector3 = tuple<Vector3>(3, number(), '3 numbers');
const numbers = list(number());

const COLOR = '[r, g, b] or "#rrggbb"';
const rgb = tuple<Vector3>(3, number(), COLOR);
export const color: v.GenericSchema<Color> = either(COLOR, {
  list: rgb,
  string: matching(/^#([0-9a-fA-F]{3}){1,2}$/, COLOR),
});
export const background: v.GenericSchema<Color> = either(`${COLOR} or "transparent"`, {
  list: rgb,
  string: matching(/^(transparent|#([0-9a-fA-F]{3}){1,2})$/, `${COLOR} or "transparent"`),
});

const keyframeValue = either('a number, a vector or a colour', { number: number(), list: numbers, string: color });

function track(properties: readonly string[]) {
  return object({
    property: oneOf(properties),
    times: about('Seconds, in order.', numbers),
    values: about('One for each time.', list(keyframeValue)),
    ...optional({
      interpolation: oneOf(INTERPOLATIONS),
      slopes: about(
        'For "cubic": the change per second on each side of each keyframe.',
        object({ arriving: numbers, leaving: numbers }),
      ),
      animation: about('Tracks that give the same name play as one animation.', text),
    }),
  });
}
export type TrackJson = v.InferInput<ReturnType<typeof track>>;

/** The entries, and `keyframes` to animate them. */
export function animated<T extends v.ObjectEntries>(entries: T): T & { keyframes: v.GenericSchema<TrackJson[]> } {
  return { ...entries, keyframes: list(track(Object.keys(entries))) };
}

const segments = whole(1, MOST_SEGMENTS);
const round = { radius: positive(), segments: whole(3, MOST_SEGMENTS) };

function shape<const Name extends string, T extends v.ObjectEntries>(name: Name, entries: T) {
  return object({ shape: v.literal(name), ...optional({ name: text, ...entries }) });
}

export const SHAPES = {
  plane: shape('plane', { size: either('1 or 2 numbers', { number: positive(), list: vector2 }), segments }),
  box: shape('box', { size: either('1 or 3 numbers', { number: positive(), list: vector3 }), segments }),
  sphere: shape('sphere', round),
  capsule: shape('capsule', { ...round, height: positive() }),
  cylinder: shape('cylinder', { ...round, height: positive() }),
  cone: shape('cone', { ...round, height: positive() }),
  torus: shape('torus', { ...round, tube: positive() }),
  lathe: shape('lathe', { outline: list(vector2), segments: round.segments, creaseAngle: number(0, 180) }),
  arrow: shape('arrow', { length: positive(), radius: positive() }),
  axes: shape('axes', { length: positive() }),
  grid: shape('grid', { size: positive(), segments }),
  'sine-wave': shape('sine-wave', {
    size: positive(),
    amplitude: number(),
    wavelength: positive(),
    period: positive(),
    segments,
  }),
};
export type ShapeJson = v.InferInput<(typeof SHAPES)[keyof typeof SHAPES]>;

const meshArrays = object({
  positions: about('x, y, z for each vertex.', numbers),
  ...optional({
    name: text,
    topology: oneOf(['triangles', 'lines', 'points']),
    origin: about('Added to every position.', vector3),
    normals: numbers,
    uvs: numbers,
    uvs2: numbers,
    uvs3: numbers,
    uvs4: numbers,
    tangents: about('x, y, z and 1 or -1 for each vertex, as in glTF.', numbers),
    colors: about('Linear r, g, b or r, g, b, a for each vertex.', numbers),
    indices: list(whole(0, 2 ** 32 - 1)),
  }),
});

const shapeName = v.looseObject({ shape: oneOf(Object.keys(SHAPES)) });
const anyShape = v.union(Object.values(SHAPES));
const someShape = v.lazy((value) => {
  if (!isObject(value)) return anyShape;
  return v.is(shapeName, value) ? SHAPES[value.shape as keyof typeof SHAPES] : shapeName;
}) as v.GenericSchema<ShapeJson>;

export const mesh = either('a shape or an object of arrays', { shape: someShape, object: meshArrays }, (value) =>
  isObject(value) && 'shape' in value ? 'shape' : formOf(value),
);
export type MeshJson = v.InferInput<typeof mesh>;

const side = whole(1, LIMITS.pixels);
const pixels = object({
  width: side,
  height: side,
  data: about(
    'RGBA, top row first: bytes in base64, or a list of numbers from 0 to 255.',
    either('base64 or a list of numbers', { string: base64, list: numbers }),
  ),
  ...optional({ linear: about('For a sky: the numbers in `data` are linear light, in which 1 is white.', flag) }),
});
export const picture = either("a picture's path, or its pixels", { string: text, object: pixels });
export type PictureJson = v.InferInput<typeof picture>;

export const textureEntries = {
  name: text,
  wrapU: oneOf(WRAPS),
  wrapV: oneOf(WRAPS),
  filter: oneOf(['linear', 'nearest']),
  mipmaps: about('When false, the full picture is read however small it is drawn.', flag),
  anisotropic: about('Whether it stays sharp at a slant. Unless it is given, it does on "ggx" materials.', flag),
  uvSet: whole(0, 3),
  ...animated({
    offset: vector2,
    scale: about('How many times the picture repeats.', vector2),
    rotation: about('Degrees, counter-clockwise.', number()),
  }),
} satisfies EntriesFor<TextureOptions>;

const textureObject = object({
  picture,
  ...optional({ wrap: about('Both wrapU and wrapV.', oneOf(WRAPS)), ...textureEntries }),
});
export const texture = either("a picture's path, a name in `textures`, or an object", {
  string: text,
  object: textureObject,
});
export type TextureJson = v.InferInput<typeof texture>;

function parameterSchema({ kind, range }: Parameter): v.GenericSchema {
  if (kind === 'color') return color;
  return range === 'positive' ? positive() : number(range?.[0], range?.[1]);
}

export const materialEntries = {
  name: text,
  model: about('The reflection model.', oneOf(MODELS)),
  shading: oneOf(SHADINGS),
  alphaMode: oneOf(ALPHA_MODES),
  doubleSided: flag,
  vertexColors: flag,
  ...(Object.fromEntries(MAP_SLOTS.map((slot) => [slot, texture])) as Record<MapSlot, typeof texture>),
  ...animated(
    eachParameter((row) => about<unknown>(row.about, parameterSchema(row))) as PerParameter<
      typeof color,
      v.GenericSchema<number>
    >,
  ),
} satisfies EntriesFor<MaterialOptions>;

export const material = object(
  optional({ base: about('A named material to start from.', oneOf(MATERIAL_NAMES)), ...materialEntries }),
);
export type MaterialJson = v.InferInput<typeof material>;

export const skyEntries = {
  picture: about('Equirectangular, or a cross of six faces.', picture),
  faces: about('+X, -X, +Y, -Y, +Z, -Z.', tuple<PictureJson[]>(6, picture, '6 pictures')),
  visible: about('When false, the sky is mirrored, but the background colour shows.', flag),
  lightsClassic: about('Whether it also lights the diffuse term of the classic models.', flag),
  ...animated({
    intensity: number(0),
    rotation: about('Degrees about +Y.', number()),
    zenith: color,
    horizon: color,
    ground: color,
    sun: about('Towards the sun.', vector3),
    clouds: share,
  }),
} satisfies EntriesFor<SkyOptions>;
