import { CASTING, type ShadowPass } from '../frame/passes.ts';
import { FRAME, SHADOW_VIEW } from '../shading/layouts.ts';
import type { Context, Encode, Loaded } from './context.ts';
import { depthAttachment } from './full-screen.ts';
import type { MeshPass } from './mesh-pass.ts';
import { alignedRowBytes, BUFFER } from './usage.ts';

/** A SHADOW_VIEW starts with the fields of the FRAME that differ from map to map. */
const VIEW_BYTES = (SHADOW_VIEW.sizes.viewProjection + SHADOW_VIEW.sizes.shadowChannel) * 4;

const CASTERS = {
  key: 'shadow',
  features: CASTING,
  targets: [],
  samples: 1,
  isShadowMap: true,
  takes: () => true,
  shade: () => [],
};

export async function prepareShadowMaps(context: Context, loaded: Loaded, pass: ShadowPass): Promise<Encode> {
  const { scratch, recorder, images } = context;
  const { takes, maps, output } = pass;
  const { size, count } = maps;
  const { uniforms, frameGroup } = context.forShadowMaps(loaded);
  const views = scratch.upload(`the views for ${takes}`, maps.views, BUFFER.copyFrom);
  const { texture } = output ? context.depths(output.name, [size, size, count]) : loaded.shadowMaps;
  const casters: MeshPass = { ...CASTERS, set: takes };
  const draw = await recorder.get(takes, casters, { instances: loaded.instances, frameGroup });
  return (encoder) => {
    for (let layer = 0; layer < count; layer++) {
      // One bundle serves every map, because the view is copied into its uniforms between passes.
      const matrixAt = (layer * SHADOW_VIEW.floats + SHADOW_VIEW.at.viewProjection) * 4;
      encoder.copyBufferToBuffer(views, matrixAt, uniforms, FRAME.at.viewProjection * 4, VIEW_BYTES);
      const view = texture.createView({ dimension: '2d', baseArrayLayer: layer });
      const target = encoder.beginRenderPass({
        colorAttachments: [],
        depthStencilAttachment: depthAttachment(view, 'clear'),
      });
      draw(target);
      target.end();
    }
    if (!output) return;
    // Depths can reach a colour image only by way of a buffer.
    const bytesPerRow = alignedRowBytes(size * 4);
    const buffer = scratch.buffer(output.name, bytesPerRow * output.height, BUFFER.copyFrom);
    encoder.copyTextureToBuffer({ texture }, { buffer, bytesPerRow, rowsPerImage: size }, [size, size, count]);
    encoder.copyBufferToTexture({ buffer, bytesPerRow }, images.get(output), [size, output.height]);
  };
}
