// The memory that the host, the fixed stages (assembly/) and the generated kernels share. Every number and struct
// that is exported here is also given to the AssemblyScript side.
import { MOST_INPUTS, MOST_UNIFORMS } from '../frame/images.ts';
import { MAP_SLOTS } from '../scene/material.ts';
import { ATTRIBUTES, type Attribute } from '../scene/mesh.ts';
import { PASS_INPUT_NAMES } from '../shading/pass-inputs.ts';
import { Struct } from './struct.ts';

/** Screen coordinates are fixed-point numbers with this many bits below the pixel. */
export const SUBPIXEL_BITS = 8;
/** A cell is four samples in one vector: a pixel's with anti-aliasing, and otherwise those of 2x2 pixels. */
export const TILE_SHIFT = 5;
export const TILE_CELLS = 1 << TILE_SHIFT;
/** A tile is shaded in blocks of this many pixels each way, and each block has its own list of lights. */
export const BLOCK_PIXELS = 16;
/** The most packets, of four fragments each, that one call of a kernel works on. They should fit the L1 cache. */
export const BATCH_PACKETS = 64;
/** The most bytes of a ShadeRecord or a Setup, with all that follows it. */
export const MOST_RECORD_BYTES = 16_384;
/** Each instance's primitives get ids from a multiple of 2^this on, so that a small table tells an id's owner. */
export const ID_GROUP_SHIFT = 5;
/** Bins are chains of chunks, and threads take the chunks from the pool a page at a time. */
export const CHUNK_BYTES = 128;
export const PAGE_BYTES = 4096;
/** This many triangles are projected in a loop without branches, before any is looked at: one group of ids. */
export const STAGED_TRIANGLES = 1 << ID_GROUP_SHIFT;
/** A stack of see-through fragments is sorted in pieces of at most this many, which are then merged. */
export const MOST_RANKED = 64;
export const MOST_LIGHT_GROUPS = 11;
export const MOST_MIP_LEVELS = 15;
/** Vertex shading hands out this many vertices at a time. */
export const VERTEX_RUN = 256;
/** Clusters are measured for this many triangles at a time. A smaller mesh gets none. */
export const CLUSTER_RUN = 4096;

/** A location packs a pixel of a tile, a mask of its samples, and for a see-through fragment that fragment's number. */
export const LOCATION_Y_SHIFT = 6;
export const LOCATION_COORDINATE_MASK = 63;
export const LOCATION_SAMPLES_SHIFT = 12;
export const LOCATION_FRAGMENT_SHIFT = 16;

export const OPAQUE = 0;
export const MASK = 1;
export const BLEND = 2;

/** A kernel's index in the table of functions. */
const KERNEL = 'u32';
const ADDRESS = 'usize';
const CELLS = TILE_CELLS * TILE_CELLS;
const BLOCK_AREA = BLOCK_PIXELS * BLOCK_PIXELS;
const RGBA_VECTORS = 64;
/** Each sample of a block may show another triangle. The rest is room to write past the end. */
const MOST_REQUESTS = BLOCK_AREA * 4 + 16;

/** What changes while a frame is drawn. */
export const Progress = new Struct({ poolUsed: 'u32', outOfChunks: 'i32', outOfFragments: 'i32' });

/** What the threads know of the frame, and of the pass that they run. */
export const FrameState = new Struct({
  frame: 'FrameRecord',
  progress: 'Progress',
  /** The Slot of each group of ids. */
  owners: ADDRESS,
  idCount: 'u32',
  /** The camera's TileGrid, or one for each shadow map. */
  grids: ADDRESS,
  /** The ids are binned in this many stretches, each by one thread. */
  sliceCount: 'u32',
  pool: ADDRESS,
  poolBytes: 'u32',
  /** Each thread's room for see-through fragments. */
  fragments: ADDRESS,
  fragmentBytes: 'u32',
  lightGroups: ADDRESS,
  lightGroupCount: 'i32',
  /** LightSpheres for the culled group. */
  spheres: ADDRESS,
  shadowViews: ADDRESS,
  shadowMaps: ADDRESS,
  /** What is drawn where no triangle is, or null. */
  sky: 'Slot',
  /** A Mipmap for each of the pass's inputs. */
  inputs: PASS_INPUT_NAMES.length * 4,
  composite: KERNEL,
  /** 0 in the data view. */
  toneMap: KERNEL,
  /** Turns a block's pixels into texels of the pass's output. */
  store: KERNEL,
  texelBytes: 'i32',
  /** A band of the picture, from the row of tiles `bandStart` on. */
  pixels: ADDRESS,
  bandStart: 'i32',
  /** The ImageSpans to run, the ClusterRuns to measure, or the VertexRuns to light. */
  items: ADDRESS,
});

/** The picture or a shadow map, and the bins of its tiles. */
export const TileGrid = new Struct({
  viewProjection: 64,
  shadowChannel: 12,
  width: 'f32',
  height: 'f32',
  antialias: 'i32',
  tileColumns: 'i32',
  tileCount: 'i32',
  /** Slice by slice, a Bin for each tile. */
  bins: ADDRESS,
  /** 0 for the camera's. */
  shadowMap: ADDRESS,
});

/** A chain of chunks of ids. A chunk's last word leads to the next. */
export const Bin = new Struct({ first: ADDRESS, end: ADDRESS });

