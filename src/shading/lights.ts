import {
  add,
  atLeast,
  div,
  dot,
  type Float,
  greater,
  inverseSqrt,
  max,
  mul,
  pow,
  saturate,
  square,
  sub,
  type Vec3,
  when,
  where,
} from '../trace/index.ts';
import { REFLECTION_MODELS } from './models/index.ts';
import { type Incidence, runCustomModel } from './models/reflection.ts';
import { moreShading } from './optional.ts';
import type { LightFields, LightKind, Shader } from './shader.ts';
import { BLACK, type LitSurface, shown } from './surface.ts';

/** Added to a squared distance, so that a point that touches a light stays finite. */
const CLOSEST_SQUARED = 1e-18;

/** Where a light is, seen from a point. */
export interface Separation {
  /** Towards the light, of length `1 / inverseDistance`. Cosines scale one dot product, and not three parts. */
  readonly offset: Vec3;
  readonly distanceSquared: Float;
  /** The offset along the normal. */
  readonly height: Float;
}

/** How a light reaches a point. */
export interface Arrival extends Separation {
  readonly inverseDistance: Float;
  readonly falloff: Float;
  readonly window: Float;
  readonly cone: Float;
}

/** What one light adds to a point, term by term. */
export interface Contribution {
  /** The share of the light's intensity that arrives, before shadows. */
  readonly attenuation: Float;
  readonly shadow: Float;
  readonly ambient: Vec3;
  readonly diffuse: Vec3;
  readonly specular: Vec3;
}

export function separation({ position, normal }: LitSurface, light: LightFields, kind: LightKind): Separation {
  const offset = kind.directional ? light.backward : sub(light.position, position);
  return { offset, distanceSquared: add(dot(offset, offset), CLOSEST_SQUARED), height: dot(normal, offset) };
}

export function arrival(apart: Separation, light: LightFields, kind: LightKind): Arrival {
  if (kind.directional) return { ...apart, inverseDistance: 1, falloff: 1, window: 1, cone: 1 };

  const { offset, distanceSquared } = apart;
  const inverseDistance = inverseSqrt(distanceSquared);
  const falloff = falloffAt(light, kind, distanceSquared, inverseDistance);
  const window = kind.ranged ? square(max(sub(1, square(mul(distanceSquared, light.inverseRangeSquared))), 0)) : 1;
  const cone = kind.spot ? spotCone(light, mul(dot(offset, light.backward), inverseDistance)) : 1;
  return { ...apart, inverseDistance, falloff, window, cone };
}

/** 1 / (c + l d + q d^2). With one term, the division leaves the loop over pixels. */
function falloffAt(
  { attenuation }: LightFields,
  kind: LightKind,
  distanceSquared: Float,
  inverseDistance: Float,
): Float {
  const [constant, linear, quadratic] = attenuation;
  if (kind.falloff === 'constant') return div(1, constant);
  if (kind.falloff === 'quadratic') return mul(square(inverseDistance), div(1, quadratic));
  return div(1, add(constant, mul(distanceSquared, add(quadratic, mul(linear, inverseDistance)))));
}

function spotCone({ coneEdge, coneSharpness, exponent }: LightFields, cosOffAxis: Float): Float {
  const rim = square(saturate(mul(sub(cosOffAxis, coneEdge), coneSharpness)));
  const [focus] = when(greater(exponent, 0), [1], () => [pow(cosOffAxis, exponent)]);
  return where(atLeast(cosOffAxis, coneEdge), mul(rim, focus), 0);
}

function incidenceOf(surface: LitSurface, { offset, height, inverseDistance }: Arrival): Incidence {
  return {
    ...surface,
    toLight: mul(offset, inverseDistance),
    cosLight: mul(height, inverseDistance),
    cosBetween: mul(dot(surface.toEye, offset), inverseDistance),
  };
}

/** One light's line of the lighting equation. */
export function lightContribution(
  shader: Shader,
  surface: LitSurface,
  light: LightFields,
  kind: LightKind,
  arriving: Arrival = arrival(separation(surface, light, kind), light, kind),
): Contribution {
  const { model } = shader.features;
  const incidence = incidenceOf(surface, arriving);
  const reflection =
    typeof model === 'function' ? runCustomModel(model, incidence) : REFLECTION_MODELS[model](incidence);
  const attenuation = mul(mul(arriving.falloff, arriving.window), arriving.cone);
  const shadow = kind.shadowed
    ? moreShading.code.shadowAt(shader, surface, light, kind, greater(mul(incidence.cosLight, attenuation), 0))
    : 1;
  const direct = mul(attenuation, shadow);

  // The two colours are multiplied first: where both are uniforms, that leaves the loop over pixels.
  const term = (lightColor: Vec3, materialColor: Vec3, reflected: Float | Vec3): Vec3 =>
    Array.isArray(reflected)
      ? mul(mul(lightColor, direct), reflected as Vec3)
      : mul(mul(lightColor, materialColor), mul(direct, reflected as Float));
  return {
    attenuation,
    shadow,
    ambient: kind.ambient ? shown(shader, 'ambient', mul(mul(light.ambient, surface.ambient), attenuation)) : BLACK,
    diffuse: shown(shader, 'diffuse', term(light.color, surface.diffuse, reflection.diffuse)),
    specular: shown(
      shader,
      'specular',
      term(kind.tinted ? light.specular : light.color, surface.specular, reflection.specular),
    ),
  };
}
