// The parts of glTF's JSON that are read, as rules and as the types that those rules guarantee.
// Materials and cameras are checked when they are read.
import { COMPONENT_TYPES, ELEMENT_TYPES } from './elements.ts';
import {
  anyObject,
  anything,
  type Checked,
  Cursor,
  distance,
  flag,
  float,
  floats,
  indexInto,
  type JsonObject,
  type ListLengths,
  listOf,
  memberAt,
  object,
  oneOf,
  recordOf,
  text,
  whole,
} from './rules.ts';

type Pair = readonly [number, number];
type Triple = readonly [number, number, number];
type Quadruple = readonly [number, number, number, number];

const name = anything;
const accessorIndex = indexInto('accessors');
const viewIndex = indexInto('bufferViews');
const nodeIndex = indexInto('nodes');

const buffer = object({ uri: text });

const span = { buffer: indexInto('buffers'), byteLength: whole };
const meshoptView = object(
  { byteOffset: whole, filter: oneOf(['NONE', 'OCTAHEDRAL', 'QUATERNION', 'EXPONENTIAL', 'COLOR']) },
  { ...span, mode: oneOf(['ATTRIBUTES', 'TRIANGLES', 'INDICES']), count: whole, byteStride: whole },
);
const bufferView = object(
  {
    byteOffset: whole,
    byteStride: whole,
    extensions: object({ EXT_meshopt_compression: meshoptView, KHR_meshopt_compression: meshoptView }),
  },
  span,
);

const componentType = oneOf(COMPONENT_TYPES);
const sparse = object(
  {},
  {
    count: whole,
    indices: object({ byteOffset: whole }, { bufferView: viewIndex, componentType }),
    values: object({ byteOffset: whole }, { bufferView: viewIndex }),
  },
);
const accessor = object(
  { bufferView: viewIndex, byteOffset: whole, normalized: flag, sparse },
  { componentType, type: oneOf(ELEMENT_TYPES), count: whole },
);

const image = object({ name, uri: text, bufferView: viewIndex });
const sampler = object({ magFilter: whole, minFilter: whole, wrapS: whole, wrapT: whole });
const imageChoice = object({ source: indexInto('images') });
const texture = object({
  source: indexInto('images'),
  sampler: indexInto('samplers'),
  extensions: object({ EXT_texture_webp: imageChoice, EXT_texture_avif: imageChoice, KHR_texture_basisu: imageChoice }),
});

const textureTransform = object({ offset: floats<Pair>(2), scale: floats<Pair>(2), rotation: float, texCoord: whole });
/** A material's reference to a texture. */
export const textureInfo = object(
  { texCoord: whole, extensions: object({ KHR_texture_transform: textureTransform }) },
  { index: indexInto('textures') },
);

const attributes = recordOf(accessorIndex);
const dracoMesh = object({}, { bufferView: viewIndex, attributes: recordOf(whole) });
const variantMapping = object({}, { material: indexInto('materials'), variants: listOf(whole) });
const primitive = object(
  {
    mode: whole,
    indices: accessorIndex,
    material: indexInto('materials'),
    targets: listOf(attributes),
    extensions: object({
      KHR_draco_mesh_compression: dracoMesh,
      KHR_materials_variants: object({ mappings: listOf(variantMapping) }),
    }),
  },
  { attributes },
);
const mesh = object({ name, weights: listOf(float) }, { primitives: listOf(primitive) });

const light = object(
  {
    name,
    color: floats<Triple>(3),
    intensity: float,
    range: distance,
    spot: object({ innerConeAngle: float, outerConeAngle: float }),
  },
  { type: oneOf(['directional', 'point', 'spot']) },
);

const instances = object({ attributes });
const node = object({
  name,
  children: listOf(nodeIndex),
  translation: floats<Triple>(3),
  rotation: floats<Quadruple>(4),
  scale: floats<Triple>(3),
  matrix: floats(16),
  mesh: indexInto('meshes'),
  weights: listOf(float),
  skin: indexInto('skins'),
  camera: indexInto('cameras'),
  extensions: object({
    EXT_mesh_gpu_instancing: instances,
    KHR_lights_punctual: object({}, { light: indexInto('lights') }),
    KHR_node_visibility: object({ visible: flag }),
  }),
});

