import { CASTING } from '../frame/passes.ts';
import { FRAME, SHADOW_VIEW } from '../shading/layouts.ts';
import type { Context, Encode, Loaded } from './context.ts';
import { depthAttachment } from './full-screen.ts';
import type { MeshPass } from './mesh-pass.ts';

/** A SHADOW_VIEW starts with the fields of the FRAME that differ from map to map. */
const VIEW_BYTES = (SHADOW_VIEW.sizes.viewProjection + SHADOW_VIEW.sizes.shadowChannel) * 4;

const CASTERS: MeshPass = {
  key: 'shadow',
  features: CASTING,
  targets: [],
  samples: 1,
  isShadowMap: true,
  takes: (_, draw) => draw.castsShadow,
  shade: () => [],
};

export async function prepareShadowMaps(context: Context, loaded: Loaded): Promise<Encode> {
  const { frame, instances, shadowViews, shadowMaps } = loaded;
  const { uniforms, frameGroup } = context.forShadowMaps(loaded);
  const draw = await context.recorder.get('shadow', CASTERS, { instances, frameGroup });
  return (encoder) => {
    for (let layer = 0; layer < frame.shadows.count; layer++) {
      // One bundle serves every map, because the view is copied into its uniforms between passes.
      const matrixAt = (layer * SHADOW_VIEW.floats + SHADOW_VIEW.at.viewProjection) * 4;
      encoder.copyBufferToBuffer(shadowViews, matrixAt, uniforms, FRAME.at.viewProjection * 4, VIEW_BYTES);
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