/** A mesh with a material. */
export const Draw = new Struct({
  boundsMin: 'v128',
  boundsMax: 'v128',
  corners: 'i32',
  primitiveCount: 'u32',
  vertexCount: 'u32',
  indices: ADDRESS,
  ...(Object.fromEntries(ATTRIBUTES.map((name) => [name, ADDRESS])) as Record<Attribute, typeof ADDRESS>),
  /** A Cluster for each group of ids, or 0 where they have not been measured. */
  clusters: ADDRESS,
  material: ADDRESS,
  /** A triangle is culled where its area on the screen has this sign. */
  culledSign: 'i32',
  alpha: 'i32',
  /** 0 where the pass leaves it out. */
  isTaken: 'i32',
  /** For lines and points. */
  widen: KERNEL,
  /** Finds the samples that a cut-out, or in a shadow map any surface that is not opaque, is drawn into. */
  coverProgram: 'Program',
  pixelProgram: 'Program',
  vertexProgram: 'Program',
  mipmaps: MAP_SLOTS.length * 4,
});

/** The kernels that run on a batch, in this order. Those that are not needed are 0. */
export const Program = new Struct({
  setupBytes: 'u32',
  recordBytes: 'u32',
  setUp: KERNEL,
  start: KERNEL,
  finish: KERNEL,
  lights: MOST_LIGHT_GROUPS * 4,
});

/** One instance. */
export const Slot = new Struct({ draw: 'Draw', firstId: 'u32', instance: 'InstanceRecord', vertexLight: ADDRESS });

/** `sine` is that of the widest angle between `axis` and a normal. */
export const Cluster = new Struct({ center: 'v128', axis: 'v128', radius: 'f32', sine: 'f32' });

export const ClusterRun = new Struct({ draw: 'Draw', firstTriangle: 'u32' });

export const VertexRun = new Struct({ slot: 'Slot', firstVertex: 'u32' });

export const LightGroup = new Struct({ first: ADDRESS, count: 'i32', culled: 'i32' });

/** Four lights' centres and squared ranges. */
export const LightSpheres = new Struct({ x: 'v128', y: 'v128', z: 'v128', rangeSquared: 'v128' });

export const MipLevel = new Struct({ texels: ADDRESS, width: 'i32', height: 'i32' });

export const Mipmap = new Struct({
  lastLevel: 'f32',
  levels: MOST_MIP_LEVELS * MipLevel.bytes,
});

/** What an image pass reads. Its `inputs` are MipLevels, and its size is that of its output. */
export const ImageArguments = new Struct({
  inputs: MOST_INPUTS * MipLevel.bytes,
  uniforms: MOST_UNIFORMS * 4,
  buffer: ADDRESS,
  shadowMaps: ADDRESS,
  width: 'f32',
  height: 'f32',
});

/** `count` texels of an image pass's output, from a column and a row on, which are stored at `target`. */
export const ImageSpan = new Struct({
  kernel: KERNEL,
  arguments: ADDRESS,
  target: ADDRESS,
  count: 'i32',
  column: 'f32',
  row: 'f32',
});

/** Four lines in clip space: a vector for each one's start, then for each end, then for each of the four corners. */
export const WideLines = new Struct({ starts: 64, ends: 64, corners: 256 });

/** Four fragments of one instance, to be shaded together. */
export const Packet = new Struct({ ids: 'v128', locations: 'v128', slot: 'Slot', filled: 'i32' });

/** Four triangles, set up once for a run of packets. It starts as their first ShadeRecord does. */
export const Setup = new Struct({ ids: 'v128', locations: 'v128', slot: 'Slot' });

/** A packet while it is shaded. What one kernel hands to the next follows it. */
export const ShadeRecord = new Struct({
  ids: 'v128',
  locations: 'v128',
  slot: 'Slot',
  setup: ADDRESS,
  color: RGBA_VECTORS,
  position: 48,
});

/** A see-through triangle in one cell. Samples that it does not cover have depth 0 and no colour. */
export const Fragment = new Struct({
  color: RGBA_VECTORS,
  depth: 'v128',
  id: 'u32',
  cell: 'i32',
  next: 'Fragment',
  /** The greatest depth of its triangle's plane at the cell's samples, covered or not. */
  nearest: 'f32',
});

/** One thread's memory. It is the first argument of every kernel. */
export const Workspace = new Struct({
  frameState: 'FrameState',
  grid: 'TileGrid',
  draw: 'Draw',
  /** The instance whose vertices the next kernel reads. */
  slot: 'Slot',
  tileX: 'f32',
  tileY: 'f32',
  /** What the next kernel sweeps over. */
  sweepStart: ADDRESS,
  sweepEnd: ADDRESS,
  sweepStep: 'u32',
  depths: CELLS * 16,
  ids: CELLS * 16,
  /** Each cell's latest Fragment, and the first of the sorted list that is being composited. */
  fragmentLists: CELLS * 4,
  nearestFragment: 'Fragment',
  /** A block's pixels, each as r, g, b, a; and its cells, each as four vectors, which the store kernel may reuse. */
  pixels: BLOCK_AREA * 16,
  samples: BLOCK_AREA * RGBA_VECTORS,
  requestIds: MOST_REQUESTS * 4,
  requestLocations: MOST_REQUESTS * 4,
  /** The packet that each of a few instances is still filling. */
  openPackets: 64 * 4,
  /** Triangles on their way through projection, and two polygons for clipping. */
  staged: STAGED_TRIANGLES * 48,
  wideLines: (STAGED_TRIANGLES / 4) * WideLines.bytes,
  polygons: 2 * 16 * 16,
  /** A word for each fragment of the piece that is being sorted. */
  unsorted: MOST_RANKED * 4,
  sortKeys: MOST_RANKED * 4,
  sortNodes: MOST_RANKED * 4,
  ranks: MOST_RANKED * 4,
  sorted: MOST_RANKED * 4,
  packets: MOST_REQUESTS * Packet.bytes,
  setups: BATCH_PACKETS * MOST_RECORD_BYTES,
  records: BATCH_PACKETS * MOST_RECORD_BYTES,
});
