import type { MapSlot, Term } from '../scene/index.ts';
import {
  add,
  cross,
  dot,
  type Float,
  less,
  mix,
  mul,
  normalize,
  not,
  saturate,
  sub,
  type Vec3,
  type Vec4,
  where,
  xyz,
} from '../trace/index.ts';
import { moreShading } from './optional.ts';
import type { Shader, SurfacePoint } from './shader.ts';

export const BLACK: Vec3 = [0, 0, 0];

/** What a dielectric such as plastic mirrors when it is seen head on. */
const DIELECTRIC_REFLECTANCE = 0.04;

/** What a light needs to know about a point. Directions are unit length. */
export interface LitSurface {
  readonly position: Vec3;
  /** Of the side that is seen. */
  readonly normal: Vec3;
  /** Of the triangle itself, which shadows go by. */
  readonly faceNormal: Vec3;
  readonly toEye: Vec3;
  readonly cosEye: Float;
  readonly ambient: Vec3;
  readonly diffuse: Vec3;
  readonly specular: Vec3;
  readonly shininess: Float;
  readonly roughness: Float;
}

export interface Surface extends LitSurface {
  /** The colour that the material would have in flat white light. */
  readonly baseColor: Vec3;
  /** The colour map alone. */
  readonly texel: Vec3;
  readonly opacity: Float;
  readonly id: Float;
  /** The light that comes from no lamp. */
  readonly emissive: Vec3;
  readonly sceneAmbient: Vec3;
  readonly environment: { readonly diffuse: Vec3; readonly specular: Vec3 };
  /** Under vertex shading, the colour that the vertices' light comes to here. */
  readonly vertexLight: Vec3;
}

/** A term of the equation, or black where the view leaves it out. */
export function shown({ look }: Shader, term: Term, light: Vec3): Vec3 {
  return look.terms.includes(term) ? light : BLACK;
}

export function directionToEye({ look, frame }: Pick<Shader, 'look' | 'frame'>, position: Vec3): Vec3 {
  return look.infiniteViewer ? frame.back : normalize(position, -1);
}

function mapOrWhite(shader: Shader, slot: MapSlot, point: SurfacePoint): Vec4 {
  return shader.features.maps[slot] ? moreShading.code.sampleMap(shader, slot, point) : [1, 1, 1, 1];
}

/** The material and the geometry at a point, ready to be lit. */
export function surface(shader: Shader, point: SurfacePoint): Surface {
  const { features, material, frame } = shader;
  const position = point.position.at;
  const toEye = directionToEye(shader, position);
  const { normal, faceNormal } = normalsAt(shader, point, toEye);

  const texel = mapOrWhite(shader, 'map', point);
  const vertexColor = features.colors ? saturate(point.color) : ([1, 1, 1, 1] as const);
  const tint = mul(xyz(vertexColor), features.mixesMap ? 1 : xyz(texel));
  const coverage = mul(mul(texel[3], vertexColor[3]), mapOrWhite(shader, 'opacityMap', point)[features.opacityChannel]);
  const baseColor = mul(material.diffuse, tint);
  const lit = { position, normal, faceNormal, toEye, cosEye: dot(normal, toEye), ...reflectances(shader, point, tint) };

  const occlusion = features.maps.occlusionMap
    ? mix(1, mapOrWhite(shader, 'occlusionMap', point)[0], material.occlusionStrength)
    : 1;
  const glow = shown(shader, 'emissive', mul(material.emissive, xyz(mapOrWhite(shader, 'emissiveMap', point))));
  const unlit = features.model === 'unlit';
  const environment =
    features.model === 'ggx' || features.mirrorsSky
      ? moreShading.code.environmentLight(shader, lit)
      : { diffuse: BLACK, specular: BLACK };
  return {
    ...lit,
    baseColor,
    texel: xyz(texel),
    opacity: features.alpha === 'opaque' ? 1 : mul(material.opacity, coverage),
    id: point.id,
    emissive: unlit ? add(glow, shown(shader, 'diffuse', baseColor)) : glow,
    sceneAmbient: unlit ? BLACK : shown(shader, 'ambient', mul(mul(frame.ambient, lit.ambient), occlusion)),
    environment: {
      diffuse: shown(shader, 'ambient', mul(environment.diffuse, occlusion)),
      specular: shown(shader, 'specular', mul(environment.specular, occlusion)),
    },
    vertexLight: features.shading === 'vertex' ? interpolatedLight(point, xyz(texel)) : BLACK,
  };
}

function normalsAt(shader: Shader, point: SurfacePoint, toEye: Vec3): Pick<Surface, 'normal' | 'faceNormal'> {
  const { features } = shader;
  const sideOf = (front: SurfacePoint['front']): Float => (features.doubleSided ? where(front, 1, -1) : 1);
  if (features.topology !== 'triangles') {
    // A line or a point has no winding, so its normal decides which side is seen.
    const given = features.normals ? normalize(point.normal) : toEye;
    const normal = mul(given, sideOf(not(less(dot(given, toEye), 0))));
    return { normal, faceNormal: normal };
  }
  // Pixels run right and down, so this product is on the side that is seen.
  const faceNormal = normalize(cross(point.position.dy, point.position.dx));
  const side = sideOf(point.front);
  const outward = features.normals ? normalize(point.normal) : mul(faceNormal, side);
  const tilted =
    features.maps.normalMap || features.maps.bumpMap ? moreShading.code.mappedNormal(shader, point, outward) : outward;
  return { normal: mul(tilted, side), faceNormal };
}

type Reflectances = Pick<LitSurface, 'ambient' | 'diffuse' | 'specular' | 'shininess' | 'roughness'>;

function reflectances(shader: Shader, point: SurfacePoint, tint: Vec3): Reflectances {
  const { features, material } = shader;
  const ambient = mul(material.ambient, tint);
  const diffuse = mul(material.diffuse, tint);
  const shininess = mul(material.shininess, mapOrWhite(shader, 'shininessMap', point)[0]);
  if (features.model !== 'ggx') {
    const specular = mul(material.specular, xyz(mapOrWhite(shader, 'specularMap', point)));
    return { ambient, diffuse, specular, shininess, roughness: material.roughness };
  }
  const [, rough, metal] = mapOrWhite(shader, 'metallicRoughnessMap', point);
  const metallic = mul(material.metallic, metal);
  return {
    ambient: mul(ambient, sub(1, metallic)),
    diffuse: mul(diffuse, sub(1, metallic)),
    specular: mix([DIELECTRIC_REFLECTANCE, DIELECTRIC_REFLECTANCE, DIELECTRIC_REFLECTANCE], diffuse, metallic),
    shininess,
    roughness: mul(material.roughness, rough),
  };
}

/** Each side has three values, or with a map six: what the map multiplies, and then the rest. */
function interpolatedLight({ lit, front }: SurfacePoint, texel: Vec3): Vec3 {
  const side = saturate(where(front, lit.slice(0, lit.length / 2), lit.slice(lit.length / 2)));
  const first: Vec3 = [side[0], side[1], side[2]];
  return side.length === 3 ? first : add(mul(first, texel), [side[3], side[4], side[5]]);
}
