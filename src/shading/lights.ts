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
  powOfFraction,
  saturate,
  signOf,
  square,
  sub,
  sum,
  type Vec3,
  when,
  where,
} from '../language/index.ts';
import { BLACK, type Incoming, type Lobe } from './lobes/lobe.ts';
import {
  isWideSun,
  type LightFields,
  type LightKind,
  letsLightThrough,
  type MaterialFeatures,
  type Shader,
  type Shadow,
  type ShadowLookup,
  type SizedLightLookup,
} from './shader.ts';
import { type LitSurface, shown } from './surface.ts';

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
  readonly shadow: Shadow;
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
  const cosOffAxis = mul(dot(offset, light.backward), inverseDistance);
  const cone = kind.shape === 'rectangle' ? max(cosOffAxis, 0) : kind.spot ? spotCone(light, cosOffAxis) : 1;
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
  const [focus] = when(greater(exponent, 0), [1], () => [powOfFraction(cosOffAxis, exponent)]);
  return where(atLeast(cosOffAxis, coneEdge), mul(rim, focus), 0);
}

function incomingOf(surface: LitSurface, { offset, height, inverseDistance }: Arrival): Incoming {
  return {
    toLight: mul(offset, inverseDistance),
    cosLight: mul(height, inverseDistance),
    cosBetween: mul(dot(surface.toEye, offset), inverseDistance),
  };
}

/** Whether a light behind the surface shows in any of its lobes. */
export function scattersFromBehind(features: MaterialFeatures): boolean {
  return letsLightThrough(features) || features.model === 'gooch' || typeof features.model === 'function';
}

/** A light that shines through a surface is looked up on the far side. */
function shadowOn(
  shader: Shader,
  surface: LitSurface,
  light: LightFields,
  kind: LightKind,
  { cosLight, toLight }: Incoming,
  attenuation: Float,
): Shadow {
  const shadowAt = shader.pass.shadowAt as ShadowLookup;
  if (!letsLightThrough(shader.features)) {
    const known = isWideSun(kind) ? surface.wideShadow : undefined;
    return known ?? shadowAt(shader, surface, light, kind, greater(mul(cosLight, attenuation), 0));
  }
  const faceNormal = mul(surface.faceNormal, signOf(dot(surface.faceNormal, toLight)));
  return shadowAt(shader, { ...surface, faceNormal }, light, kind, greater(attenuation, 0));
}

/** One light's line of the lighting equation. */
export function lightContribution(
  shader: Shader,
  surface: LitSurface,
  light: LightFields,
  kind: LightKind,
  arriving: Arrival = arrival(separation(surface, light, kind), light, kind),
): Contribution {
  const incoming = incomingOf(surface, arriving);
  const sizedLight = shader.pass.sizedLight as SizedLightLookup;
  const sized = kind.shape !== 'point' && sizedLight(surface, light, kind, incoming.toLight, arriving.inverseDistance);
  const values = surface.lobes.map((lobe) =>
    sized ? sized.evaluate(lobe, scattersFromBehind(shader.features)) : lobe.evaluate(incoming),
  );
  const attenuation = mul(arriving.falloff, arriving.window, arriving.cone);
  const lit = sized ? { ...incoming, cosLight: sized.aboveHorizon } : incoming;
  const shadow = kind.shadowed ? shadowOn(shader, surface, light, kind, lit, attenuation) : 1;
  const [direct, tint] = Array.isArray(shadow) ? [attenuation, shadow as Vec3] : [mul(attenuation, shadow as Float), 1];

  // The two colours are multiplied first: where both are uniforms, that leaves the loop over pixels.
  const scattered = (lightColor: Vec3, { color }: Lobe, value: Float | Vec3): Vec3 =>
    Array.isArray(value) ? mul(lightColor, direct, value as Vec3) : mul(lightColor, color, mul(direct, value as Float));
  const ofTerm = (term: Lobe['term'], lightColor: Vec3): Vec3 => {
    const lights = surface.lobes.map((lobe, i) =>
      lobe.term === term ? scattered(lightColor, lobe, values[i]) : BLACK,
    );
    return shown(shader, term, sum(lights));
  };
  return {
    attenuation,
    shadow,
    ambient: kind.ambient ? shown(shader, 'ambient', mul(light.ambient, surface.ambient, attenuation)) : BLACK,
    diffuse: ofTerm('diffuse', mul(light.color, tint)),
    specular: ofTerm('specular', mul(kind.tinted ? light.specular : light.color, tint)),
  };
}
