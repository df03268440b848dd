// Next-event estimation: a point samples one direction from each kind of light, and leaves a shadow ray for each.
import {
  abs,
  add,
  cross,
  div,
  dot,
  type Float,
  floatOf,
  greater,
  type Int,
  inverseSqrt,
  less,
  max,
  mul,
  normalize,
  sqrt,
  sub,
  sum,
  TINY,
  type Vec2,
  type Vec3,
  where,
} from '../../language/index.ts';
import type { Geometry } from '../geometry.ts';
import { LIGHT } from '../layouts.ts';
import { arrival } from '../lights.ts';
import { BLACK, incomingFrom, type Lobe, reflected } from '../lobes/lobe.ts';
import type { LightFields, LightKind } from '../shader.ts';
import { type Bsdf, powerHeuristic } from './bsdf.ts';
import type { PathContext } from './context.ts';
import { eitherShape, type LampShape, rectangleShape, roundShape } from './lamp-shapes.ts';
import { chooseLight } from './light-tree.ts';
import { EMITTER, FAR_AWAY, GLOW_RAY, LAMP, LAMP_RAY, type Source } from './records.ts';
import { sampleSky } from './sky.ts';
import type { Random } from './sobol.ts';
import { wordsAt } from './words.ts';

/** A shadow ray ends this share of the way, clear of its light and of a ceiling that it lies on. */
const SHORT_OF_LIGHT = 1 - 2e-4;

/** Any lamp that has a position. */
const LOCAL_LAMP = { directional: false, falloff: 'mixed', ranged: true, spot: true } as LightKind;

/** The point that is being lit. */
export interface Receiver {
  readonly geometry: Geometry;
  readonly bsdf: Bsdf;
  /** What lamps light, as they do in the rasteriser. */
  readonly lampLobes: readonly Lobe[];
  readonly random: Random;
}

export interface LightSample {
  readonly direction: Vec3;
  /** How far the shadow ray goes. */
  readonly far: Float;
  readonly kind: Int;
  /** What leaves towards the eye if nothing is in the way. */
  readonly light: Vec3;
  /** The point of an emitter whose radiance is still to multiply that. */
  readonly target?: { readonly instance: Int; readonly triangle: Int; readonly weights: Vec2 };
}

export const LIGHT_SAMPLERS: Readonly<Record<Source, (context: PathContext, receiver: Receiver) => LightSample>> = {
  sky: fromSky,
  lamps: fromLamp,
  emitters: fromEmitter,
};

function fromSky(context: PathContext, { bsdf, random }: Receiver): LightSample {
  const { direction, pdf, light } = sampleSky(context, random('sky'));
  const scattering = bsdf.toward(direction);
  const weight = powerHeuristic(pdf, scattering.pdf);
  return { direction, far: FAR_AWAY, kind: GLOW_RAY, light: mul(light, scattering.value, weight) };
}

function fromLamp(context: PathContext, receiver: Receiver): LightSample {
  const { memory, trace, lampShapes } = context;
  const { geometry, random } = receiver;
  const chosen = chooseLight(memory, [trace.lampTree, trace.lampLevels], geometry.position, random('choice')[0]);
  const lamp = LAMP.read(memory, chosen.light);
  const words = wordsAt(memory, lamp.record, LIGHT.floats);
  const light = LIGHT.read((offset) => floatOf(words[offset]));
  const isFar = greater(lamp.directional, 0);
  const offset = where(isFar, light.backward, sub(light.position, geometry.position));
  const distanceSquared = add(dot(offset, offset), TINY);
  const { falloff, window, cone } = arrival({ offset, distanceSquared, height: 0 }, light, LOCAL_LAMP);
  const [axis, distance] = [normalize(offset), sqrt(distanceSquared)];
  const returned = (direction: Vec3): Vec3 => lampLight(receiver, light, direction);
  const round = roundShape(axis, div(light.radius, distance));
  const isRectangle = lampShapes === 'any' && greater(lamp.rectangular, 0);
  const shape = isRectangle === false ? round : eitherShape(isRectangle, rectangleShape(offset, light), round);
  const seen =
    lampShapes === 'points'
      ? { direction: axis, light: returned(axis), distance: 1 }
      : overShape(shape, receiver, returned);
  return {
    direction: seen.direction,
    far: where(greater(lamp.shadowed, 0), where(isFar, FAR_AWAY, mul(distance, seen.distance, SHORT_OF_LIGHT)), 0),
    kind: LAMP_RAY,
    light: mul(seen.light, mul(where(isFar, 1, mul(falloff, window, cone)), chosen.weight)),
  };
}

