// Turns a material library's pictures of one number, such as roughness, into the maps that a material takes.
import type { LoadBudget } from '../../scene/budget.ts';
import { linearToSrgb, type Picture, Texture } from '../../scene/index.ts';
import { printable } from '../faults.ts';
import { admitPicture, RGBA_BYTES } from '../pictures/admit.ts';

/** Blender's `Ns` is this times (1 - roughness) squared. */
export const MIRROR_SHININESS = 1000;
/** Below this shininess a highlight covers the whole lit side. It is faded out towards `Ns 0`, which means matte. */
export const BROADEST_HIGHLIGHT = 8;

/** One of a texture's four channels. */
export interface TextureChannel {
  readonly texture: Texture;
  readonly index: number;
}

/** For each of red, green and blue, where it comes from. One without a source is 1. */
type Sources = readonly (TextureChannel | undefined)[];

/** Gives what a channel of the map holds where its source holds `value`. Both run from 0 to 1. */
type Curve = (value: number, channel: number) => number;

function shininessOf(roughness: number): number {
  return MIRROR_SHININESS * (1 - roughness) ** 2;
}

/** Each picture is made once, however many materials ask for it. */
export class DerivedMaps {
  readonly #budget: LoadBudget;
  readonly #ids = new Map<Picture, number>();
  readonly #pictures = new Map<string, Picture>();

  constructor(budget: LoadBudget) {
    this.#budget = budget;
  }

  packed(sources: Sources): Texture | undefined {
    return this.#derive('packed', sources, (value) => value);
  }

  /** A colour map that multiplies by the source. */
  grey(source?: TextureChannel): Texture | undefined {
    return this.#derive('grey', [source, source, source], (value) => linearToSrgb(value));
  }

  /** The direction goes in red and green, and the strength in blue. `turns` is the angle over 360 degrees. */
  anisotropy(strength?: TextureChannel, turns?: TextureChannel): Texture | undefined {
    const curve: Curve = (value, channel) => {
      const angle = turns ? 2 * Math.PI * value : 0;
      return [(1 + Math.cos(angle)) / 2, (1 + Math.sin(angle)) / 2, value][channel];
    };
    return this.#derive(turns ? 'turned' : 'unturned', [turns ?? strength, turns ?? strength, strength], curve);
  }

  /** The share of `MIRROR_SHININESS`. */
  shininess(roughness: TextureChannel): Texture | undefined {
    const curve = (value: number): number => Math.max(shininessOf(value), BROADEST_HIGHLIGHT) / MIRROR_SHININESS;
    return this.#derive('shininess', [roughness], curve);
  }

  /** A specular map that makes the roughest parts matte. */
  highlightFade(roughness: TextureChannel): Texture | undefined {
    const curve = (value: number): number => linearToSrgb(Math.min(shininessOf(value) / BROADEST_HIGHLIGHT, 1));
    return this.#derive('fade', [roughness, roughness, roughness], curve);
  }

  /** The texture is laid on as the first of its sources is. */
  #derive(kind: string, sources: Sources, curve: Curve): Texture | undefined {
    const first = sources.find(Boolean)?.texture;
    if (!first) return undefined;
    const key = [
      kind,
      ...sources.map((source) => source && `${this.#idOf(source.texture.picture)}.${source.index}`),
    ].join();
    const picture = this.#pictures.get(key) ?? this.#combine(sources, curve, first.name);
    this.#pictures.set(key, picture);
    const { name, wrapU, wrapV, offset, scale } = first;
    return new Texture(picture, { name, wrapU, wrapV, offset, scale });
  }

  #idOf(picture: Picture): number {
    if (!this.#ids.has(picture)) this.#ids.set(picture, this.#ids.size);
    return this.#ids.get(picture) as number;
  }

  #combine(sources: Sources, curve: Curve, name: string): Picture {
    const pictures = sources.flatMap((source) => source?.texture.picture ?? []);
    const width = Math.max(...pictures.map((picture) => picture.width));
    const height = Math.max(...pictures.map((picture) => picture.height));
    admitPicture({ width, height }, printable(name), this.#budget);
    const combined = { width, height, data: new Uint8Array(width * height * RGBA_BYTES).fill(255) };
    for (const [channel, source] of sources.entries()) {
      const table = Uint8ClampedArray.from({ length: 256 }, (_, byte) => curve(byte / 255, channel) * 255);
      if (source) copyChannel(source, table, combined, channel);
    }
    return combined;
  }
}

/** A smaller source is stretched by repeating its pixels. */
function copyChannel(
  { texture, index }: TextureChannel,
  table: Uint8ClampedArray,
  target: Picture,
  channel: number,
): void {
  const { width, height, data } = texture.picture;
  const step = width / target.width;
  for (let y = 0, to = channel; y < target.height; y++) {
    const row = Math.floor((y * height) / target.height) * width;
    for (let x = 0; x < target.width; x++, to += RGBA_BYTES) {
      target.data[to] = table[data[(row + Math.floor(x * step)) * RGBA_BYTES + index]];
    }
  }
}
