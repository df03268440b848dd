import { type Bounds, type Color, colorToRgb, linearToSrgb, type Vector3 } from '../scene/index.ts';
import { RADIANS_PER_DEGREE } from '../scene/matrix.ts';
import { minus } from '../scene/vector.ts';
import { FRAME } from '../shading/layouts.ts';
import type { PassFeatures } from '../shading/shader.ts';
import { daylightOf } from './daylight.ts';
import type { Frame } from './frame.ts';
import { depthPerPixel, depthRange, viewProjection } from './frustum.ts';
import type { Lighting } from './lighting.ts';
import { type Request, rasterSize } from './request.ts';
import { rigAxes, STUDIO_DOME } from './rigs.ts';

/** How far towards the eye a line or a point is moved, in its own widths. */
const LINE_LIFT = 1.5;
/** The studio's strength beside a scene's own lights, which should set the mood. */
const DIM_STUDIO = 0.35;
/** Under an orthographic camera every ray is the same, so the sky is seen through a frustum of this half-tangent. */
const ORDINARY_SPREAD = 0.4;
/** Gives the depth view a range to divide by where the scene is flat, in frame units. */
const DEPTH_SLACK = 1e-3;

interface Parts extends Pick<Frame, 'cameraView' | 'shadows'> {
  readonly lighting: Lighting;
  readonly features: PassFeatures;
  /** Around the scene, in frame space. */
  readonly box: Bounds;
}

/** The FRAME record. */
export function packUniforms(request: Request, { features, cameraView, shadows, lighting, box }: Parts): Float32Array {
  const { scene, settings, pixelRatio, supersample } = request;
  const size = rasterSize(request);
  const { eye, scale, frustum } = cameraView;
  const { sky } = scene;
  const rgb = (color: Color = [0, 0, 0]): Vector3 => colorToRgb(color, settings.colorSpace);
  const { rig, ambient } = lighting;
  const split = lighting.sky?.split;
  const background = features.transparent ? rgb() : rgb(request.background).map((part) => Math.max(part, 0));
  const showsQuantity = features.view !== 'lit' && features.view !== 'base-color';
  const [nearest, farthest] = depthRange(frustum, box);
  const turn = (sky?.rotation ?? 0) * RADIANS_PER_DEGREE;
  const studio = rigAxes(frustum, settings);
  return FRAME.pack({
    viewProjection: viewProjection(frustum),
    eyeHigh: eye,
    eyeLow: eye.map((part) => part - Math.fround(part)),
    scale,
    pixelRatio: pixelRatio * supersample,
    right: frustum.right,
    up: frustum.up,
    back: frustum.back,
    exposure: settings.exposure,
    size,
    spread: frustum.spread,
    lineBias: depthPerPixel(frustum, Math.max(...size)) * LINE_LIFT,
    ambient,
    // A view that is not encoded still has the same background.
    background: showsQuantity && settings.colorSpace === 'srgb' ? background.map(linearToSrgb) : background,
    boundsMin: box.min,
    boundsSize: minus(box.max, box.min).map((side) => side || 1),
    depthRange: [Math.max(nearest, 0), Math.max(farthest, 0) + DEPTH_SLACK],
    shadowSize: shadows.size,
    shadowChannelStep: shadows.channelStep,
    studioRight: studio.right,
    studioUp: studio.up,
    studioBack: studio.back,
    environmentStrength: sky?.intensity ?? (rig ? 1 : DIM_STUDIO),
    caughtLamps: rig?.caught ?? 1,
    skyTurn: [Math.cos(turn), Math.sin(turn)],
    skyWidth: lighting.sky?.inputs.sky?.width ?? 0,
    skyDepth: frustum.perspective ? 1 : frustum.spread[1] / ORDINARY_SPREAD,
    ...(sky ? daylightOf(sky, settings.colorSpace) : (rig?.dome ?? STUDIO_DOME)),
    ...(split && { skySun: split.direction, skyCeiling: split.ceiling }),
  });
}
