// The one definition of the scene file. Its types, its errors and its JSON Schema all come from here.
import * as v from 'valibot';
import {
  type CameraOptions,
  LIGHT_TYPES,
  LIMITS,
  type LightOptions,
  type LightType,
  type NodeOptions,
  PIPELINES,
  PROJECTIONS,
  type Quaternion,
  RIGS,
  type SettingsOptions,
  TERMS,
  TONE_MAPPINGS,
  type Vector2,
  VIEWS,
} from '../../scene/index.ts';
import { WIDEST_SUN } from '../../scene/light.ts';
import { UP_AXES } from '../options.ts';
import {
  animated,
  background,
  color,
  type EntriesFor,
  material,
  materialEntries,
  mesh,
  picture,
  skyEntries,
  texture,
  textureEntries,
  vector3,
} from './schema-resources.ts';
import {
  about,
  base64,
  either,
  flag,
  formOf,
  isObject,
  list,
  number,
  object,
  oneOf,
  optional,
  positive,
  resettable,
  type Some,
  share,
  table,
  text,
  tuple,
  whole,
} from './schema-values.ts';

/** The newest version of the format, which is the one that is written. */
export const VERSION = 1;

const placement = {
  position: vector3,
  rotation: about('Degrees about X, Y and Z.', vector3),
  quaternion: about('x, y, z, w, in place of `rotation`.', tuple<Quaternion>(4, number(), '4 numbers')),
  scale: either('1 or 3 numbers', { number: number(), list: vector3 }),
};

const spin = either('degrees a second, or an object', {
  number: about('Degrees a second about +Y.', number()),
  object: object(optional({ name: text, axis: vector3, degreesPerSecond: number(), enabled: flag })),
});
export type SpinJson = v.InferInput<typeof spin>;

const repeat = object({
  count: whole(0, LIMITS.nodes),
  ...optional({
    step: about('What each copy adds to the one before.', object(optional({ position: vector3, rotation: vector3 }))),
    scatter: about(
      'How far each copy may stray either way, at random. `scale` and `spin` are shares of their own values.',
      object(optional({ position: vector3, rotation: vector3, scale: share, spin: number(0) })),
    ),
    seed: whole(0, 2 ** 32 - 1),
  }),
});

const nodeEntries = {
  name: text,
  mesh: either("a model's path, a name in `meshes`, a shape or an object of arrays", { string: text, object: mesh }),
  material: either("a material's name or an object", { string: text, object: material }),
  visible: flag,
  castShadow: flag,
  spin,
  ...animated(placement),
} satisfies EntriesFor<Omit<NodeOptions, 'children'>>;

const lightEntries = {
  type: oneOf(LIGHT_TYPES),
  ...animated({
    ...placement,
    color,
    specular: about('The colour of its highlights: its `color`, unless it is given.', color),
    ambient: color,
    intensity: number(0),
    lumens: about('In place of `intensity`, for a light that has a position.', number(0)),
    direction: about('The way that the light travels.', vector3),
    attenuation: about('Constant, linear and quadratic.', vector3),
    range: about('The distance at which it has faded to nothing.', positive()),
    angle: about("Degrees from a spot light's axis to its edge.", positive(90)),
    innerAngle: about('Degrees at which a spot light starts to fade.', number(0, 90)),
    exponent: number(0),
    angularRadius: about("Degrees from the middle of a directional light's disc to its edge.", number(0, WIDEST_SUN)),
    radius: about('Of the ball that a point or spot light shines from.', number(0)),
    width: about('Of a rectangle.', positive()),
    height: about('Of a rectangle.', positive()),
  }),
} satisfies EntriesFor<Omit<LightOptions, keyof NodeOptions>>;

const cameraEntries = {
  projection: oneOf(PROJECTIONS),
  ...animated({
    ...placement,
    target: vector3,
    up: vector3,
    fov: about('The vertical field of view, in degrees.', number(0.001, 179)),
    height: about('The full height of an orthographic view.', positive()),
    near: number(0),
    far: positive(),
  }),
} satisfies EntriesFor<Omit<CameraOptions, keyof NodeOptions>>;

const active = about('Draws the scene through this camera.', flag);

const variant = about(
  "One of the model's material variants: its name or its index.",
  either('a name or an index', { string: text, number: whole(0) }),
);

const modelEntries = {
  variant,
  physicalLights: about("Keeps the model's lights in candela and lux.", flag),
  up: about("The model's axis that is turned to +Y.", oneOf(UP_AXES)),
  animation: about(
    "Which of the model's animations plays: its name or its index, or false for none.",
    either('a name, an index or false', {
      string: text,
      number: whole(0),
      boolean: v.literal(false, 'only false can be given here.'),
    }),
  ),
};

const camera = object(optional({ name: text, spin, ...cameraEntries }));
export type CameraJson = v.InferInput<typeof camera>;

