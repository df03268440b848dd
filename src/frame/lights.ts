import { type ColorSpace, colorToRgb, type Light, type Matrix4, type Vector3 } from '../scene/index.ts';
import { RADIANS_PER_DEGREE, transformDirection } from '../scene/matrix.ts';
import { axesFrom, crossProduct, times, unit } from '../scene/vector.ts';
import { LIGHT } from '../shading/layouts.ts';
import type { LightKind } from '../shading/shader.ts';
import { NARROW_LIGHT } from '../shading/shadow-footprint.ts';
import type { CameraView } from './camera-view.ts';

/** The sharpness of a cone whose rim is not soft at all. */
const HARD_RIM = 1e9;
/** The edge of a cone that holds every direction: no cosine comes near it. */
const NO_EDGE = -2;

/** A light, in frame space. */
export interface PlacedLight {
  readonly light: Light;
  readonly position: Vector3;
  /** Against the way that the light travels. */
  readonly backward: Vector3;
  /** Of a bulb, or the sine of a sun's angular radius. A rectangle has that of the disc with the same area. */
  readonly radius: number;
  /** From a rectangle's middle to the middles of two of its sides. */
  readonly halfSides?: readonly [Vector3, Vector3];
  /** Its shadow maps, where it has any. */
  shadows?: { readonly first: number; readonly count: number };
}

/** Neighbouring lights of one kind. */
export interface LightGroup {
  readonly kind: LightKind;
  readonly first: number;
  readonly count: number;
}

export interface PackedLights {
  /** LIGHT records, group by group. At most one group is culled, and it is the last. */
  readonly data: Float32Array;
  readonly groups: readonly LightGroup[];
  /** The light of each record. */
  readonly sources: readonly Light[];
}

export function placeLight(light: Light, cameraView: CameraView, world: Readonly<Matrix4>): PlacedLight {
  const { type } = light;
  const { scale } = cameraView;
  const position = cameraView.point([world[12], world[13], world[14]]);
  const backward: Vector3 = type === 'point' ? [0, 0, 1] : times(unit(transformDirection(world, light.direction)), -1);
  if (type === 'directional')
    return { light, position, backward, radius: Math.sin(light.angularRadius * RADIANS_PER_DEGREE) };
  if (type !== 'rectangle') return { light, position, backward, radius: light.radius * scale };
  const [width, height] = [light.width * scale, light.height * scale];
  const right = unit(transformDirection(world, axesFrom(times(light.direction, -1)).right));
  const up = unit(crossProduct(backward, right));
  const halfSides = [times(crossProduct(up, backward), width / 2), times(up, height / 2)] as const;
  return { light, position, backward, radius: Math.sqrt((width * height) / Math.PI), halfSides };
}

export function hasSize({ type, radius, angularRadius }: Light): boolean {
  return type === 'rectangle' || radius + angularRadius > 0;
}

const SHAPES = ['point', 'round', 'rectangle'] as const;

function shapeOf({ radius, halfSides }: PlacedLight): LightKind['shape'] {
  return halfSides ? 'rectangle' : radius > 0 ? 'round' : 'point';
}

/** Lights are grouped by their shape, by whether they cast, and by whether they have a position. These come last. */
const CULLED = SHAPES.length * 4;

function groupOf(placed: PlacedLight): number {
  const { light, shadows, halfSides } = placed;
  const local = light.type !== 'directional';
  if (local && light.range && !shadows && !halfSides) return CULLED;
  return SHAPES.indexOf(shapeOf(placed)) * 4 + (shadows ? 2 : 0) + Number(local);
}

export function packLights(lights: readonly PlacedLight[], scale: number, space: ColorSpace): PackedLights {
  const members = Array.from({ length: CULLED + 1 }, (): PlacedLight[] => []);
  for (const placed of lights) members[groupOf(placed)].push(placed);

  const data = new Float32Array(lights.length * LIGHT.floats);
  const sources: Light[] = [];
  const groups: LightGroup[] = [];
  for (const [index, group] of members.entries()) {
    if (group.length === 0) continue;
    const directional = group[0].light.type === 'directional';
    const kind: LightKind = {
      directional,
      shape: shapeOf(group.find(({ radius }) => radius > 0) ?? group[0]),
      narrow: !directional || group.some(({ radius }) => radius < NARROW_LIGHT),
      alone: directional && group.length === 1 && group[0].radius > 0 && !!group[0].shadows,
      shadowed: !!group[0].shadows,
      culled: index === CULLED,
      falloff: falloffOf(group),
      ranged: !directional && group.some(({ light }) => light.range),
      spot: group.some(({ light }) => light.type === 'spot'),
      tinted: group.some(({ light }) => light.specular),
      ambient: group.some(({ light }) => colorToRgb(light.ambient).some(Boolean)),
    };
    groups.push({ kind, first: sources.length, count: group.length });
    for (const placed of group) {
      writeLight(data, sources.length * LIGHT.floats, placed, scale, space);
      sources.push(placed.light);
    }
  }
  return { data, groups, sources };
}

function falloffOf(group: readonly PlacedLight[]): LightKind['falloff'] {
  const [constant, linear, quadratic] = [0, 1, 2].map((term) => group.some(({ light }) => light.attenuation[term]));
  return linear || (constant && quadratic) ? 'mixed' : constant ? 'constant' : 'quadratic';
}

function writeLight(data: Float32Array, record: number, placed: PlacedLight, scale: number, space: ColorSpace): void {
  const { at } = LIGHT;
  const { light, shadows } = placed;
  const { luminousIntensity: intensity, attenuation, range, specular } = light;
  const color = colorToRgb(light.color, space);
  writeScaled(data, record + at.position, placed.position, 1);
  writeScaled(data, record + at.backward, placed.backward, 1);
  writeScaled(data, record + at.color, color, intensity);
  writeScaled(data, record + at.specular, specular ? colorToRgb(specular, space) : color, intensity);
  writeScaled(data, record + at.ambient, colorToRgb(light.ambient, space), intensity);
  writeScaled(data, record + at.attenuation, [attenuation[0], attenuation[1] / scale, attenuation[2] / scale ** 2], 1);
  data[record + at.inverseRangeSquared] = range ? 1 / (range * scale) ** 2 : 0;
  data[record + at.firstShadowView] = shadows?.first ?? 0;
  data[record + at.shadowViewCount] = shadows?.count ?? 0;
  data[record + at.radius] = placed.radius;
  if (placed.halfSides) {
    writeScaled(data, record + at.halfWidth, placed.halfSides[0], 1);
    writeScaled(data, record + at.halfHeight, placed.halfSides[1], 1);
  }

  const spot = light.type === 'spot';
  const edge = spot ? Math.cos(light.angle * RADIANS_PER_DEGREE) : NO_EDGE;
  const rim = spot ? Math.cos((light.innerAngle ?? light.angle) * RADIANS_PER_DEGREE) - edge : 0;
  data[record + at.coneEdge] = edge;
  data[record + at.coneSharpness] = rim > 0 ? 1 / rim : HARD_RIM;
  data[record + at.exponent] = spot ? light.exponent : 0;
}

function writeScaled(data: Float32Array, at: number, vector: Vector3, factor: number): void {
  data[at] = vector[0] * factor;
  data[at + 1] = vector[1] * factor;
  data[at + 2] = vector[2] * factor;
}