/** What leaves towards the eye, where all of a lamp's light comes from one direction. */
function lampLight({ geometry, lampLobes }: Receiver, light: LightFields, direction: Vec3): Vec3 {
  const incoming = incomingFrom(geometry, direction);
  const colorOf = ({ term }: Lobe): Vec3 => (term === 'diffuse' ? light.color : light.specular);
  return sum([BLACK, ...lampLobes.map((lobe) => mul(reflected(lobe, incoming), colorOf(lobe)))]);
}

/**
 * No bounce meets a lamp, so both the lamp and the BSDF give a direction here. One of the two gets the shadow ray, with
 * a chance in proportion to what it would bring (Talbot, Cline and Egbert 2005).
 */
function overShape(
  shape: LampShape,
  { bsdf, random }: Receiver,
  returned: (direction: Vec3) => Vec3,
): { direction: Vec3; light: Vec3; distance: Float } {
  const [first, second] = [shape.sample(random('lamp')), bsdf.sample(random('lobe')).direction].map((direction, i) => {
    const { meets, radiance, pdf, distance } = shape.along(direction);
    const ofBsdf = bsdf.toward(direction).pdf;
    const [own, other] = i === 0 ? [pdf, ofBsdf] : [ofBsdf, pdf];
    const weight = where(i === 0 || meets, div(mul(radiance, powerHeuristic(own, other)), max(own, TINY)), 0);
    const light = max(mul(returned(direction), weight), 0);
    return { direction, distance, light, strength: sum(light) };
  });
  const total = add(first.strength, second.strength);
  const takesFirst = less(mul(random('split')[1], total), first.strength);
  const boost = div(total, max(where(takesFirst, first.strength, second.strength), TINY));
  return {
    direction: where(takesFirst, first.direction, second.direction),
    distance: where(takesFirst, first.distance, second.distance),
    light: mul(where(takesFirst, first.light, second.light), boost),
  };
}

/** Evenly over a triangle, by a map that distorts the square little (Heitz 2019). */
function onTriangle([x, y]: Vec2): Vec2 {
  return where(less(x, y), [mul(x, 0.5), sub(y, mul(x, 0.5))], [sub(x, mul(y, 0.5)), mul(y, 0.5)]);
}

/**
 * The weights of multiple importance sampling need only add up to 1. So both ways to find an emitter go by its `density`,
 * which is in proportion to its power, and a bounce that meets one need not walk the tree.
 */
export function emitterPdf(density: Float, distanceSquared: Float, cosine: Float): Float {
  return div(mul(density, distanceSquared), max(abs(cosine), 1e-6));
}

function fromEmitter({ memory, trace }: PathContext, { geometry, bsdf, random }: Receiver): LightSample {
  const chosen = chooseLight(memory, [trace.emitterTree, trace.emitterLevels], geometry.position, random('choice')[1]);
  const { corner, toSecond, toThird, instance, triangle, density } = EMITTER.read(memory, chosen.light);
  const weights = onTriangle(random('emitter'));
  const offset = sub(add(corner, mul(toSecond, weights[0]), mul(toThird, weights[1])), geometry.position);
  const distanceSquared = add(dot(offset, offset), TINY);
  const direction = mul(offset, inverseSqrt(distanceSquared));
  const across = cross(toSecond, toThird);
  const solidAngle = div(mul(abs(dot(across, direction)), 0.5), distanceSquared);
  const scattering = bsdf.toward(direction);
  const pdf = emitterPdf(density, distanceSquared, dot(normalize(across), direction));
  return {
    direction,
    far: mul(sqrt(distanceSquared), SHORT_OF_LIGHT),
    kind: GLOW_RAY,
    light: mul(scattering.value, mul(solidAngle, chosen.weight, powerHeuristic(pdf, scattering.pdf))),
    target: { instance, triangle, weights },
  };
}
