// What shaders can bind. A binding is declared once, for WGSL and for its layout.
import { FRAME, LIGHT, MATERIAL } from '../shading/layouts.ts';
import { Layout } from '../trace/layout.ts';
import { STAGE } from './usage.ts';

export interface Binding {
  /** What follows `var` in WGSL. */
  readonly wgsl: string;
  readonly entry: Omit<GPUBindGroupLayoutEntry, 'binding'>;
}

/** The loops over up to this many lights are written out, and read uniforms, which is faster than reading storage. */
export const MOST_UNROLLED = 8;

/** The axes of the light grid that are not the screen's. */
export const GRID_PLANES = 3;

/** What this backend adds to the FRAME record. */
export const LIGHTING = new Layout({
  /** A copy of the first LIGHT records. */
  firstLights: MOST_UNROLLED * LIGHT.floats,
  /** The last LIGHT record, for the fields that the other culled lights share with it. */
  typicalLight: LIGHT.floats,
  /** Each light group's first record and count. */
  groups: 12,
  /** The culled lights' grid: see LightGrid. */
  planes: GRID_PLANES * 4,
  maskWords: 1,
});

export const visibleTo = (visibility: number, wgsl: string, entry: object): Binding => ({
  wgsl,
  entry: { visibility, ...entry },
});

const uniform = (name: string, floats: number): Binding =>
  visibleTo(STAGE.both, `<uniform> ${name}: array<vec4f, ${floats / 4}>`, { buffer: {} });

const storage = (name: string, type: string, visibility: number = STAGE.both): Binding =>
  visibleTo(visibility, `<storage> ${name}: array<${type}>`, { buffer: { type: 'read-only-storage' } });

export const filteredTexture = (name: string): Binding[] => [
  visibleTo(STAGE.both, ` ${name}: texture_2d<f32>`, { texture: {} }),
  visibleTo(STAGE.both, ` ${name}Sampler: sampler`, { sampler: {} }),
];

/** A target of an earlier pass, read sample by sample. */
export function loadedTexture(name: string, kind: 'f32' | 'u32' | 'depth', multisampled: boolean): Binding {
  const shape = multisampled ? 'multisampled_2d' : '2d';
  const type = kind === 'depth' ? `texture_depth_${shape}` : `texture_${shape}<${kind}>`;
  const sampleType = { f32: 'unfilterable-float', u32: 'uint', depth: 'depth' }[kind];
  return visibleTo(STAGE.fragment, ` ${name}: ${type}`, { texture: { sampleType, multisampled } });
}

export const FRAME_BINDINGS: readonly Binding[] = [
  uniform('frame', FRAME.floats + LIGHTING.floats),

  storage('lights', 'vec4f'),
  storage('lightMasks', 'u32', STAGE.fragment),
  storage('shadowViews', 'vec4f'),
  visibleTo(STAGE.both, ' shadowMaps: texture_depth_2d_array', {
    texture: { sampleType: 'depth', viewDimension: '2d-array' },
  }),
  visibleTo(STAGE.both, ' shadowSampler: sampler', { sampler: { type: 'non-filtering' } }),
  ...filteredTexture('sky'),
];

export function materialBindings(slots: Iterable<string>): Binding[] {
  return [uniform('material', MATERIAL.floats), ...[...slots].flatMap(filteredTexture)];
}

/** Lines and points fetch their own vertices. */
export const MESH_BINDINGS: readonly Binding[] = [storage('mesh', 'u32', STAGE.vertex)];

export function declare(groups: readonly (readonly Binding[])[]): string {
  const lines = groups.flatMap((bindings, group) =>
    bindings.map(({ wgsl }, i) => `@group(${group}) @binding(${i}) var${wgsl};`),
  );
  return lines.join('\n');
}
