// Drawing into shadow maps, and reading them.

import { FRAME, SHADOW_VIEW } from '../shading/layouts.ts';
import { blocksLight } from '../shading/lighting.ts';
import type { FrameFields } from '../shading/shader.ts';
import { SHADOW_TAPS } from '../shading/shadow.ts';
import { add, div, type Float, type Vec2, type Vec4 } from '../trace/index.ts';
import { wgsl } from '../trace/wgsl.ts';
import type { Recording } from './bundles.ts';
import type { Context, Loaded } from './context.ts';
import { parts } from './fetches.ts';
import { depthAttachment } from './passes.ts';
import type { Stage } from './stages.ts';

const MATRIX_BYTES = 64;

const SHADOW_STAGE: Stage = {
  key: 'shadow',
  targets: [],
  samples: 1,
  shadows: true,
  writeFragment(body, shader, lit) {
    body.line(`if !${body.value(blocksLight(shader, lit, parts('in.pixel', 2)), 'mask')} { discard; }`);
  },
};

const CASTERS: Recording = {
  name: 'shadow',
  stage: SHADOW_STAGE,
  choose: (draws) => draws.filter((draw) => draw.castsShadow),
};

export function drawShadowMaps(context: Context, loaded: Loaded, encoder: GPUCommandEncoder): void {
  for (let layer = 0; layer < loaded.frame.shadows.count; layer++) {
    // One bundle serves every map, because the matrix is copied into its uniforms between passes.
    const matrixAt = (layer * SHADOW_VIEW.floats + SHADOW_VIEW.at.viewProjection) * 4;
    encoder.copyBufferToBuffer(
      loaded.shadowViews,
      matrixAt,
      loaded.shadowUniforms,
      FRAME.at.viewProjection * 4,
      MATRIX_BYTES,
    );
    const view = loaded.shadowMaps.texture.createView({ dimension: '2d', baseArrayLayer: layer });
    const pass = encoder.beginRenderPass({
      colorAttachments: [],
      depthStencilAttachment: depthAttachment(view, 'clear'),
    });
    pass.executeBundles([context.bundles.get(loaded, CASTERS)]);
    pass.end();
  }
}

export function shadowDepths(frame: FrameFields, layer: Float, corner: Vec2): Float[] {
  const gather = (right: number, down: number): Vec4 => {
    const [x, y] = div(add(corner, [right, down]), frame.shadowSize);
    const template = 'textureGather(shadowMaps, shadowSampler, vec2f($0, $1), i32($2)).wzxy';
    return parts(wgsl('opaque', template, ['float', x], ['float', y], ['float', layer]), 4);
  };
  // Each gather reads the 2x2 texels around a point.
  const squares = [1, 3, 5].map((down) => [1, 3, 5].map((right) => gather(right, down)));
  return Array.from({ length: SHADOW_TAPS ** 2 }, (_, tap) => {
    const [row, column] = [Math.floor(tap / SHADOW_TAPS), tap % SHADOW_TAPS];
    return squares[row >> 1][column >> 1][(row & 1) * 2 + (column & 1)];
  });
}
