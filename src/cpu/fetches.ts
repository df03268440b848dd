// How kernels read uniforms, textures and shadow maps from the machine's memory.
import {
  add,
  addIndex,
  addInt,
  each,
  type Float,
  type Index,
  type Int,
  mul,
  mulInt,
  shiftLeft,
  toInt,
  type Vec2,
  type Vec4,
} from '../language/index.ts';
import type { Fields, Layout, Sizes } from '../language/layout.ts';
import { gather, gatherRow, loadIndex, loadUniform, mulIndex } from '../language/wasm-memory.ts';
import type { ImageReader } from '../shading/filters/kernel.ts';
import { FRAME, SHADOW_VIEW } from '../shading/layouts.ts';
import { PASS_INPUT_NAMES, PASS_INPUTS, type PassInput } from '../shading/pass-inputs.ts';
import { sampleTrilinear } from '../shading/sampler.ts';
import type { FrameShader, MapFeatures, MaterialFeatures, PassFeatures, Shader } from '../shading/shader.ts';
import { SHADOW_TAPS } from '../shading/shadow-footprint.ts';
import type { TexelFormat } from '../shading/texel-formats.ts';
import { Draw, FrameState, Mipmap, TileGrid, Workspace } from './structs.ts';
import { codecOf, readerAt, unscaledLevels } from './texels.ts';

/** A record's fields, each the same in every lane. */
export function uniformsAt<S extends Sizes>(layout: Layout<S>, address: Index): Fields<Layout<S>> {
  return layout.read((offset) => loadUniform('float', address, offset * 4));
}

function sampleMipmap(mipmap: Index, format: TexelFormat, wrap: MapFeatures['wrap'], at: Vec2, level: Float): Vec4 {
  return mul(sampleTrilinear(unscaledLevels(mipmap, format), wrap, at, level), codecOf(format).scale);
}

/** `Fetches.shadowDepths`, for maps that start at an address. */
export function shadowDepthsAt(maps: Int, side: Float, layer: Float, [x, y]: Vec2): Float[] {
  const rowBytes = shiftLeft(toInt(side), 2);
  const row = mulInt(toInt(add(mul(layer, side), y)), rowBytes);
  const rows = [addInt(addInt(row, shiftLeft(toInt(x), 2)), maps)];
  while (rows.length < SHADOW_TAPS) rows.push(addInt(rows[rows.length - 1], rowBytes));
  return rows.flatMap((address) => [...gatherRow('float', address), gather('float', address, 4 * 4)]);
}

/** The parts of a shader that belong to no material, as a kernel sees them from its workspace. */
export function frameShaderAt(workspace: Index, pass: PassFeatures): FrameShader {
  const state = loadIndex(workspace, Workspace.at.frameState);
  const grid = loadIndex(workspace, Workspace.at.grid);
  const ofGrid = (offset: number): Float => loadUniform('float', grid, offset);
  // A cut-out is also interpolated for shadow maps, so the view is that of what is being drawn.
  const frame = {
    ...uniformsAt(FRAME, loadIndex(state, FrameState.at.frame)),
    viewProjection: Array.from({ length: 16 }, (_, i) => ofGrid(TileGrid.at.viewProjection + i * 4)),
    shadowChannel: each([0, 4, 8], (offset) => ofGrid(TileGrid.at.shadowChannel + (offset as number))),
    size: [ofGrid(TileGrid.at.width), ofGrid(TileGrid.at.height)] as const,
  };
  const inputAt = (name: PassInput): Index =>
    loadIndex(state, FrameState.at.inputs + PASS_INPUT_NAMES.indexOf(name) * 4);
  const firstLevel = (name: PassInput): ImageReader =>
    readerAt(inputAt(name), Mipmap.at.levels, PASS_INPUTS[name].format);
  const fetch: FrameShader['fetch'] = {
    image: (name, at, level) =>
      sampleMipmap(inputAt(name), PASS_INPUTS[name].format, PASS_INPUTS[name].wrap, at, level),
    texel: (name, texel) => firstLevel(name).load(texel),
    shadowView(index) {
      const views = loadIndex(state, FrameState.at.shadowViews);
      return uniformsAt(SHADOW_VIEW, addIndex(views, mulIndex(index, SHADOW_VIEW.floats * 4)));
    },
    shadowDepths: (layer, corner) =>
      shadowDepthsAt(loadUniform('int', state, FrameState.at.shadowMaps), frame.shadowSize, layer, corner),
  };
  return { pass, frame, fetch };
}

export function shaderAt(workspace: Index, pass: PassFeatures, features: MaterialFeatures): Shader {
  const draw = loadIndex(workspace, Workspace.at.draw);
  const material = loadIndex(draw, Draw.at.material);
  return {
    ...frameShaderAt(workspace, pass),
    features,
    materialFloat: (offset) => loadUniform('float', material, offset * 4),
    fetchMap(slot, at, level) {
      const { image, wrap, isSrgb } = features.maps[slot] as MapFeatures;
      const mipmap = loadIndex(draw, Draw.at.mipmaps + image * 4);
      return sampleMipmap(mipmap, isSrgb ? 'rgba8unorm-srgb' : 'rgba8unorm', wrap, at, level);
    },
  };
}
