import { CpuBackend } from '../cpu/backend.ts';
import { blurPasses } from '../frame/backdrop.ts';
import type { Frame } from '../frame/frame.ts';
import type { Image } from '../frame/images.ts';
import { texelBytes } from '../shading/texel-formats.ts';

let drawn = 0;

function needsNoThread(): never {
  throw new Error('a backend of one blocking thread starts no other');
}

/** Runs a frame's passes on the calling thread, up to the one at `last`, and gives an image that holds what it wrote. */
async function drawAsFarAs(frame: Frame, last: number, output: Image): Promise<Image> {
  const { width, height, format } = output;
  const data = new Uint8Array(width * height * texelBytes(format));
  const backend = new CpuBackend({ threads: 1, blocking: true, sharesMemory: true, startThread: needsNoThread });
  try {
    await backend.draw({ ...frame, passes: frame.passes.slice(0, last + 1), output }, data);
  } finally {
    backend.dispose();
  }
  return { ...output, name: `${output.name} ${++drawn}`, picture: { width, height, data } };
}

export async function drawBackdrop(frame: Frame, backdrop: Image): Promise<Image> {
  const last = frame.passes.findIndex((pass) => pass.kind === 'raster' && pass.output === backdrop);
  const image: Image = { ...(await drawAsFarAs(frame, last, backdrop)), bake: () => blurPasses(image) };
  return image;
}

export function drawBlockers(frame: Frame, blockers: Image): Promise<Image> {
  const last = frame.passes.findLastIndex((pass) => pass.kind === 'image' && pass.output.image === blockers);
  return drawAsFarAs(frame, last, blockers);
}
