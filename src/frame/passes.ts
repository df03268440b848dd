// A frame is a plain list of passes over named images, which a backend runs in order.
import type { PassInput } from '../shading/pass-inputs.ts';
import type { PassFeatures } from '../shading/shader.ts';
import type { DrawSet } from './draws.ts';
import type { Image, ImagePass } from './images.ts';
import type { ShadowMaps } from './shadows.ts';

/** Draws the depth of some draws into square maps. */
export interface ShadowPass {
  readonly kind: 'shadows';
  readonly takes: DrawSet;
  readonly maps: Pick<ShadowMaps, 'views' | 'count' | 'size'>;
  /** Holds the maps from the top down. Without it, they are the frame's shadow maps. */
  readonly output?: Image;
}

/** What a shadow pass draws with. It lights nothing, so no change to a frame's lights or settings gives it new shaders. */
export const CASTING: PassFeatures = {
  view: 'lit',
  terms: [],
  infiniteViewer: true,
  encodes: false,
  toneMapping: undefined,
  transparent: false,
  addsLight: false,
  glass: 'casting',
  tintsShadows: false,
  sky: 'none',
  environmentLights: 'nothing',
  lights: [],
};

export type PassInputs = Readonly<Partial<Record<PassInput, Image>>>;

/** How the camera's view is drawn, but for where to. */
export interface Drawing {
  readonly features: PassFeatures;
  readonly inputs: PassInputs;
  readonly antialias: boolean;
  readonly showsSky: boolean;
  readonly takes: DrawSet;
  /** A FRAME record, where it is not the frame's. */
  readonly uniforms?: Float32Array;
}

/** Draws the scene: shades and blends its samples, tone-maps each, and averages those of a pixel. */
export interface RasterPass extends Drawing {
  readonly kind: 'raster';
  /** Whether it also finishes the picture. If not, its output is premultiplied, linear and without a background. */
  readonly presents: boolean;
  readonly output: Image;
  /** Equal for passes that run the same shaders. */
  readonly key: string;
}

export type Pass = ShadowPass | RasterPass | ImagePass;

export interface PassList {
  readonly passes: readonly Pass[];
  /** What the last pass writes. */
  readonly output: Image;
}

export function rasterPass(drawing: Drawing, output: Image, presents = false): RasterPass {
  const key = JSON.stringify([drawing.features, drawing.takes, presents, output.format]);
  return { ...drawing, kind: 'raster', presents, output, key };
}

/** The same drawing, with its light kept as it is. */
export function inLinearLight(drawing: Drawing): Drawing {
  return { ...drawing, features: { ...drawing.features, encodes: false, toneMapping: undefined } };
}

export function rasterPassesOf({ passes }: PassList): RasterPass[] {
  return passes.filter((pass) => pass.kind === 'raster');
}
