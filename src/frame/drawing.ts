// How the picture itself is drawn, from the request and what the frame has.
import type { View } from '../scene/index.ts';
import type { PassFeatures } from '../shading/shader.ts';
import type { Frame } from './frame.ts';
import type { Lighting } from './lighting.ts';
import type { Needs } from './needs.ts';
import type { Drawing } from './passes.ts';
import type { Request } from './request.ts';

interface Parts extends Pick<Frame, 'cameraView' | 'lights' | 'shadows'>, Pick<PassFeatures, 'sizedLight'> {
  readonly lighting: Lighting;
  readonly needs: Needs;
}

/** These views are the lit one with some of its terms. The others show a quantity. */
export function isLit(view: View | 'data'): view is 'lit' | 'highlights' | 'wireframe' {
  return view === 'lit' || view === 'highlights' || view === 'wireframe';
}

export function drawingOf(request: Request, view: View | 'data', parts: Parts): Drawing {
  const features = featuresOf(request, view, parts);
  return {
    features,
    inputs: parts.lighting.sky?.inputs ?? {},
    takes: 'visible',
    antialias: request.settings.antialias && view !== 'data',
    showsSky: !!request.scene.sky?.visible && view === 'lit' && !features.transparent,
  };
}

function featuresOf(
  { scene, settings, background, product }: Request,
  view: View | 'data',
  { cameraView, lights, shadows, lighting, needs, sizedLight }: Parts,
): PassFeatures {
  const lit = isLit(view);
  const isPicture = product === 'picture';
  const transparent = background === 'transparent';
  return {
    view: lit ? 'lit' : view,
    terms: view === 'highlights' ? ['specular'] : view === 'wireframe' ? ['diffuse'] : settings.terms,
    infiniteViewer: settings.viewer === 'infinite' || !cameraView.frustum.perspective,
    encodes: isPicture && settings.colorSpace === 'srgb' && (lit || view === 'base-color'),
    toneMapping: !isPicture ? undefined : lit ? settings.toneMapping : 'none',
    transparent,
    addsLight:
      transparent &&
      lit &&
      (needs.glass.length > 0 || settings.bloom > 0 || (settings.ground && settings.groundReflection > 0)),
    glass: lit && needs.glass.length > 0 ? 'shown' : 'none',
    tintsShadows: shadows.channelStep > 0,
    sky: lighting.sky?.inputs.sky ? 'picture' : lit && scene.sky ? 'procedural' : 'none',
    environmentLights: lighting.environmentLights,
    splitsSun: !!lighting.sky?.split,
    sizedLight,
    lights: lights.groups.map(({ kind }) => kind),
  };
}
