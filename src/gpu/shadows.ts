import { FRAME, SHADOW_VIEW } from '../shading/layouts.ts';
import type { Context, Encode, Loaded } from './context.ts';
import { depthAttachment } from './full-screen.ts';
import type { MeshPass } from './mesh-pass.ts';

const MATRIX_BYTES = 64;

/** It lights nothing, so no change to a frame's lights or settings gives it new pipelines. */
const CASTERS: MeshPass = {
  key: 'shadow',
  features: {
    view: 'lit',
    terms: [],
    infiniteViewer: true,
    encodes: false,
    toneMapping: undefined,
    transparent: false,
    sky: 'none',
    lights: [],
  },
  targets: [],
  samples: 1,
  isShadowMap: true,
  takes: (draw) => draw.castsShadow,
  shade: () => [],
};

export async function prepareShadowMaps({ recorder }: Context, loaded: Loaded): Promise<Encode> {
  const { frame, instances, shadowGroup, shadowViews, shadowUniforms, shadowMaps } = loaded;
  const draw = await recorder.get('shadow', CASTERS, { instances, frameGroup: shadowGroup });
  return (encoder) => {
    for (let layer = 0; layer < frame.shadows.count; layer++) {
      // One bundle serves every map, because the matrix is copied into its uniforms between passes.
      const matrixAt = (layer * SHADOW_VIEW.floats + SHADOW_VIEW.at.viewProjection) * 4;
      encoder.copyBufferToBuffer(shadowViews, matrixAt, shadowUniforms, FRAME.at.viewProjection * 4, MATRIX_BYTES);
      const view = shadowMaps.texture.createView({ dimension: '2d', baseArrayLayer: layer });
      const target = encoder.beginRenderPass({
        colorAttachments: [],
        depthStencilAttachment: depthAttachment(view, 'clear'),
      });
      draw(target);
      target.end();
    }
  };
}
