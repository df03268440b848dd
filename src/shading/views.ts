// The views that show something other than light.
import {
  abs,
  add,
  addInt,
  div,
  dot,
  each,
  type Float,
  log2,
  max,
  min,
  mul,
  negate,
  saturate,
  sub,
  toInt,
  type Vec3,
  type Vec4,
} from '../language/index.ts';
import { hash } from './daylight.ts';
import { toOctahedron } from './octahedral.ts';
import type { Shader } from './shader.ts';
import { colorOfTerm, type Surface } from './surface.ts';
import { toViewSpace } from './vertex.ts';

/** The shininess that shows as white, and the number of lights that shows as the hottest colour. */
const WHITE_SHININESS = 256;
const HOTTEST_COUNT = 64;

const grey = (value: Float): Vec3 => [value, value, value];
const signedToColor = (vector: Vec3): Vec3 => add(mul(vector, 0.5), 0.5);
const logShare = (value: Float, most: number): Float => mul(log2(add(value, 1)), 1 / Math.log2(most + 1));

export function viewColor({ pass, frame, features }: Shader, surface: Surface, lightCount: Float): Vec4 {
  const depth = negate(dot(surface.position, frame.back));
  if (pass.view === 'guide') return [0, 0, 0, 0];
  if (pass.view === 'data') return [...toOctahedron(surface.normal), depth, surface.id];
  const [nearest, farthest] = frame.depthRange;
  const { diffuse, roughness, shininess } = surface.parameters;
  const colors: Record<string, () => Vec3> = {
    'base-color': () => diffuse,
    'specular-intensity': () => grey(max(...colorOfTerm(surface, 'specular'))),
    shininess: () => grey(features.model === 'ggx' ? sub(1, roughness) : logShare(shininess, WHITE_SHININESS)),
    depth: () => grey(div(sub(farthest, depth), sub(farthest, nearest))),
    normal: () => signedToColor(surface.normal),
    'view-normal': () => signedToColor(toViewSpace(frame, surface.normal)),
    position: () => div(sub(surface.position, frame.boundsMin), frame.boundsSize),
    // In world units, or in halves of the scene's size where it is smaller than that.
    'view-position': () => div(toViewSpace(frame, surface.position), min(frame.scale, 0.5)),
    id: () =>
      each([1, 2, 3], (channel) => add(0.2, mul(hash(addInt(toInt(mul(surface.id, 3)), channel as number)), 0.8))),
    'light-count': () => heat(logShare(lightCount, HOTTEST_COUNT)),
  };
  return [...saturate(colors[pass.view]()), 1];
}

/** Black through blue, red and yellow to white. */
function heat(level: Float): Vec3 {
  const t = mul(level, 4);
  return [sub(t, 1), sub(t, 2), max(sub(1, abs(sub(t, 1))), sub(t, 3))];
}
