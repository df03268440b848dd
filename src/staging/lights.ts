import { type Bounds, centerOf, radiusOf } from '../scene/bounds.ts';
import { finite, vector3 } from '../scene/checks.ts';
import { Light, type LightOptions } from '../scene/light.ts';
import { orbitAxes } from '../scene/side.ts';
import { lengthOf, minus, plus, times } from '../scene/vector.ts';

/** A light's options, with a place that may be given by angles around the subject. */
export interface LightPlacement extends LightOptions {
  /** Degrees around +Y, from +Z towards +X. */
  azimuth?: number;
  /** Degrees above the horizon. */
  elevation?: number;
}

/** How far a light that is placed by angles stands from the subject's centre, in the subject's radii. */
const DISTANCE = 3;

/**
 * A light that suits a subject of any size. Unless the placement says otherwise, it aims at the subject's centre,
 * and is strong enough to bring 1 lux there. A rectangle is in proportion to it.
 */
export function placeLight({ azimuth = 0, elevation = 45, ...options }: LightPlacement, subject: Bounds): Light {
  const center = centerOf(subject);
  const { back: away } = orbitAxes({
    azimuth: finite(azimuth, "a light's azimuth"),
    elevation: finite(elevation, "a light's elevation"),
  });
  const position = options.position ?? plus(center, times(away, DISTANCE * (radiusOf(subject) || 1)));
  const toCenter = minus(center, vector3(position, "a light's position"));
  const distance = lengthOf(toCenter);
  const side = radiusOf(subject) || 1;
  const size = options.type === 'rectangle' && { width: 1.5 * side, height: side };
  const light = new Light({ direction: distance > 0 ? toCenter : undefined, ...size, ...options, position });
  if (options.intensity === undefined && light.type !== 'directional') {
    const [constant, linear, quadratic] = light.attenuation;
    // Inside the subject, its surface is what has to be lit.
    const reach = Math.max(distance, radiusOf(subject));
    light.intensity = constant + linear * reach + quadratic * reach ** 2;
  }
  return light;
}
