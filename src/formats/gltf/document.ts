import { type Document, type GLTF, type JSONDocument, Logger, PlatformIO, Property } from '@gltf-transform/core';
import type { SourceFile } from '../context.ts';
import { IN_PLACE, InPlaceAccessors, withoutStorage } from './accessors.ts';
import { openContainer } from './container.ts';
import { refuse } from './faults.ts';
import { checkRanges, meshoptOf } from './ranges.ts';
import { checkReferences, rootsOfNodes } from './references.ts';
import { fileNameOf, loadBuffers, loadImage, ownBytes } from './resources.ts';

/** The extensions that are read by a module of glTF-Transform's, which `extensions.ts` lists. */
const LIBRARY_EXTENSIONS = [
  'EXT_mesh_gpu_instancing',
  'EXT_meshopt_compression',
  'KHR_draco_mesh_compression',
  'KHR_lights_punctual',
  'KHR_materials_emissive_strength',
  'KHR_materials_pbrSpecularGlossiness',
  'KHR_materials_transmission',
  'KHR_materials_unlit',
  'KHR_materials_volume',
  'KHR_meshopt_compression',
  'KHR_node_visibility',
  'KHR_texture_transform',
];

/** The extensions that only allow further types of number or of image. */
const PERMISSIVE_EXTENSIONS = ['KHR_mesh_quantization', 'EXT_texture_webp', 'EXT_texture_avif', 'KHR_texture_basisu'];

export interface Image {
  /** For messages. */
  readonly place: string;
  /** The same for images that name the same data. */
  readonly key: unknown;
  bytes(): Promise<Uint8Array>;
}

/** A checked file. The document has one scene, and its textures are empty: `images` has their data, in their order. */
export interface Asset {
  readonly document: Document;
  readonly images: readonly Image[];
}

/** Parses only. Every file that a model names is opened through its `SourceFile`, which keeps it within bounds. */
class ParsingIO extends PlatformIO {
  protected readURI(uri: string): never {
    refuse(uri, 'cannot be opened from here', 'forbidden-path');
  }
  protected resolve(_base: string, path: string): string {
    return path;
  }
  protected dirname(): string {
    return '';
  }
}

// Every setter announces its change. Nothing listens here, and for a file of many parts that is a third of the time.
// The build bundles its own copy of glTF-Transform, so this touches no one else's.
Property.prototype.dispatchEvent = function (this: Property, { type }): Property {
  if (type !== 'change') this.getGraph().dispatchEvent({ type: `node:${type}`, target: this });
  return this;
};

export async function openAsset(file: SourceFile): Promise<Asset> {
  const bytes = await ownBytes(file);
  const container = openContainer(bytes);
  const { json } = container;
  const extensions = libraryExtensionsOf(json);
  checkReferences(json);
  const scene = sceneOf(json);
  const buffers = await loadBuffers(container, file);
  checkRanges(json, buffers, bytes.length);

  const io = new ParsingIO().setLogger(new Logger(Logger.Verbosity.SILENT)).registerExtensions([InPlaceAccessors]);
  if (extensions.length > 0) await (await import('./extensions.ts')).registerExtensions(io, extensions);
  // A texture with no image that we can read is given the last, empty one.
  const images = [...(json.images ?? []), {}];
  const document = await io.readJSON({
    resources: { ...buffers, empty: new Uint8Array() } as unknown as JSONDocument['resources'],
    json: {
      ...json,
      ...scene,
      asset: { version: '2.0' },
      extensionsUsed: [...extensions, IN_PLACE],
      extensionsRequired: [],
      buffers: buffers.map(({ length }, i) => ({ uri: `${i}`, byteLength: length })),
      bufferViews: json.bufferViews?.map((view) => ({
        ...view,
        extensions: { EXT_meshopt_compression: meshoptOf(view) },
      })),
      cameras: json.cameras?.map(withFarPlane),
      // glTF-Transform drops a joint that is listed twice, which would renumber the others.
      skins: json.skins?.map((skin) => ({ ...skin, extras: { joints: skin.joints } })),
      accessors: json.accessors?.map(withoutStorage),
      images: images.map((image) => ({ name: image.name ?? fileNameOf(image), uri: 'empty' })),
      textures: json.textures?.map((texture) => ({ ...texture, source: sourceOf(texture) ?? images.length - 1 })),
    },
  });
  const open = (image: GLTF.IImage, i: number): Image => ({
    place: i < images.length - 1 ? `images[${i}]` : 'a texture',
    key: image.bufferView ?? image.uri,
    bytes: () => loadImage(image, json, buffers, file),
  });
  return { document, images: images.map(open) };
}

/** Those that the file uses. Refuses a file that requires one that is not supported. */
function libraryExtensionsOf({ extensionsUsed = [], extensionsRequired = [] }: GLTF.IGLTF): string[] {
  const supported = [...LIBRARY_EXTENSIONS, ...PERMISSIVE_EXTENSIONS];
  const missing = [extensionsRequired].flat().filter((name) => !supported.includes(name));
  if (missing.length > 0) refuse('extensionsRequired', `names ${missing.join(', ')}: not supported`, 'unsupported');
  const used = [extensionsUsed, extensionsRequired].flat();
  // Meshopt's two extensions differ only in what the decoder accepts.
  return LIBRARY_EXTENSIONS.filter((name) => used.includes(name)).map((name) =>
    name.replace('KHR_meshopt', 'EXT_meshopt'),
  );
}

/**
 * The one scene to draw: the default, or else the first that holds anything. A file without such a scene shows all its
 * nodes, and one without nodes all its meshes.
 */
function sceneOf(json: GLTF.IGLTF): Pick<GLTF.IGLTF, 'nodes' | 'scenes' | 'scene'> {
  const nodes = json.nodes ?? json.meshes?.map((_, mesh) => ({ mesh })) ?? [];
  const roots = rootsOfNodes(nodes);
  const first = json.scene ?? json.scenes?.findIndex((scene) => scene.nodes?.length) ?? 0;
  const chosen = json.scenes?.[first] ?? { nodes: roots };
  const listed = new Set(chosen.nodes);
  // Some exporters list children beside their ancestors.
  const tops = [...listed].filter((node) => roots[node] === node || !listed.has(roots[node]));
  return { nodes, scenes: [{ name: chosen.name, nodes: tops }], scene: 0 };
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
