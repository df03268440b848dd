import type { Draw } from '../frame/draws.ts';
import { buildFrame, type Frame } from '../frame/frame.ts';
import { provideAllFeatures } from '../renderer/all-features.ts';
import { requestFor } from '../renderer/request.ts';
import type { RenderOptions } from '../renderer/types.ts';
import { invalid } from '../scene/errors.ts';
import type { Light, Scene, Vector2, Vector3 } from '../scene/index.ts';
import { RADIANS_PER_DEGREE } from '../scene/matrix.ts';
import { dotProduct, minus, plus, times, unit } from '../scene/vector.ts';
import { luminance } from '../shading/color.ts';
import { FRAME, LIGHT, SHADOW_VIEW } from '../shading/layouts.ts';
import { addLight, blocksLight, isKept, lightsPixels, litColor, type Sum, startSum } from '../shading/lighting.ts';
import { arrival, type Contribution, lightContribution } from '../shading/lights.ts';
import type { Fetches, LightFields, LightKind, Shader } from '../shading/shader.ts';
import { SHADOW_TAPS } from '../shading/shadow.ts';
import { type LitSurface, type Surface, surface } from '../shading/surface.ts';
import { finishVertex, vertexLighting, vertexSurface } from '../shading/vertex-lighting.ts';
import { add, mirror, mul } from '../trace/index.ts';
import { numericShader, recordAt } from './numbers.ts';
import { type Hit, pick } from './pick.ts';
import type { Probe, ProbedLight } from './types.ts';

interface FrameLight {
  readonly source: Light;
  readonly fields: LightFields;
  readonly kind: LightKind;
}

/** On numbers, the shading functions return numbers. */
const numbers = (vector: Sum): Vector3 => vector as Vector3;

export function probePixel(scene: Scene, x: number, y: number, options: RenderOptions): Probe | undefined {
  provideAllFeatures();
  const frame = buildFrame(requestFor(scene, { ...options, view: 'lit' }));
  if (!(x >= 0 && y >= 0 && x < frame.width && y < frame.height)) {
    invalid('the pixel', `inside the picture of ${frame.width}x${frame.height}`, [x, y]);
  }
  const [hit] = pick(frame, {
    view: recordAt(FRAME, frame.uniforms),
    pixels: [[Math.floor(x) + 0.5, Math.floor(y) + 0.5]],
    takes: ({ style }) => style.features.model !== 'shadow-catcher',
    accepts({ draw, point }) {
      const { alpha, doubleSided } = draw.style.features;
      const shader = shaderOf(frame, draw);
      return (doubleSided || !!point.front) && (alpha === 'opaque' || !!isKept(shader, surface(shader, point)));
    },
  });
  return hit && explain(frame, hit);
}

function shaderOf(frame: Frame, { style }: Draw): Shader {
  return numericShader(frame, style, shadowDepths(frame));
}

/** The probe has no shadow maps, and works out the few texels that it reads. */
function shadowDepths(frame: Frame): Fetches['shadowDepths'] {
  return (layer, [left, top]) => {
    const { size, views } = frame.shadows;
    const { viewProjection } = recordAt(SHADOW_VIEW, views, layer as number);
    const hits = pick(frame, {
      view: { ...recordAt(FRAME, frame.uniforms), viewProjection, size: [size, size] },
      pixels: Array.from(
        { length: SHADOW_TAPS ** 2 },
        (_, i): Vector2 => [
          (left as number) + (i % SHADOW_TAPS) + 0.5,
          (top as number) + Math.floor(i / SHADOW_TAPS) + 0.5,
        ],
      ),
      takes: (draw) => draw.castsShadow,
      accepts({ draw, point }, texel) {
        const shader = shaderOf(frame, draw);
        return shader.features.alpha === 'opaque' || !!blocksLight(shader, surface(shader, point), texel);
      },
    });
    return hits.map((hit) => hit?.depth ?? 0);
  };
}

function lightsOf({ lights: { groups, data, sources } }: Frame): FrameLight[] {
  return groups.flatMap(({ kind, first, count }) =>
    sources
      .slice(first, first + count)
      .map((source, i) => ({ source, kind, fields: recordAt(LIGHT, data, first + i) })),
  );
}

