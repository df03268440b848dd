// One step of a path, at a surface that its ray has met (Kajiya 1986). A backend runs the stages in this order:
//
//   startPath;  until the path ends: find its hit, then escapePath or scatter, and for each shadow ray glow and veil
import {
  add,
  and,
  atLeast,
  atMost,
  clamp,
  div,
  dot,
  equal,
  type Float,
  greater,
  less,
  type Mask,
  max,
  min,
  mul,
  not,
  or,
  sqrt,
  square,
  sum,
  TINY,
  type Vec3,
  where,
  whereInt,
} from '../../language/index.ts';
import { BLACK, WHITE } from '../lobes/lobe.ts';
import { isGlass, type MaterialFeatures } from '../shader.ts';
import { type Bsdf, mixtureOf, powerHeuristic } from './bsdf.ts';
import { catchShadows, type Step } from './catcher.ts';
import type { PathContext } from './context.ts';
import { brightestFor, limited } from './fireflies.ts';
import { lobesOfMaterial, materialOfPoint, mirrorLobes, type RayMaterial } from './material.ts';
import { disperse, indexRatio, isSolid, mediaBeyond, throughMedium } from './media.ts';
import { emitterPdf, LIGHT_SAMPLERS, type Receiver } from './next-event.ts';
import { pointOfRay } from './ray-point.ts';
import { BOUNCE_RAY, FAR_AWAY, MIRROR_ALPHA, PATH, type Path, STAGE } from './records.ts';
import { glowOf, shadowRayFor } from './shadow-rays.ts';
import { type Random, randomOf } from './sobol.ts';

/** A path ends after this many surfaces, holes and all. */
const MOST_STEPS = 1024;
/** After a rough bounce, smooth lobes are widened by this share of its alpha, so that caustics can be sampled. */
const REGULARISATION = 0.04;
/** Russian roulette spares a path whose throughput is above this. */
const SAFE_THROUGHPUT = 0.25;

export function scatter(context: PathContext, features: MaterialFeatures, path: Path): Step {
  const random = randomOf(path, context.trace.seed);
  const material = materialOfPoint(pointOfRay(context, features, path), square(mul(path.blur, REGULARISATION)));
  if (features.model === 'shadow-catcher') return catchShadows(context, path, material, random);

  const arrived = { ...path, throughput: mul(path.throughput, throughMedium(context, path)) };
  const [hole, survival] = random('fate');
  const isMet = meets(path, material, hole);
  const { path: changes, shadowRays } = interact(context, arrived, material, { random, survival, isMet });
  const passed = { ...arrived, near: path.distance };
  const next = { ...path, ...passed, ...chosen(isMet, changes, passed) };
  const kind = whereInt(less(path.steps, MOST_STEPS), next.kind, 0);
  return { path: changedOf(path, { ...next, kind, steps: add(path.steps, 1) }), shadowRays };
}

/** A ray goes through a hole, and the eye's goes through the back of what has one side. */
function meets({ stage }: Path, { point, parameters }: RayMaterial, chance: Float): Mask {
  const { doubleSided, alpha } = point.shader.features;
  const isSeen = or(doubleSided || isSolid(point.shader.features), or(point.front, greater(stage, STAGE.unscattered)));
  return and(isSeen, alpha === 'opaque' || less(chance, parameters.coverage));
}

function chosen(mask: Mask, changes: Partial<Path>, otherwise: Path): Partial<Path> {
  const names = Object.keys(changes) as (keyof Path)[];
  const choose = (name: keyof Path): unknown =>
    (PATH.kinds[name] === 'int' ? whereInt : where)(mask, changes[name] as never, otherwise[name] as never);
  return Object.fromEntries(names.map((name) => [name, choose(name)]));
}

function changedOf(before: Path, after: Path): Partial<Path> {
  return Object.fromEntries(Object.entries(after).filter(([name, value]) => value !== before[name as keyof Path]));
}

interface Chances {
  readonly random: Random;
  readonly survival: Float;
  readonly isMet: Mask;
}

