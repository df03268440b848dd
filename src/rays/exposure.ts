// One picture that is being traced.
import type { Frame } from '../frame/frame.ts';
import { type Image, levelOf, namedImage } from '../frame/images.ts';
import type { Drawing } from '../frame/passes.ts';
import { DRAW_DAYLIGHT } from '../shading/filters/sky-blur.ts';
import { DAYLIGHT, FRAME } from '../shading/layouts.ts';

/** Every setting of the path tracer, checked. */
export interface TraceSettings {
  readonly samples: number;
  readonly tolerance: number;
  readonly seed: number;
  readonly bounces: number;
  readonly denoise: boolean;
  readonly timeLimit: number;
  readonly aperture: number;
}

export interface Exposure {
  readonly frame: Frame;
  /** How the rasteriser would have drawn it. */
  readonly drawing: Drawing;
  readonly options: TraceSettings;
  readonly bloom: number;
  /** The depth that is sharp, in frame units. */
  readonly focus: number;
  readonly signal: AbortSignal | undefined;
}

/** The procedural sky is drawn into a map that shows its sun and its clouds, or that only lights. */
const DAYLIGHT_WIDTHS = { shown: 2048, hidden: 1024 };

/** The map of a sky that gives any light. */
export function skyMapOf({ frame: { uniforms }, drawing }: Exposure): Image | undefined {
  if (drawing.features.sky === 'none' || uniforms[FRAME.at.environmentStrength] === 0) return undefined;
  if (drawing.inputs.sky) return drawing.inputs.sky;
  const record = [...uniforms.subarray(FRAME.at.skyZenith, FRAME.at.skyZenith + DAYLIGHT.floats)];
  const width = DAYLIGHT_WIDTHS[drawing.showsSky ? 'shown' : 'hidden'];
  const map: Image = {
    ...namedImage(`daylight ${width} ${record}`, [width, width / 2], 'rgb9e5ufloat'),
    bake: () => [{ kind: 'image', kernel: DRAW_DAYLIGHT, inputs: [], uniforms: record, output: levelOf(map) }],
  };
  return map;
}