// TypeScript cannot infer a type that holds itself, so these few are put together by hand.
type Branch = Some<typeof nodeEntries & { repeat: typeof repeat }> & { children?: NodeJson[] };
export type PlainNodeJson = Branch & Some<typeof modelEntries> & { type?: 'node'; changes?: ChangesJson };
export type LightJson = Branch & Some<typeof lightEntries> & { type: LightType };
export type CameraNodeJson = Branch & Some<typeof cameraEntries> & { type: 'camera'; active?: boolean };
export type NodeJson = PlainNodeJson | LightJson | CameraNodeJson;

/** Properties of any kind, with `null` for those that go back to their defaults. */
export type ChangeJson = Record<string, unknown>;
export interface ChangesJson {
  nodes?: Record<string, ChangeJson>;
  materials?: Record<string, ChangeJson>;
  textures?: Record<string, ChangeJson>;
  animations?: Record<string, boolean>;
}

const children: v.GenericSchema<NodeJson[]> = list(v.lazy(() => node));
const branch = { ...nodeEntries, repeat, children };

const nodeChange = object({
  ...resettable({ ...nodeEntries, ...lightEntries, ...cameraEntries, variant }),
  ...optional({
    keyframes: animated({ ...lightEntries, ...cameraEntries }).keyframes,
    active,
    removed: flag,
    children: about('Nodes to add.', children),
  }),
});

const changes: v.GenericSchema<ChangesJson> = about(
  'Edits to what was loaded. A key is a name, or "#" and an index.',
  object(
    optional({
      nodes: table(nodeChange),
      materials: table(object(resettable(materialEntries))),
      textures: table(object(resettable({ picture, ...textureEntries }))),
      animations: about('Whether each plays.', table(flag)),
    }),
  ),
);

const light = object({ ...optional({ ...branch, ...lightEntries }), type: lightEntries.type });
const cameraNode = object({ type: v.literal('camera'), ...optional({ ...branch, ...cameraEntries, active }) });
const plainNode = object(optional({ type: v.literal('node'), ...branch, ...modelEntries, changes }));

const nodeType = v.looseObject({ type: v.optional(oneOf(['node', 'camera', ...LIGHT_TYPES]), 'node') });
const anyNode = either('an object', { node: plainNode, camera: cameraNode, light }, (value) => {
  if (!isObject(value)) return formOf(value);
  return LIGHT_TYPES.includes(value.type as LightType) ? 'light' : String(value.type ?? 'node');
});
const node: v.GenericSchema<NodeJson> = v.lazy((value) =>
  isObject(value) && !v.is(nodeType, value) ? nodeType : anyNode,
) as never;

const settingsEntries = {
  size: about('Width and height in pixels.', tuple<Vector2>(2, whole(1, LIMITS.pixels), '[width, height]')),
  colorSpace: oneOf(['srgb', 'none']),
  toneMapping: oneOf(TONE_MAPPINGS),
  viewer: oneOf(['local', 'infinite']),
  antialias: flag,
  shadows: flag,
  ground: about('Adds a ground that shows only the shadows on it.', flag),
  fixedLighting: about('Keeps the rig and the studio still in the world, wherever the camera goes.', flag),
  pipeline: oneOf(PIPELINES),
  view: oneOf(VIEWS),
  terms: about('The terms of the lighting equation that are added up.', list(oneOf(TERMS))),
  ...animated({ exposure: positive(), bloom: share, groundReflection: share }),
} satisfies EntriesFor<SettingsOptions>;

const lookEntries = {
  camera: either('an object, or the name of a camera among the nodes', { object: camera, string: text }),
  background,
  ambient: color,
  rig: about('The lights that follow the camera while the scene has none of its own.', oneOf(RIGS)),
};

const commonEntries = {
  version: v.literal(VERSION, `expected the number ${VERSION}.`),
  time: about('Seconds into the animations.', number()),
  materials: table(material),
  textures: table(texture),
  meshes: table(mesh),
  animations: about(
    'How the animations that keyframes name are played.',
    table(object(optional({ duration: positive(), loop: flag, enabled: flag }))),
  ),
};

export const sceneSchema = object(
  optional({
    $schema: text,
    title: text,
    description: text,
    ...commonEntries,
    ...lookEntries,
    sky: about('An empty object gives the procedural sky.', object(optional(skyEntries))),
    lights: about('An empty list means no light at all.', list(light as v.GenericSchema<LightJson>)),
    nodes: children,
    render: object(optional(settingsEntries)),
    files: about(
      'Files in base64, by their paths. They are used in place of those beside the scene file.',
      table(base64),
    ),
  }),
);
export type SceneJson = v.InferInput<typeof sceneSchema>;

/** What has changed in a scene since it was loaded. */
export const sceneChangesSchema = object({
  ...optional({ ...commonEntries, changes, render: object(resettable(settingsEntries)) }),
  ...resettable({ ...lookEntries, sky: object(resettable(skyEntries)) }),
});
export type SceneChangesJson = v.InferInput<typeof sceneChangesSchema>;

/** The definitions that the JSON Schema gives a name. */
export const NAMED_SCHEMAS = { node, light, camera, material, texture, mesh, picture, changes, color, vector3 };
