// A shadow catcher notes the light that it gets, and what it would get without shadows. The eye's ray goes on through
// it.
import { add, and, equal, type Float, type Mask, mul, where } from '../../language/index.ts';
import { luminance } from '../color.ts';
import { lambertLobe } from '../lobes/lambert.ts';
import { BLACK, WHITE } from '../lobes/lobe.ts';
import { onGround } from '../surroundings/ground.ts';
import { mixtureOf } from './bsdf.ts';
import type { PathContext } from './context.ts';
import type { RayMaterial } from './material.ts';
import { LIGHT_SAMPLERS, type LightSample, type Receiver } from './next-event.ts';
import { FAR_AWAY, GLOW_RAY, LAMP_RAY, type Path, type ShadowRay, type Source } from './records.ts';
import { shadowRayFor } from './shadow-rays.ts';
import type { Random } from './sobol.ts';
import { surroundingsAlong } from './surroundings.ts';

/** What a surface makes of a path. */
export interface Step {
  readonly path: Partial<Path>;
  readonly shadowRays: Partial<Record<Source, Partial<ShadowRay>>>;
}

export function catchShadows(context: PathContext, path: Path, material: RayMaterial, random: Random): Step {
  const { point, geometry, parameters } = material;
  const lobes = [lambertLobe(geometry, WHITE)];
  const receiver = { geometry, bsdf: mixtureOf(geometry, lobes, true), lampLobes: lobes, random };
  const sampled = context.sources.filter((source) => source !== 'emitters');
  const samples: [Source, LightSample][] = [
    ...sampled.map((source): [Source, LightSample] => [source, LIGHT_SAMPLERS[source](context, receiver)]),
    // It has no bounce to find the rest of the sky with, so the ray that is spare does that.
    ['emitters', fromSurroundings(context, receiver)],
  ];
  const catches: Mask = and(point.shader.features.doubleSided || point.front, equal(path.unshadowed, 0));
  const brightnessOf = ({ light, kind }: LightSample): Float =>
    where(catches, mul(luminance(light), kind === LAMP_RAY ? context.frame.caughtLamps : 1), 0);
  // The ground is the one instance without an id, and fades out as it does in the rasteriser.
  const [, , , faded] = onGround(point.shader, geometry, [0, 0, 0, parameters.opacity], false);
  const opacity = where(equal(point.id, 0), faded, parameters.opacity);
  const rays = samples.map(([source, sample]) => [
    source,
    shadowRayFor(point, geometry, sample, { scattered: BLACK, caught: brightnessOf(sample) }, true),
  ]);
  return {
    path: {
      near: path.distance,
      steps: add(path.steps, 1),
      unshadowed: add(path.unshadowed, ...samples.map(([, sample]) => brightnessOf(sample))),
      catching: where(catches, opacity, path.catching),
    },
    shadowRays: Object.fromEntries(rays),
  };
}

function fromSurroundings(context: PathContext, { bsdf, random }: Receiver): LightSample {
  const { direction } = bsdf.sample(random('lobe'));
  const light = surroundingsAlong(context, direction, bsdf.toward(direction).pdf, 0);
  return { direction, far: FAR_AWAY, kind: GLOW_RAY, light };
}
