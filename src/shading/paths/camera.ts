import {
  add,
  andBits,
  combine,
  div,
  dot,
  min,
  mul,
  negate,
  normalize,
  shiftRightUnsigned,
  sqrt,
  sub,
  toFloat,
  type Vec2,
  type Vec3,
} from '../../language/index.ts';
import { onSphere } from '../lobes/directions.ts';
import { BLACK, WHITE } from '../lobes/lobe.ts';
import { positionAt } from '../vertex.ts';
import type { PathContext } from './context.ts';
import { CAMERA_RAY, FAR_AWAY, type Path, STAGE } from './records.ts';
import { randomOf } from './sobol.ts';

export function pixelOf({ pixel }: Pick<Path, 'pixel'>): Vec2 {
  return [toFloat(andBits(pixel, 0xffff)), toFloat(shiftRightUnsigned(pixel, 16))];
}

/** A path from a point of a thin lens through a point of its pixel's square. */
export function startPath(context: PathContext, { pixel, sample }: Path): Path {
  const { frame, trace, perspective } = context;
  const random = randomOf({ pixel, sample, steps: 0 }, trace.seed);
  const place = add(pixelOf({ pixel }), random('pixel'));
  const onLens = context.hasLens ? lensPoint(context, random('lens')) : BLACK;
  const origin = add(perspective ? BLACK : positionAt(frame, place, 0, false), onLens);
  const toFocus = perspective ? positionAt(frame, place, trace.focus, true) : mul(frame.back, negate(trace.focus));
  const direction = normalize(sub(toFocus, onLens));
  const [near, far] = min(div(trace.depths, negate(dot(direction, frame.back))), FAR_AWAY);
  // biome-ignore format: a line to a group
  return {
    origin, direction, near, far, kind: CAMERA_RAY, weights: [0, 0], instance: 0, triangle: 0, distance: 0,
    pixel, sample, steps: 0, bounces: 0, stage: STAGE.unscattered,
    throughput: WHITE, pdf: FAR_AWAY, blur: 0, mirrored: 0,
    medium: 0, outerMedium: 0, outermostMedium: 0, channel: 0,
    scattered: BLACK, direct: BLACK, albedo: BLACK, normal: BLACK,
    caught: 0, clear: 0, covered: 0, depth: 0, unshadowed: 0, catching: 0, samples: 1,
  };
}

function lensPoint({ frame: { right, up, back }, trace }: PathContext, [area, turn]: Vec2): Vec3 {
  return combine([right, up, back], mul(onSphere(0, turn), mul(sqrt(area), trace.lensRadius)));
}
