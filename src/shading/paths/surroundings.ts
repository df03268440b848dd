// Where a path leaves the scene.
import {
  add,
  atMost,
  equal,
  type Float,
  mix,
  mul,
  normalize,
  sub,
  type Vec3,
  where,
  xyz,
} from '../../language/index.ts';
import { passingBackground } from '../glass.ts';
import { BLACK } from '../lobes/lobe.ts';
import type { FrameShader } from '../shader.ts';
import { studioRadiance } from '../studio.ts';
import { positionAt } from '../vertex.ts';
import { pixelOf } from './camera.ts';
import type { PathContext } from './context.ts';
import { brightestFor, limited } from './fireflies.ts';
import { MIRROR_ALPHA, type Path, STAGE } from './records.ts';
import { skyAlong } from './sky.ts';

/**
 * The scene's ambient light comes evenly from all around. A studio that gives no diffuse light is still mirrored, as
 * it is in the rasteriser.
 */
export function surroundingsAlong(context: PathContext, direction: Vec3, pdf: Float, mirrored: Float): Vec3 {
  const { frame } = context;
  if (context.hasSky) return add(skyAlong(context, direction, pdf), mul(frame.ambient, sub(1, mirrored)));
  const { environmentLights, sky } = context.pass;
  const studio = sky === 'none' ? studioRadiance(frame, direction, 0) : BLACK;
  return environmentLights === 'all' && sky === 'none' ? studio : mix(frame.ambient, studio, mirrored);
}

/** Under an orthographic camera every ray is the same, so the sky behind is seen through a frustum. */
function towardSky({ frame, perspective }: PathContext, path: Path): Vec3 {
  if (perspective) return path.direction;
  const spread = normalize(positionAt(frame, add(pixelOf(path), 0.5), frame.skyDepth, false));
  return where(equal(path.stage, STAGE.unscattered), spread, path.direction);
}

export function escapePath(context: PathContext, path: Path): Partial<Path> {
  const { throughput, stage } = path;
  const mirrored = where(equal(stage, STAGE.unscattered), 1, path.mirrored);
  const around = surroundingsAlong(context, towardSky(context, path), path.pdf, mirrored);
  // The background is seen, also through glass, in place of a sky that only lights the scene.
  const seesBackground = !context.showsSky && atMost(stage, STAGE.seeingThrough);
  const behind = passingBackground(context as unknown as FrameShader, throughput);
  const exposed = limited(mul(around, throughput, context.frame.exposure), brightestFor(path, 0));
  const light = where(seesBackground, xyz(behind), exposed);
  const isDirect = atMost(path.blur, MIRROR_ALPHA);
  return {
    kind: 0,
    direct: add(path.direct, where(isDirect, light, 0)),
    scattered: add(path.scattered, where(isDirect, BLACK, light)),
    albedo: where(atMost(stage, STAGE.guiding), where(isDirect, BLACK, throughput), path.albedo),
    clear: where(seesBackground, mul(sub(1, behind[3]), path.covered), 0),
  };
}
