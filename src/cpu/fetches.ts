// How traced kernels read uniforms, textures and shadow maps from the machine's memory.
import { MAP_SLOTS } from '../scene/index.ts';
import { FRAME, MATERIAL, SHADOW_VIEW } from '../shading/layouts.ts';
import { type Mipmap as Levels, SKY_WRAP, sampleTrilinear, unpackSharedExponent } from '../shading/sampler.ts';
import {
  type Features,
  type FrameShader,
  holdsColor,
  type Look,
  type MapFeatures,
  type Shader,
} from '../shading/shader.ts';
import { SHADOW_TAPS } from '../shading/shadow.ts';
import {
  add,
  addIndex,
  addInt,
  andBits,
  each,
  type Index,
  type Int,
  mul,
  mulInt,
  shiftLeft,
  shiftRight,
  square,
  toFloat,
  toInt,
  type Vec4,
  xyz,
} from '../trace/index.ts';
import type { Fields, Layout, Sizes } from '../trace/layout.ts';
import { gather, gatherRow, loadIndex, loadUniform, mulIndex, splatIndex } from '../trace/wasm-memory.ts';
import { Draw, Job, MipLevel, Mipmap, Pass, Workspace } from './structs.ts';

/** A record's fields, each the same in every lane. */
export function uniformsAt<S extends Sizes>(layout: Layout<S>, address: Index): Fields<Layout<S>> {
  return layout.read((offset) => loadUniform('float', address, offset * 4));
}

/** The parts of a shader that belong to no material, as a kernel sees them from its workspace. */
export function frameShaderAt(workspace: Index, look: Look): FrameShader {
  const job = loadIndex(workspace, Workspace.at.job);
  const pass = loadIndex(workspace, Workspace.at.pass);
  // A cut-out is also interpolated for shadow maps, so the view is that of the pass.
  const frame = {
    ...uniformsAt(FRAME, loadIndex(job, Job.at.frame)),
    viewProjection: Array.from({ length: 16 }, (_, i) => loadUniform('float', pass, Pass.at.viewProjection + i * 4)),
    size: [loadUniform('float', pass, Pass.at.width), loadUniform('float', pass, Pass.at.height)] as const,
  };
  const fetch: FrameShader['fetch'] = {
    sky(at, level) {
      const levels = levelsAt(loadIndex(job, Job.at.skyMap), unpackSharedExponent);
      return xyz(sampleTrilinear(levels, SKY_WRAP, at, level));
    },
    shadowView: (index) =>
      uniformsAt(SHADOW_VIEW, addIndex(loadIndex(job, Job.at.shadowViews), mulIndex(index, SHADOW_VIEW.floats * 4))),
    shadowDepths(layer, [x, y]) {
      const rowBytes = shiftLeft(toInt(frame.shadowSize), 2);
      const row = mulInt(toInt(add(mul(layer, frame.shadowSize), y)), rowBytes);
      const rows = [addInt(addInt(row, shiftLeft(toInt(x), 2)), loadUniform('int', job, Job.at.shadowMaps))];
      while (rows.length < SHADOW_TAPS) rows.push(addInt(rows[rows.length - 1], rowBytes));
      return rows.flatMap((address) => [...gatherRow('float', address), gather('float', address, 4 * 4)]);
    },
  };
  return { look, frame, fetch };
}

export function shaderAt(workspace: Index, look: Look, features: Features): Shader {
  const draw = loadIndex(workspace, Workspace.at.draw);
  const fetchMap: Shader['fetchMap'] = (slot, at, level) => {
    const mipmap = loadIndex(draw, Draw.at.mipmaps + MAP_SLOTS.indexOf(slot) * 4);
    const roots = look.decodes && holdsColor(slot);
    const { wrap } = features.maps[slot] as MapFeatures;
    const levels = levelsAt(mipmap, (bits) => unpackBytes(bits, roots));
    const sum = sampleTrilinear(levels, wrap, at, level);
    return [...mul(xyz(sum), roots ? 1 / 255 ** 2 : 1 / 255), mul(sum[3], 1 / 255)];
  };
  const material = uniformsAt(MATERIAL, loadIndex(draw, Draw.at.material));
  return { ...frameShaderAt(workspace, look), features, material, fetchMap };
}

/** From 0 to 255, or to its square. Filtering is linear, so the scale is applied once, afterwards. */
function unpackBytes(bits: Int, roots: boolean): Vec4 {
  const [red, green, blue, alpha] = [0, 8, 16, 24].map((shift) => toFloat(andBits(shiftRight(bits, shift), 255)));
  return [...(roots ? each([red, green, blue], square) : ([red, green, blue] as const)), alpha];
}

function levelsAt(mipmap: Index, unpack: (bits: Int) => Vec4): Levels {
  const firstLevel = splatIndex(addIndex(mipmap, Mipmap.at.levels));
  return {
    lastLevel: loadUniform('float', mipmap, Mipmap.at.lastLevel),
    level(index) {
      const [start, width, height] = gatherRow('int', addInt(firstLevel, toInt(mul(index, MipLevel.bytes))));
      const rowBytes = shiftLeft(width, 2);
      return {
        size: [toFloat(width), toFloat(height)],
        texels(columns, rows) {
          const offsets = columns.map((column) => shiftLeft(toInt(column), 2));
          const starts = rows.map((row) => addInt(start, mulInt(toInt(row), rowBytes)));
          return starts.flatMap((row) => offsets.map((offset) => unpack(gather('int', addInt(row, offset)))));
        },
      };
    },
  };
}
