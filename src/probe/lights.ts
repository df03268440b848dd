// What each light does at the probed point.
import type { Frame } from '../frame/frame.ts';
import { add, mirror, mul, type Vec3 } from '../language/index.ts';
import type { Light, Vector3 } from '../scene/index.ts';
import { RADIANS_PER_DEGREE } from '../scene/matrix.ts';
import { lengthOf, minus, plus, times, unit } from '../scene/vector.ts';
import { luminance } from '../shading/color.ts';
import { LIGHT } from '../shading/layouts.ts';
import type { Sum } from '../shading/lighting.ts';
import { arrival, type Contribution, lightContribution, separation } from '../shading/lights.ts';
import { WHITE } from '../shading/lobes/lobe.ts';
import type { LightFields, LightKind, Shader } from '../shading/shader.ts';
import type { Surface } from '../shading/surface.ts';
import { finishVertex, vertexLighting, vertexSurface } from '../shading/vertex-lighting.ts';
import { recordAt, vectorOf } from './numbers.ts';
import type { Hit } from './pick.ts';
import type { ProbedLight } from './types.ts';

export interface FrameLight {
  readonly source: Light;
  readonly fields: LightFields;
  readonly kind: LightKind;
}

/** The point that is probed. */
export interface Site {
  readonly shader: Shader;
  readonly hit: Hit;
  readonly lit: Surface;
  /** The share that the lit colour has in the result: below 1 where a texture is mixed in. */
  readonly share: number;
}

export function lightsOf({ lights: { groups, data, sources } }: Frame): FrameLight[] {
  return groups.flatMap(({ kind, first, count }) =>
    sources
      .slice(first, first + count)
      .map((source, i) => ({ source, kind, fields: recordAt(LIGHT, data, first + i) })),
  );
}

/** What vertex shading hands to the pixel. */
export function lightAtVertices(shader: Shader, hit: Hit, lights: readonly FrameLight[]): Sum {
  const atCorners = hit.corners.map((corner) => {
    const lighting = vertexLighting(shader, corner);
    return finishVertex(lights.reduce((sum, { fields, kind }) => lighting.addLight(fields, kind, sum), lighting.start));
  });
  return interpolated(hit, atCorners);
}

export function describeLight(site: Site, light: FrameLight): ProbedLight {
  const { shader, lit, share } = site;
  const { source, fields, kind } = light;
  const terms = contributionAt(site, light);
  const { offset, inverseDistance, falloff, window, cone } = arrival(separation(lit, fields, kind), fields, kind);
  const [normal, toEye, toLight] = [vectorOf(lit.normal), vectorOf(lit.toEye), unit(vectorOf(offset))];
  const reflection = vectorOf(mirror(toLight, normal));
  const halfway = unit(plus(toLight, toEye));
  const attenuation = terms.attenuation as number;
  return {
    light: source,
    toLight,
    reflection,
    halfway,
    distance: kind.directional ? Infinity : 1 / (inverseDistance as number) / (shader.frame.scale as number),
    angles: {
      normalToLight: degreesBetween(normal, toLight),
      normalToHalfway: degreesBetween(normal, halfway),
      reflectionToEye: degreesBetween(reflection, toEye),
    },
    falloff: falloff as number,
    window: window as number,
    cone: cone as number,
    attenuation,
    illuminance: source.luminousIntensity * attenuation,
    shadow: Array.isArray(terms.shadow) ? (luminance(terms.shadow as Vec3) as number) : (terms.shadow as number),
    shadowColor: vectorOf(mul(WHITE, terms.shadow)),
    ambient: times(vectorOf(terms.ambient), share),
    diffuse: times(vectorOf(terms.diffuse), share),
    specular: times(vectorOf(terms.specular), share),
  };
}

/** Under vertex shading, a light's terms are those at the corners, interpolated. */
function contributionAt({ shader, hit, lit }: Site, { fields, kind }: FrameLight): Contribution {
  const here = lightContribution(shader, lit, fields, kind);
  if (shader.features.shading !== 'vertex') return here;
  const atCorners = hit.corners.map((corner) =>
    lightContribution(shader, vertexSurface(shader, corner, !!hit.fragment.front), fields, kind),
  );
  const blended = (term: 'ambient' | 'diffuse' | 'specular'): Vector3 => {
    const values = atCorners.map((terms) => terms[term]);
    return vectorOf(interpolated(hit, values));
  };
  const texel = shader.features.mixesMap ? 1 : lit.texel;
  return {
    ...here,
    ambient: mul(blended('ambient'), texel),
    diffuse: mul(blended('diffuse'), texel),
    specular: blended('specular'),
  };
}

function interpolated({ weights }: Hit, atCorners: readonly Sum[]): Sum {
  return atCorners.map((value, i) => mul(value, weights[i])).reduce((a, b) => add(a, b));
}

/** Between unit vectors. Unlike the arc cosine of their product, this keeps its precision near 0 (Kahan 2006). */
function degreesBetween(a: Vector3, b: Vector3): number {
  return (2 * Math.atan2(lengthOf(minus(a, b)), lengthOf(plus(a, b)))) / RADIANS_PER_DEGREE;
}
