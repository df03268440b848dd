// A file's lights are in candela and lux, anywhere from a candle to the sun. This is the light meter.
import type { Vector3 } from '../../scene/checks.ts';
import { colorToRgb } from '../../scene/color.ts';
import { Light } from '../../scene/light.ts';
import { RADIANS_PER_DEGREE, transformDirection, transformPoint } from '../../scene/matrix.ts';
import { type MeshNode, meshMatrix, meshNodes } from '../../scene/measure.ts';
import type { Node } from '../../scene/node.ts';
import { crossProduct, dotProduct, lengthOf, minus, plus, times, unit } from '../../scene/vector.ts';

/** Points times lights: what metering may cost. */
const READINGS = 16_384;
const POINTS = { least: 64, most: 1024 };
/** The share of the lit area that is exposed to at most white. The rest is left to the tone mapping. */
const UNCLIPPED_SHARE = 0.9;
/** Steps that spread points evenly over a square (Roberts 2018). */
const SPREAD = [0.7548776662, 0.569840291];

/** A point that stands for some of the model's surface. */
interface SurfaceSample {
  readonly position: Vector3;
  readonly normal: Vector3;
  readonly area: number;
}

type Beam = (point: Vector3) => { readonly toLight: Vector3; readonly illuminance: number };

/**
 * Scales a model's lights, all by one factor, so that a white surface comes out white where it is brightly lit.
 * The scene's own exposure would also scale the sky, emissive colours and whatever else shares the scene.
 * The `housed` lights would have their own bulbs and shades metered, so they count only where there are no others.
 * Gives the factor.
 */
export function exposeLights(root: Node, housed: ReadonlySet<Light>): number {
  const shining = root.descendants((node) => node.visible).filter((node) => node instanceof Light);
  const open = shining.filter((light) => !housed.has(light));
  const exposure = meterExposure(root, open) ?? meterExposure(root, shining) ?? 1;
  for (const node of root.descendants()) if (node instanceof Light) node.intensity *= exposure;
  return exposure;
}

/** Nothing where those lights do not reach the model. */
function meterExposure(root: Node, lights: readonly Light[]): number | undefined {
  if (lights.length === 0) return undefined;
  const beams = lights.map(beamOf);
  const count = Math.min(Math.max(Math.ceil(READINGS / lights.length), POINTS.least), POINTS.most);
  const readings = samplePatches(root, count)
    .map((patch) => ({ area: patch.area, illuminance: illuminanceAt(patch, beams) }))
    .filter(({ area, illuminance }) => illuminance > 0 && Number.isFinite(area * illuminance + 1 / illuminance))
    .sort((a, b) => a.illuminance - b.illuminance);
  let remaining = UNCLIPPED_SHARE * readings.reduce((sum, { area }) => sum + area, 0);
  for (const { area, illuminance } of readings) {
    remaining -= area;
    if (remaining <= 0) return 1 / illuminance;
  }
  return undefined;
}

/** Shadows, and the soft ends of cones and ranges, are left out. */
function beamOf(light: Light): Beam {
  const strength = light.intensity * Math.max(...colorToRgb(light.color));
  const backward = times(unit(transformDirection(light.worldMatrix, light.direction)), -1);
  if (light.type === 'directional') return () => ({ toLight: backward, illuminance: strength });
  const position = transformPoint(light.worldMatrix, [0, 0, 0]);
  const edge = light.type === 'spot' ? Math.cos(light.angle * RADIANS_PER_DEGREE) : -Infinity;
  return (point) => {
    const offset = minus(position, point);
    const distance = lengthOf(offset);
    const toLight = unit(offset);
    const reached = distance < (light.range ?? Infinity) && dotProduct(toLight, backward) >= edge;
    return { toLight, illuminance: reached ? strength / distance ** 2 : 0 };
  };
}

/** On the brighter side. */
function illuminanceAt({ position, normal }: SurfaceSample, beams: readonly Beam[]): number {
  let [front, back] = [0, 0];
  for (const beam of beams) {
    const { toLight, illuminance } = beam(position);
    const facing = dotProduct(normal, toLight);
    if (facing > 0) front += illuminance * facing;
    else back -= illuminance * facing;
  }
  return Math.max(front, back);
}

function samplePatches(root: Node, count: number): SurfaceSample[] {
  const nodes = meshNodes(root).filter(({ mesh }) => mesh.topology === 'triangles');
  const stride = Math.ceil(nodes.length / count);
  const taken = nodes.filter((_, i) => i % stride === 0);
  return taken.flatMap((node) => patchesOf(node, Math.ceil(count / taken.length)));
}

function patchesOf(node: MeshNode, count: number): SurfaceSample[] {
  const { positions, indices, primitiveCount } = node.mesh;
  const matrix = meshMatrix(node);
  return Array.from({ length: count }, (_, i) => {
    const triangle = Math.floor(((i + 0.5) / count) * primitiveCount);
    const [a, b, c] = [0, 1, 2].map((corner) => {
      const at = 3 * indices[3 * triangle + corner];
      return transformPoint(matrix, [positions[at], positions[at + 1], positions[at + 2]]);
    });
    const [ab, ac] = [minus(b, a), minus(c, a)];
    const across = crossProduct(ab, ac);
    const [s, t] = SPREAD.map((step) => (0.5 + i * step) % 1);
    // The square's far half is folded back onto the triangle.
    const [u, v] = s + t > 1 ? [1 - s, 1 - t] : [s, t];
    const position = plus(a, plus(times(ab, u), times(ac, v)));
    return { position, normal: unit(across), area: ((lengthOf(across) / 2) * primitiveCount) / count };
  });
}
