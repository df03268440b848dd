// What shaders can bind. A binding is declared once, for WGSL and for its layout.

import { Layout } from '../language/layout.ts';
import { FRAME, MATERIAL, PLACEMENT } from '../shading/layouts.ts';
import { CLAMPED, PASS_INPUT_NAMES, PASS_INPUTS, type PassInput, SKY_WRAP } from '../shading/pass-inputs.ts';
import type { MapFeatures, MaterialFeatures } from '../shading/shader.ts';
import { STAGE } from './usage.ts';

export interface Binding {
  /** What follows `var` in WGSL. */
  readonly wgsl: string;
  readonly entry: Omit<GPUBindGroupLayoutEntry, 'binding'>;
}

/** The axes of the light grid that are not the screen's. */
export const GRID_PLANES = 3;

/** What this backend adds to the FRAME record. */
export const LIGHTING = new Layout({
  /** Each light group's first record and count. */
  groups: 24,
  /** The culled lights' grid: see LightGrid. */
  planes: GRID_PLANES * 4,
  maskWords: 1,
});

export const visibleTo = (visibility: number, wgsl: string, entry: object): Binding => ({
  wgsl,
  entry: { visibility, ...entry },
});

export const uniform = (name: string, floats: number, visibility: number = STAGE.both): Binding =>
  visibleTo(visibility, `<uniform> ${name}: array<vec4f, ${floats / 4}>`, { buffer: {} });

export const storage = (name: string, type: string, visibility: number = STAGE.both): Binding =>
  visibleTo(visibility, `<storage> ${name}: array<${type}>`, { buffer: { type: 'read-only-storage' } });

const filteredTexture = (name: string, visibility: number = STAGE.both): Binding =>
  visibleTo(visibility, ` ${name}: texture_2d<f32>`, { texture: {} });

const sampler = (name: string, visibility: number = STAGE.both): Binding =>
  visibleTo(visibility, ` ${name}: sampler`, { sampler: {} });

/** What an earlier pass wrote, read texel by texel or sample by sample. */
export function loadedTexture(
  name: string,
  kind: 'f32' | 'u32' | 'depth',
  multisampled: boolean,
  visibility: number = STAGE.fragment,
): Binding {
  const shape = multisampled ? 'multisampled_2d' : '2d';
  const type = kind === 'depth' ? `texture_depth_${shape}` : `texture_${shape}<${kind}>`;
  const sampleType = { f32: 'unfilterable-float', u32: 'uint', depth: 'depth' }[kind];
  return visibleTo(visibility, ` ${name}: ${type}`, { texture: { sampleType, multisampled } });
}

export const shadowMaps = (visibility: number): Binding =>
  visibleTo(visibility, ' shadowMaps: texture_depth_2d_array', {
    texture: { sampleType: 'depth', viewDimension: '2d-array' },
  });

/** Not every adapter can filter 32-bit floats. */
const passInput = (name: PassInput): Binding =>
  PASS_INPUTS[name].format === 'rgba32float'
    ? loadedTexture(`${name}Image`, 'f32', false, STAGE.both)
    : filteredTexture(`${name}Image`);

export const INPUT_WRAPS = [SKY_WRAP, CLAMPED];

export const FRAME_BINDINGS: readonly Binding[] = [
  uniform('frame', FRAME.floats + LIGHTING.floats),
  storage('lights', 'vec4f'),
  storage('lightMasks', 'i32', STAGE.fragment),
  storage('shadowViews', 'vec4f'),
  shadowMaps(STAGE.both),
  visibleTo(STAGE.both, ' shadowSampler: sampler', { sampler: { type: 'non-filtering' } }),
  ...INPUT_WRAPS.map((wrap) => sampler(`input_${samplerName(wrap)}`)),
  ...PASS_INPUT_NAMES.map(passInput),
];

export function samplerName([across, down]: MapFeatures['wrap']): string {
  return `${across}_${down}`;
}

/** The different ways in which a material's maps wrap. Maps share samplers and images, since a shader has only 16 of each. */
export function wrapsOf({ maps }: MaterialFeatures): MapFeatures['wrap'][] {
  return [...new Map(Object.values(maps).map(({ wrap }) => [samplerName(wrap), wrap])).values()];
}

/** Its record, its images, and then its samplers. */
export function materialBindings(features: MaterialFeatures): Binding[] {
  const maps = Object.values(features.maps);
  return [
    uniform('material', MATERIAL.floats + maps.length * PLACEMENT.floats),
    ...Array.from(new Set(maps.map(({ image }) => image)), (image) => filteredTexture(`map${image}`, STAGE.fragment)),
    ...wrapsOf(features).map((wrap) => sampler(samplerName(wrap), STAGE.fragment)),
  ];
}

/** Lines and points fetch their own vertices. */
export const MESH_BINDINGS: readonly Binding[] = [storage('mesh', 'u32', STAGE.vertex)];

export function declare(groups: readonly (readonly Binding[])[]): string {
  const lines = groups.flatMap((bindings, group) =>
    bindings.map(({ wgsl }, i) => `@group(${group}) @binding(${i}) var${wgsl};`),
  );
  return lines.join('\n');
}
