// The images that the shaders of a raster pass may read, apart from a material's own maps.
import type { Wrap } from '../scene/index.ts';
import type { TexelFormat } from './texel-formats.ts';

export interface PassInputKind {
  readonly format: TexelFormat;
  readonly wrap: readonly [Wrap, Wrap];
}

/** A sky's map goes all the way round, and ends at the poles. */
export const SKY_WRAP = ['repeat', 'clamp'] as const;

export const CLAMPED = ['clamp', 'clamp'] as const;

const KINDS = {
  /** The sky as it is seen and mirrored. */
  sky: { format: 'rgb9e5ufloat', wrap: SKY_WRAP },
  /** The sky as lobes of several widths gather it. */
  skyLight: { format: 'rgb9e5ufloat', wrap: SKY_WRAP },
  /** What lies behind glass: exposed and premultiplied light, without the background colour. */
  backdrop: { format: 'rgba16float', wrap: CLAMPED },
  /** The data view of the glass alone. */
  nearestGlass: { format: 'rgba16float', wrap: CLAMPED },
  /** The shadow maps of lights with a size, prefiltered. It is read texel by texel. */
  blockers: { format: 'rgba32float', wrap: CLAMPED },
  /** How much of its surroundings each surface in the picture sees. It is read texel by texel. */
  occlusion: { format: 'rgba32float', wrap: CLAMPED },
  /** The light that leaves the floor, seen from above. */
  floor: { format: 'rgba16float', wrap: CLAMPED },
  /** The scene as the ground mirrors it, from right to left. */
  mirrored: { format: 'rgba16float', wrap: CLAMPED },
} as const satisfies Record<string, PassInputKind>;

export type PassInput = keyof typeof KINDS;

export const PASS_INPUTS: Readonly<Record<PassInput, PassInputKind>> = KINDS;

export const PASS_INPUT_NAMES = /* @__PURE__ */ Object.keys(PASS_INPUTS) as readonly PassInput[];
