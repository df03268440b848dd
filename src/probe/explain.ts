// The lighting equation at a point that was hit, term by term.

import { add, mul, type Vec3 } from '../language/index.ts';
import type { Vector2, Vector3 } from '../scene/index.ts';
import { dotProduct, plus, times } from '../scene/vector.ts';
import { luminance } from '../shading/color.ts';
import { addLight, lightsPixels, litColor, startSum } from '../shading/lighting.ts';
import { lightContribution } from '../shading/lights.ts';
import { lobesOf } from '../shading/models/index.ts';
import { pointOfFragment } from '../shading/raster-point.ts';
import type { Shader } from '../shading/shader.ts';
import { colorOfTerm, type Surface, surfaceAt } from '../shading/surface.ts';
import { describeLight, type FrameLight, lightAtVertices, lightsOf, type Site } from './lights.ts';
import { numericShader, type ProbedFrame, vectorOf } from './numbers.ts';
import type { Hit } from './pick.ts';
import type { Probe, ProbedLight } from './types.ts';

export function explain(frame: ProbedFrame, hit: Hit): Probe {
  const { draw, fragment } = hit;
  const { eye, scale } = frame.cameraView;
  const shader = numericShader(frame, draw.packed);
  const lights = shader.features.model === 'unlit' ? [] : lightsOf(frame);
  const site = siteOf(shader, hit, lights);
  const { lit, share } = site;
  const probed = lights.map((light) => describeLight(site, light));
  const terms = termsOf(site, probed);
  const color = colorAt(site, lights);
  return {
    node: frame.nodes[(fragment.id as number) - 1],
    triangle: hit.triangle,
    material: draw.material,
    position: plus(eye, times(vectorOf(lit.position), 1 / scale)),
    normal: vectorOf(lit.normal),
    toEye: vectorOf(lit.toEye),
    uv: fragment.varyings.uvs?.value as Vector2 | undefined,
    surface: materialAt(lit),
    emissive: terms.emissive,
    ambient: times(vectorOf(lit.sceneAmbient), share),
    environment: times(vectorOf(add(lit.environment.diffuse, lit.environment.specular)), share),
    background: vectorOf(lit.passes ?? [0, 0, 0]),
    lights: probed,
    terms,
    color,
    // A white matt surface under one lux sends out 1 / pi candela per square metre, and has the colour 1.
    luminance: (luminance(color) as number) / Math.PI,
    lobe: (index, toEye) => lobe(site, lights[index], probed[index].shadowColor, toEye),
  };
}

function siteOf(shader: Shader, hit: Hit, lights: readonly FrameLight[]): Site {
  const { features } = shader;
  const vertexLight = features.shading === 'vertex' ? lightAtVertices(shader, hit, lights) : undefined;
  const lit = surfaceAt(shader, { ...pointOfFragment(shader, hit.fragment), vertexLight });
  return { shader, hit, lit, share: features.mixesMap ? (lit.parameters.mapMix as number) : 1 };
}

function materialAt(surface: Surface): Probe['surface'] {
  const { shininess, opacity } = surface.parameters;
  const [diffuse, specular] = [colorOfTerm(surface, 'diffuse'), colorOfTerm(surface, 'specular')];
  return { ambient: surface.ambient, diffuse, specular, shininess, opacity } as Probe['surface'];
}

/** By the same three steps as a backend. */
function colorAt({ shader, lit }: Site, lights: readonly FrameLight[]): Vector3 {
  let sum = startSum(shader, lit);
  if (lightsPixels(shader.pass, shader.features))
    for (const { fields, kind } of lights) sum = addLight(shader, lit, fields, kind, sum);
  return vectorOf(litColor(shader, lit, sum));
}

/** A texture that is mixed in counts as emitted, and scales the rest, so that the terms still add up. */
function termsOf({ lit, share }: Site, lights: readonly ProbedLight[]): Probe['terms'] {
  const total = (term: 'ambient' | 'diffuse' | 'specular', start: Vec3): Vector3 =>
    lights.reduce((sum, light) => plus(sum, light[term]), times(vectorOf(start), share));
  return {
    emissive: plus(times(vectorOf(lit.emissive), share), times(vectorOf(lit.texel), 1 - share)),
    ambient: total('ambient', add(lit.sceneAmbient, lit.environment.diffuse)),
    diffuse: total('diffuse', [0, 0, 0]),
    specular: total('specular', lit.environment.specular),
  };
}

/** The shadow does not depend on the eye, and is not worked out again. */
function lobe(site: Site, { fields, kind }: FrameLight, shadow: Vector3, toEye: Vector3): ReturnType<Probe['lobe']> {
  const { shader, lit, share } = site;
  const geometry = { ...lit, toEye, cosEye: dotProduct(vectorOf(lit.normal), toEye) };
  const seen = { ...geometry, lobes: lobesOf(shader, geometry, lit.parameters) };
  const { diffuse, specular } = lightContribution(shader, seen, fields, { ...kind, shadowed: false });
  return { diffuse: vectorOf(mul(diffuse, shadow, share)), specular: vectorOf(mul(specular, shadow, share)) };
}