const skin = object({ inverseBindMatrices: accessorIndex }, { joints: listOf(nodeIndex) });

const animationSampler = object(
  { interpolation: oneOf(['STEP', 'LINEAR', 'CUBICSPLINE', '']) },
  { input: accessorIndex, output: accessorIndex },
);
const pointing = object({ KHR_animation_pointer: object({}, { pointer: text }) });
const channel = object(
  {},
  { sampler: whole, target: object({ node: nodeIndex, extensions: pointing }, { path: text }) },
);
const animation = object({ name, channels: listOf(channel), samplers: listOf(animationSampler) });

// A list comes before those that point into it, so that a message blames the list when that is what is wrong.
const gltf = object({
  buffers: listOf(buffer),
  bufferViews: listOf(bufferView),
  accessors: listOf(accessor),
  images: listOf(image),
  samplers: listOf(sampler),
  textures: listOf(texture),
  materials: listOf(anyObject),
  extensions: object({
    KHR_lights_punctual: object({ lights: listOf(light) }),
    KHR_materials_variants: object({ variants: listOf(object({ name })) }),
  }),
  meshes: listOf(mesh),
  cameras: listOf(anyObject),
  nodes: listOf(node),
  skins: listOf(skin),
  animations: listOf(animation),
  scenes: listOf(object({ name, nodes: listOf(nodeIndex) })),
  scene: indexInto('scenes'),
});

export type GltfJson = Checked<typeof gltf>;
export type BufferJson = Checked<typeof buffer>;
export type BufferViewJson = Checked<typeof bufferView>;
export type MeshoptViewJson = Checked<typeof meshoptView>;
export type AccessorJson = Checked<typeof accessor>;
export type SparseJson = Checked<typeof sparse>;
export type ImageJson = Checked<typeof image>;
export type SamplerJson = Checked<typeof sampler>;
export type TextureJson = Checked<typeof texture>;
export type TextureInfoJson = Checked<typeof textureInfo>;
export type TextureTransformJson = Checked<typeof textureTransform>;
/** The accessor for each semantic. */
export type AttributesJson = Checked<typeof attributes>;
export type DracoMeshJson = Checked<typeof dracoMesh>;
export type PrimitiveJson = Checked<typeof primitive>;
export type MeshJson = Checked<typeof mesh>;
export type LightJson = Checked<typeof light>;
export type InstancesJson = Checked<typeof instances>;
export type NodeJson = Checked<typeof node>;
export type SkinJson = Checked<typeof skin>;
export type AnimationJson = Checked<typeof animation>;
export type ChannelJson = Checked<typeof channel>;
export type AnimationSamplerJson = Checked<typeof animationSampler>;

const INDEXED_LISTS = [
  'accessors',
  'buffers',
  'bufferViews',
  'cameras',
  'images',
  'materials',
  'meshes',
  'nodes',
  'samplers',
  'scenes',
  'skins',
  'textures',
];
const lightsOf = memberAt('extensions.KHR_lights_punctual.lights', anything);

export function listLengths(json: JsonObject): ListLengths {
  const lengthOf = (list: unknown): number => (Array.isArray(list) ? list.length : 0);
  const lengths = Object.fromEntries(INDEXED_LISTS.map((list) => [list, lengthOf(json[list])]));
  return { ...lengths, lights: lengthOf(lightsOf(json, new Cursor({}))) };
}

/** Refuses a file in which a member has the wrong type, or an index points at nothing. */
export function checkJson(json: JsonObject): GltfJson {
  return gltf(json, new Cursor(listLengths(json)));
}

/** The name that the file gives to a node, a mesh or the like. */
export function nameOf({ name }: { readonly name?: unknown }): string {
  return typeof name === 'string' || typeof name === 'number' ? String(name) : '';
}
