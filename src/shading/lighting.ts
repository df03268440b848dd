// The lighting equation in three steps, so that each backend can own the loop over lights:
//
//   sum = startSum(surface);  for each light: sum = addLight(surface, light, sum);  colour = finish(surface, sum)

import {
  add,
  and,
  div,
  dot,
  type Float,
  greater,
  less,
  max,
  min,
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
import { encodeSrgb, luminance, type PresentFeatures } from './color.ts';
import { environmentLight, openRadiance } from './environment.ts';
import { passingBackground } from './glass.ts';
import { arrival, type Contribution, lightContribution, scattersFromBehind, separation } from './lights.ts';
import { WHITE } from './lobes/lobe.ts';
import {
  isWideSun,
  type LightFields,
  type LightKind,
  type MaterialFeatures,
  type PassFeatures,
  type Shader,
  type Shadow,
  type ShadowLookup,
} from './shader.ts';
import type { LitSurface, Surface } from './surface.ts';
import { viewColor } from './views.ts';

/** On the ground, a shadow that is fainter than one over this is thinned further, which keeps it close to the model. */
const GROUND_CONTRAST = 2.2;

/** The grey on which a shadow's alpha is exact. White stays within one level, and darker pages come closer. */
const PAPER = 0.85;

/** What is added up over the lights: a colour, as a rule. */
export type Sum = readonly Float[];

/** Turns what a light contributes into the parts of a sum. */
export type Tally = (contribution: Contribution) => Sum;

const colorTally: Tally = ({ ambient, diffuse, specular }) => add(ambient, diffuse, specular);
const countTally: Tally = ({ attenuation }) => [where(greater(attenuation, 0), 1, 0)];

/** A shadow catcher adds up the light that it would get without shadows, and what it gets: in each channel, if they differ. */
function catcherTally({ tintsShadows }: PassFeatures, light: Vec3, shadow: Shadow): Sum {
  const brightness = luminance(light);
  return [brightness, ...mul(tintsShadows ? WHITE : [1], shadow, brightness)];
}

/** Whether the backend has to run `addLight` for each pixel. */
export function lightsPixels(pass: PassFeatures, { model, shading }: MaterialFeatures): boolean {
  if (pass.view === 'guide') return pass.lights.length > 0;
  return pass.view === 'light-count' || (pass.view === 'lit' && model !== 'unlit' && shading !== 'vertex');
}

/** The light that reaches the eye from no lamp. */
export function unlitColor({ emissive, sceneAmbient, environment }: Surface): Vec3 {
  return add(emissive, sceneAmbient, environment.diffuse, environment.specular);
}

function catcherStart(shader: Shader, { lobes, parameters, sceneAmbient, environment }: Surface): Sum {
  const open = environmentLight(shader, lobes, parameters, (cone) => openRadiance(shader, cone));
  const unshadowed = add(mul(shader.frame.ambient, parameters.ambient), open.diffuse);
  const [, ...shadowed] = catcherTally(shader.pass, add(sceneAmbient, environment.diffuse), 1);
  return [luminance(unshadowed), ...shadowed];
}

export function startSum(shader: Shader, surface: Surface): Sum {
  const { pass, features } = shader;
  if (pass.view === 'light-count' || pass.view === 'guide') return [0];
  if (features.model === 'shadow-catcher') return catcherStart(shader, surface);
  return features.shading === 'vertex' ? surface.vertexLight : unlitColor(surface);
}

/** Whether a light whose middle is behind the surface may add to the sum. */
function showsFromBehind({ pass, features }: Shader, kind: LightKind): boolean {
  return kind.ambient || kind.shape !== 'point' || pass.view === 'light-count' || scattersFromBehind(features);
}

/** It is 0 where no part of the sun is above the surface. */
function shadowInGuide(shader: Shader, surface: LitSurface, light: LightFields, kind: LightKind): Float {
  const faces = greater(add(dot(surface.normal, light.backward), light.radius), 0);
  return where(faces, (shader.pass.shadowAt as ShadowLookup)(shader, surface, light, kind, faces) as Float, 0);
}

export function addLight(
  shader: Shader,
  surface: LitSurface,
  light: LightFields,
  kind: LightKind,
  sum: Sum,
  tally: Tally = colorTally,
): Sum {
  if (shader.pass.view === 'guide') return isWideSun(kind) ? [shadowInGuide(shader, surface, light, kind)] : sum;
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
    return add(sum, catcherTally(shader.pass, mul(diffuse, shader.frame.caughtLamps), contribution.shadow));
  });
}

/** The colour before exposure. */
export function litColor({ features }: Shader, surface: Surface, [red, green, blue]: Sum): Vec3 {
  return features.mixesMap ? mix(surface.texel, [red, green, blue], surface.parameters.mapMix) : [red, green, blue];
}

/** The fragment's colour, exposed and premultiplied by its alpha. */
export function finish(shader: Shader, surface: Surface, sum: Sum): Vec4 {
  const { pass, features } = shader;
  const plain = colorOf(shader, surface, sum);
  const color = pass.surroundings?.finish(shader, surface, plain, sum) ?? plain;
  return features.model === 'shadow-catcher' && isLaidOverPage(pass) ? [0, 0, 0, shadowOverPage(color[3])] : color;
}

export function isLaidOverPage({ transparent, encodes, addsLight }: PresentFeatures): boolean {
  return transparent && encodes && !addsLight;
}

/** Pages and viewers blend a transparent picture's encoded values, so a shadow takes the alpha that darkens those as much. */
export function shadowOverPage(alpha: Float): Float {
  return max(sub(1, div(encodeSrgb(mul(sub(1, alpha), PAPER)), encodeSrgb(PAPER))), 0);
}

function colorOf(shader: Shader, surface: Surface, sum: Sum): Vec4 {
  const { pass, features, frame } = shader;
  if (pass.view !== 'lit') return viewColor(shader, surface, sum[0]);
  const { opacity } = surface.parameters;
  if (features.model === 'shadow-catcher') return caughtShadow(shader, opacity, sum);
  const alpha = features.alpha === 'blend' ? opacity : 1;
  const own: Vec4 = [...mul(litColor(shader, surface, sum), mul(frame.exposure, alpha)), 0];
  return add(own, mul(surface.passes ? passingBackground(shader, surface.passes) : [0, 0, 0, 1], alpha));
}

/** A shadow catcher darkens the background by the share of its light that shadows take. */
function caughtShadow(shader: Shader, opacity: Float, [unshadowed, ...shadowed]: Sum): Vec4 {
  const taken = saturate(div(sub(unshadowed, shadowed as unknown as Vec3), max(unshadowed, TINY)));
  const gathered = shader.pass.surroundings?.ground ? mul(taken, min(mul(taken, GROUND_CONTRAST), 1)) : taken;
  const [red, green, blue] = mul(gathered, opacity);
  return shadowed.length > 1 ? passingBackground(shader, sub(1, [red, green, blue])) : [0, 0, 0, red];
}
