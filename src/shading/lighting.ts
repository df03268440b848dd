// The lighting equation in three steps, so that each backend can own the loop over lights:
//
//   sum = startSum(surface);  for each light: sum = addLight(surface, light, sum);  colour = finish(surface, sum)

import {
  add,
  and,
  div,
  type Float,
  greater,
  less,
  max,
  mix,
  mul,
  saturate,
  shortcut,
  sub,
  TINY,
  type Vec3,
  type Vec4,
  where,
} from '../language/index.ts';
import { encodeSrgb, luminance } from './color.ts';
import { arrival, type Contribution, lightContribution, separation } from './lights.ts';
import type { LightFields, LightKind, MaterialFeatures, PassFeatures, Shader } from './shader.ts';
import type { LitSurface, Surface } from './surface.ts';
import { viewColor } from './views.ts';

/** What is added up over the lights: a colour, as a rule. */
export type Sum = readonly Float[];

/** Turns what a light contributes into the parts of a sum. */
export type Tally = (contribution: Contribution) => Sum;

const colorTally: Tally = ({ ambient, diffuse, specular }) => add(ambient, diffuse, specular);
const countTally: Tally = ({ attenuation }) => [where(greater(attenuation, 0), 1, 0)];

/** Whether the backend has to run `addLight` for each pixel. */
export function lightsPixels(pass: PassFeatures, { model, shading }: MaterialFeatures): boolean {
  return pass.view === 'light-count' || (pass.view === 'lit' && model !== 'unlit' && shading !== 'vertex');
}

/** The light that reaches the eye from no lamp. */
export function unlitColor({ emissive, sceneAmbient, environment }: Surface): Vec3 {
  return add(emissive, sceneAmbient, environment.diffuse, environment.specular);
}

export function startSum({ pass, features }: Shader, surface: Surface): Sum {
  if (pass.view === 'light-count') return [0];
  // A shadow catcher adds up the light that it gets, and the light that it would get without shadows.
  if (features.model === 'shadow-catcher') return [luminance(surface.sceneAmbient), luminance(surface.sceneAmbient)];
  return features.shading === 'vertex' ? surface.vertexLight : unlitColor(surface);
}

/** Whether a light behind the surface may add to the sum. */
function showsFromBehind({ pass, features: { model } }: Shader, kind: LightKind): boolean {
  return kind.ambient || pass.view === 'light-count' || model === 'gooch' || typeof model === 'function';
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
    if (shader.pass.view === 'light-count') return add(sum, countTally(contribution));
    if (shader.features.model !== 'shadow-catcher') return add(sum, tally(contribution));
    const { diffuse } = lightContribution(shader, surface, light, { ...kind, shadowed: false }, arriving);
    return add(sum, [mul(luminance(diffuse), contribution.shadow), luminance(diffuse)]);
  });
}

/** The colour before exposure. */
export function litColor({ features }: Shader, surface: Surface, [red, green, blue]: Sum): Vec3 {
  return features.mixesMap ? mix(surface.texel, [red, green, blue], surface.parameters.mapMix) : [red, green, blue];
}

/** The fragment's colour, exposed and premultiplied by its alpha. */
export function finish(shader: Shader, surface: Surface, sum: Sum): Vec4 {
  const { pass, features, frame } = shader;
  if (pass.view !== 'lit') return viewColor(shader, surface, sum[0]);
  const { opacity } = surface.parameters;
  if (features.model === 'shadow-catcher') return [0, 0, 0, shadowAlpha(pass, opacity, sum)];
  const alpha = features.alpha === 'blend' ? opacity : 1;
  return [...mul(litColor(shader, surface, sum), mul(frame.exposure, alpha)), alpha];
}

/**
 * The share of the light that shadows take from a shadow catcher. Pages and viewers blend a transparent picture's
 * encoded values, so there the alpha is the one that darkens those as much.
 */
function shadowAlpha({ transparent, encodes }: PassFeatures, opacity: Float, [shadowed, unshadowed]: Sum): Float {
  const taken = mul(opacity, saturate(div(sub(unshadowed, shadowed), max(unshadowed, TINY))));
  return transparent && encodes ? max(sub(encodeSrgb(1), encodeSrgb(sub(1, taken))), 0) : taken;
}
