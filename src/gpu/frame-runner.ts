// One frame on the GPU: compile what its passes need, and then submit them all without waiting.
import type { Pass } from '../frame/passes.ts';
import type { Context, Encode, Loaded } from './context.ts';
import { prepareRasterPass } from './raster-pass.ts';
import { type Output, prepareCopy } from './resolve.ts';

type Submit = () => void;

/** Leaves the frame's output in its image, or else on a canvas. */
export async function submitFrame(context: Context, loaded: Loaded, canvas?: Output): Promise<void> {
  const { images } = context;
  const { passes, output } = loaded.frame;
  const steps = [...images.unbaked, ...passes].map((pass) => preparePass(context, loaded, pass, canvas));
  if (canvas && passes.at(-1)?.kind === 'image') {
    steps.push(
      submitting(context, prepareCopy(context, context.forPass(loaded, { output }), images.get(output).view, canvas)),
    );
  }
  for (const submit of await Promise.all(steps)) submit();
  images.markBaked();
}

/** It is async so that a failure here cannot leave the passes before it unwatched. */
async function preparePass(context: Context, loaded: Loaded, pass: Pass, canvas?: Output): Promise<Submit> {
  if (pass.kind === 'image') return (await import('./image-passes.ts')).prepareImagePass(context, loaded, pass);
  if (pass.kind === 'shadows')
    return submitting(context, (await import('./shadows.ts')).prepareShadowMaps(context, loaded, pass));
  const { output } = pass;
  const image: Output = {
    format: output.format,
    premultiplied: false,
    view: () => context.images.get(output).texture.createView({ mipLevelCount: 1 }),
  };
  const bound = context.forPass(loaded, pass);
  return submitting(
    context,
    prepareRasterPass(context, bound, pass, (output === loaded.frame.output && canvas) || image),
  );
}

async function submitting({ device }: Context, prepared: Promise<Encode>): Promise<Submit> {
  const encode = await prepared;
  return () => {
    const encoder = device.createCommandEncoder();
    encode(encoder);
    device.queue.submit([encoder.finish()]);
  };
}
