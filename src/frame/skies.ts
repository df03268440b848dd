import { type ColorSpace, Light, type Sky, type Vector3 } from '../scene/index.ts';
import { RADIANS_PER_DEGREE } from '../scene/matrix.ts';
import { pictureVersion } from '../scene/texture.ts';
import { times, unit } from '../scene/vector.ts';
import { SUN_COLOR } from '../shading/daylight.ts';
import { DAYLIGHT } from '../shading/layouts.ts';
import { daylightOf } from './daylight.ts';
import type { Image } from './images.ts';
import { Memo } from './memo.ts';
import type { PassInputs } from './passes.ts';
import { skyLightOf } from './sky-light.ts';
import { picturesOf, skyMapOf } from './sky-map.ts';
import { brightness, type Patch, type SkySun, type SkySurvey, surveyOf } from './sky-survey.ts';

/** What a frame wants of its sky. */
export interface SkyUse {
  readonly colorSpace: ColorSpace;
  readonly givesLight: boolean;
  readonly castsShadows: boolean;
  /** Whether it lights every material, so that a lamp can stand for its sun. */
  readonly lightsAll: boolean;
  /** Whether it takes the place of the rig. The procedural sky then has a sun that gives light. */
  readonly replacesRig: boolean;
}

export interface FrameSky {
  readonly inputs: PassInputs;
  /** Its direction is along the scene's axes. */
  readonly sunLight?: Light;
  /** Set where that lamp has been taken out of a picture. */
  readonly split?: SkySun;
  /** Where a picture's light comes from, and the way from its axes to the scene's. */
  readonly patches?: readonly Patch[];
  turned(direction: Vector3): Vector3;
}

/** The procedural sun's illuminance over the brightness of its horizon. */
const SUN_OVER_HORIZON = 1.25;
const SUN_RADIUS = 0.015;

/** Makes what frames need of skies, again only when they change. */
export class Skies {
  readonly #maps = new Memo<object, Image>();
  readonly #lights = new Memo<Image, Image>();
  readonly #surveys = new Memo<Image, SkySurvey>();
  readonly #suns = new Memo<Sky, Light>();
  #daylight: { key: string; image: Image } | undefined;
  #count = 0;

  of(sky: Sky, use: SkyUse): FrameSky {
    const [cos, sin] = [Math.cos(sky.rotation * RADIANS_PER_DEGREE), Math.sin(sky.rotation * RADIANS_PER_DEGREE)];
    const turned = ([x, y, z]: Vector3): Vector3 => [x * cos + z * sin, y, z * cos - x * sin];
    const source = sky.faces ?? sky.picture;
    const { sun, ...parts } = source ? this.#ofPicture(sky, source, use) : this.#ofDaylight(sky, use);
    const sunLight = sun && this.#suns.get(sky, sky.version, () => lampFor(sun, sky, turned), use.colorSpace);
    return { ...parts, sunLight, split: source && sun, turned };
  }

  #ofPicture(sky: Sky, source: object, use: SkyUse): Pick<FrameSky, 'inputs' | 'patches'> & { sun?: SkySun } {
    const { colorSpace } = use;
    const version = Math.max(...picturesOf(sky).map(pictureVersion));
    const map = this.#maps.get(source, version, () => skyMapOf(`sky ${++this.#count}`, sky, colorSpace), colorSpace);
    if (!use.givesLight) return { inputs: { sky: map } };
    const survey = use.castsShadows
      ? this.#surveys.get(map, 0, () => surveyOf(picturesOf(sky), colorSpace === 'srgb'))
      : undefined;
    const split = use.lightsAll ? survey?.split : undefined;
    const name = `the light of ${map.name}${split ? ', less its sun' : ''}`;
    const skyLight = this.#lights.get(map, 0, () => skyLightOf(name, map, split?.sun), name);
    return { inputs: { sky: map, skyLight }, patches: (split ?? survey)?.patches, sun: split?.sun };
  }

  #ofDaylight(sky: Sky, use: SkyUse): { inputs: PassInputs; sun?: SkySun } {
    if (!use.givesLight) return { inputs: {} };
    const daylight = daylightOf(sky, use.colorSpace);
    const record = DAYLIGHT.pack(daylight);
    const key = `${record}`;
    if (this.#daylight?.key !== key) this.#daylight = { key, image: skyLightOf(`daylight ${++this.#count}`, record) };
    const power = times(SUN_COLOR as Vector3, brightness(daylight.skyHorizon as Vector3) * SUN_OVER_HORIZON * Math.PI);
    const sun: SkySun = { direction: unit(sky.sun), power, radius: SUN_RADIUS, ceiling: [0, 0, 0] };
    return { inputs: { skyLight: this.#daylight.image }, sun: use.replacesRig && sky.sun[1] > 0 ? sun : undefined };
  }
}

function lampFor({ direction, power, radius }: SkySun, { intensity }: Sky, turned: FrameSky['turned']): Light {
  const peak = Math.max(...power, Number.MIN_VALUE);
  return new Light({
    name: 'sun',
    type: 'directional',
    direction: times(turned(direction), -1),
    color: times(power, 1 / peak),
    intensity: (peak * intensity) / Math.PI,
    angularRadius: radius / RADIANS_PER_DEGREE,
    castShadow: true,
  });
}
