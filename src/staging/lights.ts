import { rigLights } from '../frame/rigs.ts';
import { type Bounds, centerOf, radiusOf } from '../scene/bounds.ts';
import { finite, type Vector3, vector3 } from '../scene/checks.ts';
import { Light, type LightOptions } from '../scene/light.ts';
import { RADIANS_PER_DEGREE } from '../scene/matrix.ts';
import type { Scene } from '../scene/scene.ts';
import { axesFrom, lengthOf, minus, plus, times } from '../scene/vector.ts';

/** A light's options, with a place that may be given by angles around the subject. */
export interface LightPlacement extends LightOptions {
  /** Degrees around +Y, from +Z towards +X. */
  azimuth?: number;
  /** Degrees above the horizon. */
  elevation?: number;
}

/** How far a light that is placed by angles stands from the subject's centre, in the subject's radii. */
const DISTANCE = 3;
/** The view for which a rig is fixed: that of a framing camera, in degrees. */
const RIG_VIEW = { azimuth: 35, elevation: 25 } as const;

/**
 * A light that suits a subject of any size. Unless the placement says otherwise, it aims at the subject's centre,
 * and is strong enough to bring 1 lux there.
 */
export function placeLight({ azimuth = 0, elevation = 45, ...options }: LightPlacement, subject: Bounds): Light {
  const center = centerOf(subject);
  const away = directionAt(finite(azimuth, "a light's azimuth"), finite(elevation, "a light's elevation"));
  const position = options.position ?? plus(center, times(away, DISTANCE * (radiusOf(subject) || 1)));
  const toCenter = minus(center, vector3(position, "a light's position"));
  const distance = lengthOf(toCenter);
  const light = new Light({ direction: distance > 0 ? toCenter : undefined, ...options, position });
  if (options.intensity === undefined && light.type !== 'directional') {
    const [constant, linear, quadratic] = light.attenuation;
    // Inside the subject, its surface is what has to be lit.
    const reach = Math.max(distance, radiusOf(subject));
    light.intensity = constant + linear * reach + quadratic * reach ** 2;
  }
  return light;
}

/** Gives a scene the lights of its rig as its own. They then stay in the world, wherever the camera goes. */
export function fixRig(scene: Scene): void {
  const { ambient, lights } = rigLights(scene.rig);
  const { right, up, back } = axesFrom(directionAt(RIG_VIEW.azimuth, RIG_VIEW.elevation), [0, 1, 0]);
  scene.ambient ??= [ambient, ambient, ambient];
  for (const {
    name,
    values,
    castShadow,
    direction: [x, y, z],
  } of lights) {
    const direction = plus(plus(times(right, x), times(up, y)), times(back, z));
    scene.add(new Light({ ...values, name, castShadow, direction }));
  }
}

function directionAt(azimuth: number, elevation: number): Vector3 {
  const [around, above] = [azimuth * RADIANS_PER_DEGREE, elevation * RADIANS_PER_DEGREE];
  return [Math.sin(around) * Math.cos(above), Math.sin(above), Math.cos(around) * Math.cos(above)];
}
