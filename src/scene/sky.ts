import { between, type Check, direction, finite, flag, type Vector3 } from './checks.ts';
import { type Color, color } from './color.ts';
import { invalid } from './errors.ts';
import { checkPicture, type HdrPicture, markPictureChanged, type Picture } from './texture.ts';
import { assign, Tracked, track } from './tracked.ts';

export type SkyPicture = Picture | HdrPicture;
export type SkyOptions = Partial<Omit<Sky, keyof Tracked | 'pixelsChanged'>>;

/**
 * What lies behind everything, and what shiny materials mirror. Without pictures it is a procedural daylight sky.
 *
 * @example
 * scene.sky = new Sky({ sun: [1, 0.3, 0], clouds: 0.6 });
 * scene.sky = new Sky({ picture: await loadPicture('studio.hdr'), visible: false });
 */
export class Sky extends Tracked {
  /** An equirectangular picture, or a cross of 4 by 3 or 3 by 4 faces. Its shape tells which. */
  declare picture: SkyPicture | undefined;
  /** The six faces of a cube map: +X, -X, +Y, -Y, +Z, -Z. */
  declare faces: readonly SkyPicture[] | undefined;
  declare intensity: number;
  /** Degrees about +Y. */
  declare rotation: number;
  /** When false, the sky is mirrored and gives light, but the background colour shows. */
  declare visible: boolean;
  /** Whether it also lights the diffuse term of the classic models. It always lights `ggx`. */
  declare lightsClassic: boolean;
  declare zenith: Color;
  declare horizon: Color;
  declare ground: Color;
  /** Towards the procedural sky's sun. */
  declare sun: Vector3;
  /** The share of the procedural sky that is cloud, 0 to 1. */
  declare clouds: number;

  constructor(options: SkyOptions = {}) {
    super();
    assign(this, options);
  }

  /** Call after writing into the data of `picture` or `faces`. */
  pixelsChanged(): void {
    this.changed();
    for (const picture of [this.picture, ...(this.faces ?? [])]) if (picture) markPictureChanged(picture);
  }
}

const faces: Check<readonly SkyPicture[]> = (value, name) =>
  value?.length === 6
    ? Object.freeze(value.map((face, i) => checkPicture(face, `${name}[${i}]`)))
    : invalid(`the number of ${name}`, '6', value?.length);

track(Sky, {
  picture: [undefined, checkPicture],
  faces: [undefined, faces],
  intensity: [1, between(0)],
  rotation: [0, finite],
  visible: [true, flag],
  lightsClassic: [false, flag],
  zenith: [[0.09, 0.24, 0.62], color],
  horizon: [[0.62, 0.72, 0.84], color],
  ground: [[0.2, 0.19, 0.17], color],
  sun: [[0.5, 0.55, 0.67], direction],
  clouds: [0.35, between(0, 1)],
});
