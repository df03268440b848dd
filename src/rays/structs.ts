// The memory that the host and the fixed stages (assembly/) share, beside the records of shading/paths/records.ts.
// Every number and struct that is exported here is also given to the AssemblyScript side.
import { Struct } from '../cpu/struct.ts';

const ADDRESS = 'usize';
const KERNEL = 'u32';

/** Pixels are traced, and stop being traced, in tiles of this many each way. */
export const TILE_PIXELS = 8;
/** The most samples that a pixel takes in one round. */
export const ROUND_SAMPLES = 8;

/** A shadow ray that has passed this many surfaces is taken to be stopped. */
export const MOST_VEILS = 256;

/**
 * A child is the address of a BvhNode, of a BvhLeaf with the first of these added, or of a RAY_INSTANCE with the
 * second.
 */
export const LEAF_TAG = 1;
export const INSTANCE_TAG = 2;
export const LEAF_TRIANGLES = 4;

/** The boxes of four children, one in each lane. A lane without a child has a box that is inside out. */
export const BvhNode = new Struct({
  minX: 'v128',
  maxX: 'v128',
  minY: 'v128',
  maxY: 'v128',
  minZ: 'v128',
  maxZ: 'v128',
  children: 'v128',
});

/** Four triangles, one in each lane: x, y and z of each corner. A short leaf repeats its last. */
export const BvhLeaf = new Struct({ first: 48, second: 48, third: 48, triangles: 'v128' });

/**
 * A primitive's box while a hierarchy is built. The fourth word of `min` is its number plus this, so never subnormal.
 */
export const BvhItem = new Struct({ min: 'v128', max: 'v128' });
export const ITEM_BIAS = 0x40000000;

/**
 * One hierarchy on its way: over a mesh's triangles, or where there are no `indices`, over the items that are given.
 */
export const BvhBuild = new Struct({
  indices: ADDRESS,
  positions: ADDRESS,
  /** A power of two that the positions are multiplied by, so that their products stay within a float's range. */
  scale: 'f32',
  instances: ADDRESS,
  count: 'u32',
  items: ADDRESS,
  /** Room for the nodes, whose children are at first numbers and not addresses. */
  drafts: ADDRESS,
  nodeCount: 'u32',
  leafCount: 'u32',
  /** Where the nodes go once they have been counted, and the leaves after them. */
  target: ADDRESS,
});

/** Some samples for each pixel of some tiles. */
export const Round = new Struct({
  /** A TRACE record, and a FRAME after it. */
  uniforms: ADDRESS,
  root: ADDRESS,
  /** Each row of a FILM record is a plane of its own, whose rows are `filmWidth` pixels apart. */
  planes: 32,
  filmWidth: 'i32',
  width: 'i32',
  height: 'i32',
  firstSample: 'i32',
  samples: 'i32',
  /** A bit for each of SOURCES whose shadow ray is in use. */
  sourceBits: 'i32',
  start: KERNEL,
  escape: KERNEL,
  /** The room that the kernels need for each packet, which starts with the addresses of its four records. */
  packetBytes: 'u32',
});
