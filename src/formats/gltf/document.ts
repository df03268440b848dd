import type { Camera, Document, GLTF } from '@gltf-transform/core';
import type { Light } from '@gltf-transform/extensions';
import type { SourceFile } from '../context.ts';
import { Accessors } from './accessors.ts';
import { openContainer } from './container.ts';
import { refuse } from './faults.ts';
import { readLists } from './library.ts';
import { checkRanges } from './ranges.ts';
import { checkReferences, rootsOfNodes } from './references.ts';
import { fileNameOf, loadBuffers, loadImage, loadViews, ownBytes } from './resources.ts';

const DRACO = 'KHR_draco_mesh_compression';
const LIGHTS = 'KHR_lights_punctual';

/** The extensions that are read by the modules in `extensions.ts`. */
const LIBRARY_EXTENSIONS = [
  LIGHTS,
  'KHR_materials_emissive_strength',
  'KHR_materials_pbrSpecularGlossiness',
  'KHR_materials_transmission',
  'KHR_materials_unlit',
  'KHR_materials_volume',
  'KHR_texture_transform',
];

const SUPPORTED_EXTENSIONS = [
  ...LIBRARY_EXTENSIONS,
  DRACO,
  'EXT_mesh_gpu_instancing',
  'EXT_meshopt_compression',
  'EXT_texture_avif',
  'EXT_texture_webp',
  'KHR_mesh_quantization',
  'KHR_meshopt_compression',
  'KHR_node_visibility',
  'KHR_texture_basisu',
];

export interface Image {
  /** For messages. */
  readonly place: string;
  /** The same for images that name the same data. */
  readonly key: unknown;
  bytes(): Promise<Uint8Array>;
}

/** The one scene to draw. */
interface ChosenScene {
  readonly name: string | undefined;
  /** All the file's nodes. */
  readonly nodes: readonly GLTF.INode[];
  /** Those at the top of the scene. */
  readonly tops: readonly number[];
}

/** A checked file. */
export interface Asset {
  readonly json: GLTF.IGLTF;
  readonly scene: ChosenScene;
  readonly accessors: Accessors;
  /** It holds the materials. Its textures are empty: `images` has their data, in their order. */
  readonly document: Document;
  readonly images: readonly Image[];
  readonly cameras: readonly Camera[];
  readonly lights: readonly Light[];
}

export async function openAsset(file: SourceFile): Promise<Asset> {
  const bytes = await ownBytes(file);
  const container = openContainer(bytes);
  const { json } = container;
  const used = extensionsOf(json);
  checkReferences(json);
  const scene = sceneOf(json);
  const buffers = await loadBuffers(container, file);
  checkRanges(json, buffers, bytes.length);
  const views = await loadViews(json, buffers);
  const unpacked = used.includes(DRACO)
    ? await (await import('./compressed-meshes.ts')).unpackDraco(json, buffers)
    : undefined;

  // A texture with no image that we can read is given the last, empty one.
  const images = [...(json.images ?? []), {}];
  const open = (image: GLTF.IImage, i: number): Image => ({
    place: i < images.length - 1 ? `images[${i}]` : 'a texture',
    key: image.bufferView ?? image.uri,
    bytes: () => loadImage(image, views, file),
  });
  const document = await readDocument(json, images, used);
  const root = document.getRoot();
  const lighting = root.listExtensionsUsed().find(({ extensionName }) => extensionName === LIGHTS);
  return {
    json,
    scene,
    accessors: new Accessors(json, views, unpacked),
    document,
    images: images.map(open),
    cameras: root.listCameras(),
    lights: (lighting?.listProperties() ?? []) as Light[],
  };
}

/** The materials, textures, cameras and lights. */
async function readDocument(json: GLTF.IGLTF, images: GLTF.IImage[], used: readonly string[]): Promise<Document> {
  const isExtended = LIBRARY_EXTENSIONS.some((name) => used.includes(name));
  const known = isExtended ? (await import('./extensions.ts')).EXTENSIONS : [];
  const lists = {
    extensions: json.extensions,
    nodes: [],
    materials: json.materials,
    samplers: json.samplers,
    cameras: json.cameras?.map(withFarPlane),
    images: images.map((image) => ({ name: image.name ?? fileNameOf(image), uri: 'empty' })),
    textures: json.textures?.map((texture) => ({ ...texture, source: sourceOf(texture) ?? images.length - 1 })),
  };
  const extensions = known.filter(({ EXTENSION_NAME }) => used.includes(EXTENSION_NAME));
  return readLists(lists, { empty: new Uint8Array() }, extensions);
}

/** Those that the file uses. Refuses a file that requires one that is not supported. */
function extensionsOf({ extensionsUsed = [], extensionsRequired = [] }: GLTF.IGLTF): string[] {
  const missing = [extensionsRequired].flat().filter((name) => !SUPPORTED_EXTENSIONS.includes(name));
  if (missing.length > 0) refuse('extensionsRequired', `names ${missing.join(', ')}: not supported`, 'unsupported');
  return [extensionsUsed, extensionsRequired].flat();
}

/**
 * The default scene, or else the first that holds anything. A file without such a scene shows all its nodes, and one
 * without nodes all its meshes.
 */
function sceneOf(json: GLTF.IGLTF): ChosenScene {
  const nodes = json.nodes ?? json.meshes?.map((_, mesh) => ({ mesh })) ?? [];
  const roots = rootsOfNodes(nodes);
  const first = json.scene ?? json.scenes?.findIndex((scene) => scene.nodes?.length) ?? 0;
  const chosen = json.scenes?.[first] ?? { nodes: roots };
  const listed = new Set(chosen.nodes);
  // Some exporters list children beside their ancestors.
  const tops = [...listed].filter((node) => roots[node] === node || !listed.has(roots[node]));
  return { name: chosen.name, nodes, tops };
}

/** A camera without a far plane sees for ever, and glTF-Transform would stop it at 100. */
function withFarPlane(camera: GLTF.ICamera): GLTF.ICamera {
  return { ...camera, perspective: camera.perspective && { zfar: Infinity, ...camera.perspective } };
}

/** Of a texture's images, the best to draw with. KTX2 is for staying compressed on a GPU, so it comes last. */
function sourceOf({ source, extensions = {} }: GLTF.ITexture): number | undefined {
  const offered = extensions as Record<string, Pick<GLTF.ITexture, 'source'> | undefined>;
  return (
    offered.EXT_texture_webp?.source ?? source ?? offered.EXT_texture_avif?.source ?? offered.KHR_texture_basisu?.source
  );
}
