// Render passes that cover the whole target with one triangle.
import type { Vec4 } from '../language/index.ts';
import { WgslBody } from '../language/wgsl.ts';

export const FULL_SCREEN = `
struct Screen { @builtin(position) pixel: vec4f, @location(0) @interpolate(flat) instance: u32 }
@vertex fn vertex(@builtin(vertex_index) corner: u32, @builtin(instance_index) instance: u32) -> Screen {
  return Screen(vec4f(f32(corner & 1) * 4 - 1, f32(corner >> 1) * 4 - 1, 0, 1), instance);
}`;

export function fullScreenShader(color: Vec4, declarations = ''): string {
  const body = new WgslBody();
  const result = body.vector(color);
  return `${FULL_SCREEN}${declarations}
@fragment fn fragment(in: Screen) -> @location(0) vec4f {
${body.text()}
return ${result};
}`;
}

export function clearing(view: GPUTextureView): GPURenderPassColorAttachment {
  return { view, loadOp: 'clear', storeOp: 'store' };
}

export function depthAttachment(view: GPUTextureView, depthLoadOp: GPULoadOp): GPURenderPassDepthStencilAttachment {
  return { view, depthLoadOp, depthClearValue: 0, depthStoreOp: 'store' };
}

export function drawFullScreen(
  pass: GPURenderPassEncoder,
  pipeline: GPURenderPipeline,
  groups: readonly GPUBindGroup[],
  instances = 1,
): void {
  pass.setPipeline(pipeline);
  for (const [index, group] of groups.entries()) pass.setBindGroup(index, group);
  pass.draw(3, instances);
}

/** A whole render pass of that one triangle. */
export function fillTarget(
  encoder: GPUCommandEncoder,
  target: GPUTextureView,
  pipeline: GPURenderPipeline,
  groups: readonly GPUBindGroup[],
  instances = 1,
): void {
  const pass = encoder.beginRenderPass({ colorAttachments: [clearing(target)] });
  drawFullScreen(pass, pipeline, groups, instances);
  pass.end();
}
