// Puts a point's geometry, material and environment together, ready to be lit.
import { add, type Float, mix, mul, saturate, sub, sum, type Vec3, where, xyz } from '../language/index.ts';
import type { Term } from '../scene/index.ts';
import { environmentLight, surroundingsAt, type TermLight } from './environment.ts';
import { type Geometry, geometryAt, type SurfacePoint } from './geometry.ts';
import { drawnShare } from './glass.ts';
import { BLACK, type Lobe, WHITE } from './lobes/lobe.ts';
import { sampleMaps } from './maps.ts';
import { lobesOf } from './models/index.ts';
import { tiltByMaps } from './normal-maps.ts';
import { type Parameters, parametersAt } from './parameters.ts';
import type { FrameShader, Shader } from './shader.ts';

/** What a light needs to know about a point. */
export interface LitSurface extends Geometry {
  /** What it returns of ambient light. */
  readonly ambient: Vec3;
  readonly lobes: readonly Lobe[];
  readonly wideShadow?: Float;
}

export interface Surface extends LitSurface {
  readonly parameters: Parameters;
  /** The colour map alone. */
  readonly texel: Vec3;
  readonly id: Float;
  /** The light that comes from no lamp. */
  readonly emissive: Vec3;
  readonly sceneAmbient: Vec3;
  readonly environment: TermLight;
  /** The share of the background colour that shows through it, where it is glass. */
  readonly passes?: Vec3;
  /** Under vertex shading, the colour that the vertices' light comes to here. */
  readonly vertexLight: Vec3;
}

/** A term of the equation, or black where the view leaves it out. */
export function shown({ pass }: FrameShader, term: Term, light: Vec3): Vec3 {
  return pass.terms.includes(term) ? light : BLACK;
}

/** The colours of a term's lobes, together. */
export function colorOfTerm({ lobes }: LitSurface, term: Lobe['term']): Vec3 {
  return sum([BLACK, ...lobes.filter((lobe) => lobe.term === term && !lobe.isGlass).map(({ color }) => color)]);
}

export function surfaceAt(shader: Shader, point: SurfacePoint): Surface {
  const { features, frame } = shader;
  const maps = sampleMaps(shader, point);
  const parameters = parametersAt(shader, maps, point);
  const geometry = geometryAt(features.doubleSided, point, tiltByMaps(shader, parameters, maps, point));
  const scatters = features.model === 'ggx' ? mul(sub(1, parameters.metallic), sub(1, parameters.transmission)) : 1;
  const lobes = lobesOf(shader, geometry, parameters);
  const baked = maps.occlusionMap ? mix(1, maps.occlusionMap.texel[0], parameters.occlusionStrength) : 1;
  const around = surroundingsAt(shader, geometry, baked);
  const ambient = mul(parameters.ambient, mul(scatters, around.ambient));
  const lit = { ...geometry, ambient, lobes, wideShadow: around.wideShadow };

  const texel = maps.map ? xyz(maps.map.texel) : WHITE;
  const environment = environmentLight(shader, lobes, parameters, around.arriving);
  const glass = lobes.find(({ isGlass }) => isGlass);
  const through = glass && features.physical?.transmitted(shader, geometry, parameters, glass);
  const drawn = drawnShare(shader, geometry, glass);
  const glow = shown(shader, 'emissive', features.physical?.emission(geometry, parameters) ?? parameters.emissive);
  const unlit = features.model === 'unlit';
  return {
    ...lit,
    parameters: { ...parameters, opacity: mul(parameters.opacity, drawn), coverage: mul(parameters.coverage, drawn) },
    texel,
    id: point.id,
    emissive: unlit ? add(glow, shown(shader, 'diffuse', parameters.diffuse)) : glow,
    sceneAmbient: unlit ? BLACK : shown(shader, 'ambient', mul(frame.ambient, ambient)),
    environment: {
      diffuse: shown(shader, 'ambient', environment.diffuse),
      specular: shown(shader, 'specular', add(environment.specular, through?.light ?? 0)),
    },
    passes: through && shown(shader, 'specular', through.background),
    vertexLight: interpolatedLight(point, texel),
  };
}

/** Each side has three values, or with a map six: what the map multiplies, and then the rest. */
function interpolatedLight({ vertexLight, front = true }: SurfacePoint, texel: Vec3): Vec3 {
  if (!vertexLight) return BLACK;
  const half = vertexLight.length / 2;
  const side = saturate(where(front, vertexLight.slice(0, half), vertexLight.slice(half)));
  const first: Vec3 = [side[0], side[1], side[2]];
  return half === 3 ? first : add(mul(first, texel), [side[3], side[4], side[5]]);
}
