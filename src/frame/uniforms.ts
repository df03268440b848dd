import { type Bounds, type Color, colorToRgb, linearToSrgb, type Vector3 } from '../scene/index.ts';
import { RADIANS_PER_DEGREE } from '../scene/matrix.ts';
import { minus, unit } from '../scene/vector.ts';
import { FRAME } from '../shading/layouts.ts';
import type { Frame, Request } from './frame.ts';
import { depthPerPixel, depthRange, viewProjection } from './lens.ts';
import { rigLights } from './rigs.ts';

/** How far towards the eye a line or a point is moved, in its own widths. */
const LINE_LIFT = 1.5;
/** The studio's strength beside a scene's own lights, which should set the mood. */
const DIM_STUDIO = 0.35;
/** Under an orthographic camera every ray is the same, so the sky is seen through a lens of this half-tangent. */
const ORDINARY_SPREAD = 0.4;
/** Gives the depth view a range to divide by where the scene is flat, in frame units. */
const DEPTH_SLACK = 1e-3;

type Parts = Pick<Frame, 'look' | 'viewpoint' | 'shadows' | 'skyMap'>;

/** The FRAME record. `box` is around the scene, in frame space, and `rigged` says whether its rig shines. */
export function packUniforms(
  request: Request,
  { look, viewpoint, shadows, skyMap }: Parts,
  box: Bounds,
  rigged: boolean,
): Float32Array {
  const { scene, settings, pixelRatio } = request;
  const { eye, scale, lens } = viewpoint;
  const { sky } = scene;
  const rgb = (color: Color = [0, 0, 0]): Vector3 => colorToRgb(color, settings.colorSpace);
  const rigAmbient = rigged ? rigLights(scene.rig).ambient : 0;
  const background = look.transparent ? rgb() : rgb(request.background).map((part) => Math.max(part, 0));
  const [nearest, farthest] = depthRange(lens, box);
  const turn = (sky?.rotation ?? 0) * RADIANS_PER_DEGREE;
  return FRAME.pack({
    viewProjection: viewProjection(lens),
    eyeHigh: eye,
    eyeLow: eye.map((part) => part - Math.fround(part)),
    scale,
    pixelRatio,
    right: lens.right,
    up: lens.up,
    back: lens.back,
    exposure: settings.exposure,
    size: settings.size,
    spread: lens.spread,
    lineBias: depthPerPixel(lens, Math.max(...settings.size)) * LINE_LIFT,
    ambient: rgb(scene.ambient ?? [rigAmbient, rigAmbient, rigAmbient]),
    // A view that is not encoded still has the same background.
    background: look.decodes && !look.encodes ? background.map(linearToSrgb) : background,
    boundsMin: box.min,
    boundsSize: minus(box.max, box.min).map((side) => side || 1),
    depthRange: [Math.max(nearest, 0), Math.max(farthest, 0) + DEPTH_SLACK],
    shadowSize: shadows.size,
    environmentStrength: sky?.intensity ?? (rigged ? 1 : DIM_STUDIO),
    skyTurn: [Math.cos(turn), Math.sin(turn)],
    skyWidth: skyMap?.width ?? 0,
    skyDepth: lens.perspective ? 1 : lens.spread[1] / ORDINARY_SPREAD,
    skyZenith: rgb(sky?.zenith),
    skyHorizon: rgb(sky?.horizon),
    skyGround: rgb(sky?.ground),
    skySun: unit(sky?.sun ?? [0, 1, 0]),
    skyClouds: sky?.clouds ?? 0,
  });
}
