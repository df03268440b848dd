// The lighting equation in three steps, so that each backend can own the loop over lights:
//
//   sum = startSum(surface);  for each light: sum = addLight(surface, light, sum);  colour = finish(surface, sum)

import {
  add,
  and,
  atLeast,
  div,
  type Float,
  greater,
  less,
  type Mask,
  max,
  mix,
  mul,
  saturate,
  shortcut,
  sub,
  TINY,
  type Vec2,
  type Vec3,
  type Vec4,
  where,
} from '../trace/index.ts';
import { luminance } from './color.ts';
import { arrival, type Contribution, lightContribution, separation } from './lights.ts';
import { moreShading } from './optional.ts';
import type { Features, LightFields, LightKind, Look, Shader } from './shader.ts';
import type { LitSurface, Surface } from './surface.ts';

/** What is added up over the lights: a colour, as a rule. */
export type Sum = readonly Float[];

/** Turns what a light contributes into the parts of a sum. */
export type Tally = (contribution: Contribution) => Sum;

const colorTally: Tally = ({ ambient, diffuse, specular }) => add(add(ambient, diffuse), specular);
const countTally: Tally = ({ attenuation }) => [where(greater(attenuation, 0), 1, 0)];

/** Whether the backend has to run `addLight` for each pixel. */
export function lightsPixels(look: Look, { model, shading }: Features): boolean {
  return look.view === 'light-count' || (look.view === 'lit' && model !== 'unlit' && shading !== 'vertex');
}

/** The light that reaches the eye from no lamp. */
export function unlitColor({ emissive, sceneAmbient, environment }: Surface): Vec3 {
  return add(add(emissive, sceneAmbient), add(environment.diffuse, environment.specular));
}

export function startSum({ look, features }: Shader, surface: Surface): Sum {
  if (look.view === 'light-count') return [0];
  // A shadow catcher adds up the light that it gets, and the light that it would get without shadows.
  if (features.model === 'shadow-catcher') return [luminance(surface.sceneAmbient), luminance(surface.sceneAmbient)];
  return features.shading === 'vertex' ? surface.vertexLight : unlitColor(surface);
}

/** Whether a light behind the surface may add to the sum. */
function showsFromBehind({ look, features: { model } }: Shader, kind: LightKind): boolean {
  return kind.ambient || look.view === 'light-count' || model === 'gooch' || typeof model === 'function';
}

export function addLight(
  shader: Shader,
  surface: LitSurface,
  light: LightFields,
  kind: LightKind,
  sum: Sum,
  tally: Tally = colorTally,
): Sum {
  const apart = separation(surface, light, kind);
  const inRange = less(mul(apart.distanceSquared, light.inverseRangeSquared), 1);
  const reaches =
    !kind.ranged || kind.nearby || and(inRange, showsFromBehind(shader, kind) || greater(apart.height, 0));
  return shortcut(reaches, sum, () => {
    const arriving = arrival(apart, light, kind);
    const contribution = lightContribution(shader, surface, light, kind, arriving);
    if (shader.look.view === 'light-count') return add(sum, countTally(contribution));
    if (shader.features.model !== 'shadow-catcher') return add(sum, tally(contribution));
    const { diffuse } = lightContribution(shader, surface, light, { ...kind, shadowed: false }, arriving);
    return add(sum, [mul(luminance(diffuse), contribution.shadow), luminance(diffuse)]);
  });
}

/** The colour before exposure. */
export function litColor({ features, material }: Shader, surface: Surface, [red, green, blue]: Sum): Vec3 {
  return features.mixesMap ? mix(surface.texel, [red, green, blue], material.mapMix) : [red, green, blue];
}

/** The fragment's colour, exposed and premultiplied by its alpha. */
export function finish(shader: Shader, surface: Surface, sum: Sum): Vec4 {
  const { look, features, frame } = shader;
  if (look.view !== 'lit') return moreShading.code.viewColor(shader, surface, sum[0]);
  if (features.model === 'shadow-catcher') {
    return [0, 0, 0, mul(surface.opacity, saturate(div(sub(sum[1], sum[0]), max(sum[1], TINY))))];
  }
  const alpha = features.alpha === 'blend' ? surface.opacity : 1;
  return [...mul(litColor(shader, surface, sum), mul(frame.exposure, alpha)), alpha];
}

/** Whether a cut-out material is there at all, at this point. */
export function isKept({ material }: Shader, surface: Surface): Mask {
  return atLeast(surface.opacity, material.alphaCutoff);
}

/** Whether a surface that is not opaque is drawn into a texel of a shadow map. */
export function blocksLight(shader: Shader, surface: Surface, texel: Vec2): Mask {
  return shader.features.alpha === 'blend'
    ? greater(surface.opacity, moreShading.code.shadowThreshold(texel))
    : isKept(shader, surface);
}
