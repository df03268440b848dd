import { between, type Check, flag, oneOf, positive, type Vector2, vector2 } from './checks.ts';
import type { ColorSpace } from './color.ts';
import { invalid } from './errors.ts';
import { checkLimit } from './limits.ts';
import { assign, clock, Tracked, track } from './tracked.ts';

export const TERMS = ['emissive', 'ambient', 'diffuse', 'specular'] as const;
export const VIEWS = [
  'lit',
  'highlights',
  'base-color',
  'specular-intensity',
  'shininess',
  'depth',
  'normal',
  'view-normal',
  'position',
  'view-position',
  'id',
  'light-count',
  'wireframe',
] as const;
export const TONE_MAPPINGS = ['neutral', 'agx', 'aces', 'none'] as const;
export const PIPELINES = ['forward', 'deferred'] as const;

export type Term = (typeof TERMS)[number];
export type View = (typeof VIEWS)[number];
export type ToneMapping = (typeof TONE_MAPPINGS)[number];
export type Pipeline = (typeof PIPELINES)[number];

export type SettingsOptions = Partial<Omit<RenderSettings, keyof Tracked>>;

/** How a scene is drawn: the `render` key of a scene file. A call to `render` can override each of these. */
export class RenderSettings extends Tracked {
  /** Width and height in pixels. */
  declare size: Vector2;
  declare colorSpace: ColorSpace;
  /** `'neutral'` is Khronos PBR Neutral, `'agx'` and `'aces'` are filmic, and `'none'` clamps. */
  declare toneMapping: ToneMapping;
  /** Multiplies the light before tone mapping. */
  declare exposure: number;
  /** How much bright light spreads around itself, from 0 to 1. */
  declare bloom: number;
  declare viewer: 'local' | 'infinite';
  declare antialias: boolean;
  declare shadows: boolean;
  /** Adds a ground under the scene that shows only the shadows on it. */
  declare ground: boolean;
  /** Keeps the rig and the studio where they are for the default view, so that they do not follow the camera. */
  declare fixedLighting: boolean;
  /** How strongly that ground mirrors the scene, from 0 to 1. */
  declare groundReflection: number;
  declare pipeline: Pipeline;
  declare view: View;
  /** The terms of the lighting equation that the lit view adds up. */
  declare terms: readonly Term[];

  constructor(options: SettingsOptions = {}) {
    super();
    assign(this, options);
  }

  /** Settings are no resource: a change here makes nobody look through meshes and materials. */
  override changed(): void {
    this.version = ++clock.now;
  }
}

const size: Check<Vector2> = (value, name) => {
  const sides = vector2(value, name);
  if (!sides.every((side) => Number.isInteger(side) && side > 0)) invalid(name, 'two whole numbers above 0', value);
  checkLimit('pixels', Math.max(...sides), "the picture's longer side");
  return sides;
};

const terms: Check<readonly Term[]> = (value, name) =>
  Array.isArray(value)
    ? Object.freeze(value.map((term) => oneOf(TERMS)(term, `each of ${name}`)))
    : invalid(name, 'an array', value);

track(RenderSettings, {
  size: [[1024, 768], size],
  colorSpace: ['srgb', oneOf(['srgb', 'none'])],
  toneMapping: ['neutral', oneOf(TONE_MAPPINGS)],
  exposure: [1, positive],
  bloom: [0, between(0, 1)],
  viewer: ['local', oneOf(['local', 'infinite'])],
  antialias: [true, flag],
  shadows: [true, flag],
  ground: [false, flag],
  fixedLighting: [false, flag],
  groundReflection: [0, between(0, 1)],
  pipeline: ['forward', oneOf(PIPELINES)],
  view: ['lit', oneOf(VIEWS)],
  terms: [TERMS, terms],
});