function explain(frame: Frame, hit: Hit): Probe {
  const { draw, point } = hit;
  const { eye, scale } = frame.viewpoint;
  const shader = shaderOf(frame, draw);
  const { features, material } = shader;
  const lights = features.model === 'unlit' ? [] : lightsOf(frame);
  const lit = surface(
    shader,
    features.shading === 'vertex' ? { ...point, lit: lightAtVertices(shader, hit, lights) } : point,
  );
  const sum = (lightsPixels(frame.look, features) ? lights : []).reduce(
    (before, { fields, kind }) => addLight(shader, lit, fields, kind, before),
    startSum(shader, lit),
  );
  const color = numbers(litColor(shader, lit, sum));

  // A texture that is mixed in counts as emitted, and scales the rest, so that the terms still add up.
  const share = features.mixesMap ? (material.mapMix as number) : 1;
  const scaled = (term: Sum): Vector3 => times(numbers(term), share);
  const probed = lights.map((light) =>
    describeLight(light, lit, contributionAt(shader, hit, lit, light), scale, share),
  );
  const total = (term: 'ambient' | 'diffuse' | 'specular', start: Sum): Vector3 =>
    probed.reduce((before, light) => plus(before, light[term]), scaled(start));
  const emissive = plus(scaled(lit.emissive), times(numbers(lit.texel), 1 - share));
  const { ambient, diffuse, specular, shininess, opacity } = lit;
  return {
    node: frame.nodes[(point.id as number) - 1],
    triangle: hit.triangle,
    material: draw.material,
    position: plus(eye, times(numbers(lit.position), 1 / scale)),
    normal: numbers(lit.normal),
    toEye: numbers(lit.toEye),
    uv: draw.mesh.uvs && (point.uvs[0].at as Vector2),
    surface: { ambient, diffuse, specular, shininess, opacity } as Probe['surface'],
    emissive,
    ambient: scaled(lit.sceneAmbient),
    environment: scaled(add(lit.environment.diffuse, lit.environment.specular)),
    lights: probed,
    terms: {
      emissive,
      ambient: total('ambient', add(lit.sceneAmbient, lit.environment.diffuse)),
      diffuse: total('diffuse', [0, 0, 0]),
      specular: total('specular', lit.environment.specular),
    },
    color,
    // A white matt surface under one lux sends out 1 / pi candela per square metre, and has the colour 1.
    luminance: (luminance(color) as number) / Math.PI,
    lobe(index, toEye) {
      const { fields, kind } = lights[index];
      const seen = { ...lit, toEye, cosEye: dotProduct(numbers(lit.normal), toEye) };
      const terms = lightContribution(shader, seen, fields, { ...kind, shadowed: false });
      return {
        diffuse: times(scaled(terms.diffuse), probed[index].shadow),
        specular: times(scaled(terms.specular), probed[index].shadow),
      };
    },
  };
}

function weighted(weights: readonly number[], values: readonly Sum[]): Sum {
  return values.map((value, i) => mul(value, weights[i])).reduce((a, b) => add(a, b));
}

function lightAtVertices(shader: Shader, { corners, weights }: Hit, lights: readonly FrameLight[]): Sum {
  const atCorners = corners.map((corner) => {
    const lighting = vertexLighting(shader, corner);
    return finishVertex(lights.reduce((sum, { fields, kind }) => lighting.addLight(fields, kind, sum), lighting.start));
  });
  return weighted(weights, atCorners);
}

/** Under vertex shading, a light's terms are those at the corners, interpolated. */
function contributionAt(
  shader: Shader,
  { corners, weights, point }: Hit,
  lit: Surface,
  { fields, kind }: FrameLight,
): Contribution {
  const here = lightContribution(shader, lit, fields, kind);
  if (shader.features.shading !== 'vertex') return here;
  const atCorners = corners.map((corner) =>
    lightContribution(shader, vertexSurface(shader, corner, !!point.front), fields, kind),
  );
  const blended = (term: 'ambient' | 'diffuse' | 'specular'): Vector3 =>
    numbers(
      weighted(
        weights,
        atCorners.map((terms) => terms[term]),
      ),
    );
  const texel = shader.features.mixesMap ? 1 : lit.texel;
  return {
    ...here,
    ambient: mul(blended('ambient'), texel),
    diffuse: mul(blended('diffuse'), texel),
    specular: blended('specular'),
  };
}

function describeLight(
  { source, fields, kind }: FrameLight,
  lit: LitSurface,
  terms: Contribution,
  scale: number,
  share: number,
): ProbedLight {
  const { offset, inverseDistance, falloff, window, cone } = arrival(lit.position, fields, kind);
  const [normal, toEye, toLight] = [numbers(lit.normal), numbers(lit.toEye), unit(numbers(offset))];
  const reflection = numbers(mirror(toLight, normal));
  const halfway = unit(plus(toLight, toEye));
  const angle = (a: Vector3, b: Vector3): number =>
    (2 * Math.atan2(Math.hypot(...minus(a, b)), Math.hypot(...plus(a, b)))) / RADIANS_PER_DEGREE;
  const factors = { falloff, window, cone, attenuation: terms.attenuation, shadow: terms.shadow } as Record<
    'falloff' | 'window' | 'cone' | 'attenuation' | 'shadow',
    number
  >;
  return {
    ...{ light: source, toLight, reflection, halfway, ...factors },
    distance: kind.directional ? Infinity : 1 / (inverseDistance as number) / scale,
    angles: {
      normalToLight: angle(normal, toLight),
      normalToHalfway: angle(normal, halfway),
      reflectionToEye: angle(reflection, toEye),
    },
    illuminance: source.luminousIntensity * factors.attenuation,
    ambient: times(numbers(terms.ambient), share),
    diffuse: times(numbers(terms.diffuse), share),
    specular: times(numbers(terms.specular), share),
  };
}
