// What the integrator, the backends' fixed stages and the host hand each other. Everything is in frame space.
import { ATTRIBUTES, type Attribute } from '../../scene/mesh.ts';
import { type WordFields, WordRecord } from './words.ts';

/** The kinds of ray, as bits. An instance says which of them meet it. */
export const CAMERA_RAY = 1;
export const BOUNCE_RAY = 2;
/** Shadow rays: to a lamp, and to what a bounce could find as well, which is the sky or an emitter. */
export const LAMP_RAY = 4;
export const GLOW_RAY = 8;

/** Beyond everything. */
export const FAR_AWAY = 1e30;

// biome-ignore format: a line to a row
const RAY_KINDS = {
  origin: 3, near: 1,
  direction: 3, far: 1,
  /** The nearest hit: the shares of the second and third corners, and the RAY_INSTANCE, which is 0 for a miss. */
  weights: 2, instance: 'int', triangle: 'int',
  /** `kind` is 0 where there is no ray. */
  distance: 1, kind: 'int',
} as const;

export const RAY = new WordRecord(RAY_KINDS);

/** One path's sample of its pixel, or the sum of them. Light is exposed. Each row is a plane of the film. */
// biome-ignore format: a line to a row
const SAMPLE_KINDS = {
  /** What was scattered on its way, which is the noisy part; and the light that reaches a shadow catcher. */
  scattered: 3, caught: 1,
  /**
   * What the eye sees glow, also in mirrors and through glass, which is not denoised; and the share of the background
   * colour that shows through glass.
   */
  direct: 3, clear: 1,
  /** The denoiser's guides. `covered` is 1 where the eye's ray ends on a surface. */
  albedo: 3, covered: 1,
  normal: 3, depth: 1,
  /** A shadow catcher's light without shadows, its opacity, and 1 for each sample. */
  unshadowed: 1, catching: 1, samples: 1,
} as const;

export const SAMPLE = new WordRecord(SAMPLE_KINDS);

/**
 * A round adds each pixel's samples as a batch. The squares of the batches' sums, over their sizes, give the variance.
 */
export const FILM = new WordRecord({ ...SAMPLE_KINDS, directSquares: 1, squares: 3, batches: 1 });

// biome-ignore format: a line to a row
export const PATH = new WordRecord({
  ...RAY_KINDS,
  /** The surfaces that it has met, and those of them that scattered it. */
  steps: 1, bounces: 1,
  /** `pdf` is that of the ray's direction. */
  throughput: 3, pdf: 1,
  /**
   * The column in the low half and the row in the high one; the sample's number; the greatest alpha of the lobes that it
   * took; and the share of its last bounce that was specular.
   */
  pixel: 'int', sample: 'int', blur: 1, mirrored: 1,
  /**
   * The MATERIAL of the glass that it is in and those around that, or 0; and 1 to 3 for the channel that dispersion
   * left.
   */
  medium: 'int', outerMedium: 'int', outermostMedium: 'int', channel: 1,
  ...SAMPLE_KINDS,
  /** One of STAGE. */
  stage: 1,
});

/** A path has met nothing, has only gone through glass, has only met glass and mirrors, or has met something rough. */
export const STAGE = { unscattered: 0, seeingThrough: 1, guiding: 2, scattered: 3 } as const;

/** A lobe whose alpha is at most this shows a sharp picture. */
export const MIRROR_ALPHA = 0.03;

/** Unless something stops it, its last row is added to the first of its path's SAMPLE. */
export const SHADOW_RAY = new WordRecord({ ...RAY_KINDS, unused: 2, scattered: 3, caught: 1 });

/** A path has a shadow ray for each of these. Only that to an emitter starts with a hit, which is its target. */
export const SOURCES = ['sky', 'lamps', 'emitters'] as const;
export type Source = (typeof SOURCES)[number];

/** An instance, as traversal needs it. */
// biome-ignore format: a line to a row
export const RAY_INSTANCE = new WordRecord({
  /** The columns of the matrix into its hierarchy's space, the kinds of ray that meet it, and those that it stops. */
  inverseX: 3, root: 'int',
  inverseY: 3, metBy: 'int',
  inverseZ: 3, stops: 'int',
  origin: 3, slot: 'int',
  /** Its INSTANCE and RAY_DRAW, and the numbers of its material's stages. */
  placement: 'int', draw: 'int', scatter: 'int', veil: 'int',
  glow: 'int',
});

/** A mesh with a material. A RAY_IMAGE for each of the material's images follows it. */
export const RAY_DRAW = new WordRecord({
  indices: 'int',
  material: 'int',
  /** About how densely its area is sampled as a light. */
  emitterDensity: 1,
  ...(Object.fromEntries(ATTRIBUTES.map((name) => [name, 'int'])) as Record<Attribute, 'int'>),
});

export const RAY_IMAGE = new WordRecord({ texels: 'int', width: 'int', height: 'int' });

/** A node of a complete binary tree of lights, which is stored as a heap. Power falls with distance or does not. */
export const LIGHT_NODE = new WordRecord({
  center: 3,
  radiusSquared: 1,
  fallingPower: 1,
  steadyPower: 1,
  reachSquared: 1,
  /** In a leaf, the address of its LAMP or EMITTER. */
  light: 'int',
});

export const LAMP = new WordRecord({ record: 'int', directional: 1, rectangular: 1, shadowed: 1 });

// biome-ignore format: a line to a row
export const EMITTER = new WordRecord({
  corner: 3, instance: 'int',
  toSecond: 3, triangle: 'int',
  toThird: 3, density: 1,
});

/** A place in the sky's map, in texels, and the texel that it was drawn from. */
export const SKY_SAMPLE = new WordRecord({ place: 2, texel: 'int' });
/** The table of those is a square with this many to a side. */
export const SKY_SAMPLES_ACROSS = 128;

/** What holds for a whole picture, beside its FRAME. */
export const TRACE = new WordRecord({
  root: 'int',
  seed: 'int',
  mostBounces: 1,
  /** The depths between which the camera sees. */
  depths: 2,
  lensRadius: 1,
  focus: 1,
  lampTree: 'int',
  lampLevels: 1,
  emitterTree: 'int',
  emitterLevels: 1,
  skyTexels: 'int',
  skyWidth: 'int',
  skySamples: 'int',
  /** A texel's density is its brightness over this floor, times this scale. */
  skyFloor: 1,
  skyDensity: 1,
});

export type Ray = WordFields<typeof RAY>;
export type Path = WordFields<typeof PATH>;
export type ShadowRay = WordFields<typeof SHADOW_RAY>;
export type FilmPixel = WordFields<typeof FILM>;
