// Chooses a frame's passes: what lies behind glass, the picture, bloom, and averaging down.
import { bloomKernel } from '../shading/filters/bloom.ts';
import { downsampleKernel } from '../shading/filters/downsample.ts';
import type { TexelFormat } from '../shading/texel-formats.ts';
import { glowPasses } from './bloom.ts';
import { type Image, levelOf, namedImage } from './images.ts';
import { type Drawing, inLinearLight, type Pass, type PassList, rasterPass } from './passes.ts';
import { type Product, type Request, rasterSize } from './request.ts';

export interface PassContext {
  readonly drawing: Drawing;
  /** The passes that the drawing needs. */
  readonly before: readonly Pass[];
  /** Those that draw what lies behind glass. */
  readonly behind: PassList | undefined;
  readonly background: readonly number[];
}

const FORMATS: Record<Product, TexelFormat> = { picture: 'rgba8unorm', light: 'rgba32float', data: 'rgba32float' };

export function passesFor(request: Request, context: PassContext): PassList {
  const { drawing, before, behind } = context;
  const inputs = behind ? { ...drawing.inputs, backdrop: behind.output } : drawing.inputs;
  const output = namedImage('the picture', request.settings.size, FORMATS[request.product]);
  const finishing = picturePasses(request, { ...context, drawing: { ...drawing, inputs } }, output);
  return { output, passes: [...before, ...(behind ? behind.passes : []), ...finishing] };
}

function picturePasses(request: Request, context: PassContext, output: Image): Pass[] {
  const { supersample, product } = request;
  if (supersample === 1) return toneMappedPasses(request, context, output, product !== 'data');
  const large = namedImage('the supersampled picture', rasterSize(request), 'rgba16float');
  return [
    ...toneMappedPasses(request, context, large, false),
    {
      kind: 'image',
      kernel: downsampleKernel(supersample, context.drawing.features),
      inputs: [levelOf(large)],
      uniforms: [...context.background, supersample],
      output: levelOf(output),
    },
  ];
}

function toneMappedPasses(
  request: Request,
  { drawing, background }: PassContext,
  output: Image,
  presents: boolean,
): Pass[] {
  const { bloom } = request.settings;
  if (bloom === 0 || drawing.features.view !== 'lit') return [rasterPass(drawing, output, presents)];
  const light = namedImage("the picture's light", rasterSize(request), 'rgba16float');
  const glow = glowPasses(light);
  return [
    rasterPass(inLinearLight(drawing), light),
    ...glow.passes,
    {
      kind: 'image',
      kernel: bloomKernel(drawing.features, presents),
      inputs: [levelOf(light), levelOf(glow.output)],
      uniforms: [...background, bloom],
      output: levelOf(output),
    },
  ];
}
