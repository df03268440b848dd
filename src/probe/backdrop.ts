import { CpuBackend } from '../cpu/backend.ts';
import { blurPasses } from '../frame/backdrop.ts';
import type { Frame } from '../frame/frame.ts';
import type { Image } from '../frame/images.ts';
import { texelBytes } from '../shading/texel-formats.ts';

let drawn = 0;

function needsNoThread(): never {
  throw new Error('a backend of one blocking thread starts no other');
}

/** Runs a frame's passes as far as its backdrop, on the calling thread, and gives an image that holds the result. */
export async function drawBackdrop(frame: Frame, backdrop: Image): Promise<Image> {
  const { width, height, format } = backdrop;
  const last = frame.passes.findIndex((pass) => pass.kind === 'raster' && pass.output === backdrop);
  const data = new Uint8Array(width * height * texelBytes(format));
  const backend = new CpuBackend({ threads: 1, blocking: true, sharesMemory: true, startThread: needsNoThread });
  try {
    await backend.draw({ ...frame, passes: frame.passes.slice(0, last + 1), output: backdrop }, data);
  } finally {
    backend.dispose();
  }
  const image: Image = {
    ...backdrop,
    name: `backdrop ${++drawn}`,
    picture: { width, height, data },
    bake: () => blurPasses(image),
  };
  return image;
}