function interact(context: PathContext, arrived: Path, material: RayMaterial, chances: Chances): Step {
  const { point, geometry, parameters } = material;
  const { features } = point.shader;
  const { random } = chances;
  const emitted = emittedToward(context, arrived, material);
  if (features.model === 'unlit') {
    return { path: { ...emitted, ...guides(arrived, material, WHITE, true), kind: 0 }, shadowRays: {} };
  }

  const solid = isSolid(features);
  const { channel, tint } = disperse(arrived, solid ? parameters.dispersion : 0, random('split')[0]);
  const path = { ...arrived, channel, throughput: mul(arrived.throughput, tint) };
  const ratio = solid ? indexRatio(context, path, point.draw.material, point.front, channel) : undefined;
  const lobes = lobesOfMaterial({ ...material, geometry: { ...geometry, sharp: true } }, ratio);
  const bsdf = mixtureOf(geometry, [...lobes, ...mirrorLobes(material)], features.model === 'ggx');
  // A lamp's light has come straight through this glass already, along the shadow ray of an earlier rough bounce.
  const isFirst = where(less(path.stage, STAGE.scattered), 1, 0);
  const lampLobes = lobesOfMaterial(material, ratio).map((lobe) =>
    lobe.isGlass ? { ...lobe, color: mul(lobe.color, isFirst) } : lobe,
  );
  const goesOn = atMost(path.bounces, context.trace.mostBounces);
  const isRough = greater(bsdf.alpha, MIRROR_ALPHA);
  return {
    path: {
      ...emitted,
      ...guides(arrived, material, bsdf.albedo, isRough),
      ...bounce(path, material, bsdf, { ...chances, isMet: goesOn }, isRough),
      ...(solid && { channel }),
    },
    shadowRays: sampleLights(
      context,
      path,
      material,
      { geometry, bsdf, lampLobes, random },
      and(chances.isMet, goesOn),
    ),
  };
}

function emittedToward({ frame, sources }: PathContext, path: Path, material: RayMaterial): Partial<Path> {
  const { draw, faceNormal } = material.point;
  const sampled = emitterPdf(draw.emitterDensity, square(path.distance), dot(faceNormal, path.direction));
  const weight = sources.includes('emitters') ? powerHeuristic(path.pdf, sampled) : 1;
  const light = limited(mul(glowOf(material), path.throughput, mul(weight, frame.exposure)), brightestFor(path, 0));
  const isDirect = atMost(path.blur, MIRROR_ALPHA);
  return {
    direct: add(path.direct, where(isDirect, light, 0)),
    scattered: add(path.scattered, where(isDirect, BLACK, light)),
  };
}

/** What a mirror or glass shows is guided by the surface that is seen in it. */
function guides(path: Path, { geometry }: RayMaterial, albedo: Vec3, isRough: Mask): Partial<Path> {
  const [isFirst, isOpen] = [equal(path.stage, STAGE.unscattered), less(path.stage, STAGE.scattered)];
  return {
    covered: 1,
    albedo: where(isOpen, clamp(mul(albedo, path.throughput), 0, 1), path.albedo),
    normal: where(or(isFirst, and(isOpen, isRough)), clamp(geometry.normal, -1, 1), path.normal),
    depth: where(isFirst, path.distance, path.depth),
  };
}

function sampleLights(
  context: PathContext,
  path: Path,
  { point, geometry }: RayMaterial,
  receiver: Receiver,
  isWanted: Mask,
): Step['shadowRays'] {
  const [carried, brightest] = [mul(path.throughput, context.frame.exposure), brightestFor(path, 1)];
  const rays = context.sources.map((source) => {
    const sample = LIGHT_SAMPLERS[source](context, receiver);
    const light = mul(sample.light, carried);
    const scattered = limited(light, sample.target ? FAR_AWAY : brightest);
    return [
      source,
      { ...shadowRayFor(point, geometry, sample, { scattered, caught: 0 }, isWanted), distance: brightest },
    ];
  });
  return Object.fromEntries(rays);
}

function bounce(path: Path, { point }: RayMaterial, bsdf: Bsdf, chances: Chances, isRough: Mask): Partial<Path> {
  const { features } = point.shader;
  const { direction, alpha } = bsdf.sample(chances.random('lobe'));
  const { value, specular, pdf, cosLight } = bsdf.toward(direction);
  const throughput = max(mul(path.throughput, value, div(1, max(pdf, TINY))), 0);
  const strength = max(...throughput);
  const chance = where(greater(path.bounces, 0), min(sqrt(mul(strength, 1 / SAFE_THROUGHPUT)), 1), 1);
  const isPossible = and(greater(dot(direction, direction), 0.5), and(greater(strength, 0), greater(pdf, 0)));
  const crosses = less(cosLight, 0);
  const seesThrough = isGlass(features) && and(crosses, atMost(path.stage, STAGE.seeingThrough));
  const isScattered = or(isRough, atLeast(path.stage, STAGE.scattered));
  const mirrors = features.model === 'ggx' || features.mirrorsSky;
  return {
    ...(isSolid(features) && chosen(crosses, mediaBeyond(path, point.draw.material, point.front), path)),
    origin: point.leaving(direction, cosLight),
    direction,
    near: 0,
    far: FAR_AWAY,
    kind: whereInt(and(and(chances.isMet, isPossible), not(atLeast(chances.survival, chance))), BOUNCE_RAY, 0),
    throughput: div(throughput, max(chance, TINY)),
    pdf,
    bounces: add(path.bounces, 1),
    blur: max(path.blur, alpha),
    mirrored: mirrors ? min(div(sum(specular), add(sum(value), TINY)), 1) : 0,
    stage: where(seesThrough, STAGE.seeingThrough, where(isScattered, STAGE.scattered, STAGE.guiding)),
  };
}
