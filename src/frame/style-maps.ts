// What a material's maps bring to its style.
import { MAP_SLOTS, type Picture, type Texture } from '../scene/index.ts';
import { RADIANS_PER_DEGREE } from '../scene/matrix.ts';
import { pictureVersion } from '../scene/texture.ts';
import { PLACEMENT } from '../shading/layouts.ts';
import type { Features, MapFeatures } from '../shading/shader.ts';
import { ALPHA_CHANNEL, type Alpha, scanAlpha } from './alpha.ts';
import type { Textures } from './styles.ts';

const GREEN_CHANNEL = 1;

export function mapFeatures(textures: Textures, alpha: Alpha): Features['maps'] {
  return Object.fromEntries(
    Array.from(textures, ([slot, { uvSet, wrapU, wrapV, filter, picture }]): [string, MapFeatures] => {
      const premultiplied = slot === 'map' && alpha !== 'opaque' && pictureAlpha(picture) !== 'opaque';
      return [slot, { uvSet, wrap: [wrapU, wrapV], nearest: filter === 'nearest', premultiplied }];
    }),
  );
}

/** The most see-through that the colour map and the opacity map make a surface. */
export function mapsAlpha(textures: Textures): Alpha {
  const [map, opacityMap] = [textures.get('map'), textures.get('opacityMap')];
  const kinds = [
    map && pictureAlpha(map.picture),
    opacityMap && pictureAlpha(opacityMap.picture, opacityChannel(opacityMap)),
  ];
  return kinds.includes('blend') ? 'blend' : kinds.includes('mask') ? 'mask' : 'opaque';
}

export function opacityChannel({ picture }: Texture): Features['opacityChannel'] {
  return pictureAlpha(picture) === 'opaque' ? GREEN_CHANNEL : ALPHA_CHANNEL;
}

function pictureAlpha(picture: Picture, channel = ALPHA_CHANNEL): Alpha {
  return scanAlpha(picture, pictureVersion(picture), picture.data, channel, 255);
}

/** A PLACEMENT for each of MAP_SLOTS. */
export function packPlacements(textures: Textures): Float32Array {
  const placements = new Float32Array(MAP_SLOTS.length * PLACEMENT.floats);
  for (const [slot, texture] of textures)
    placements.set(packPlacement(texture), MAP_SLOTS.indexOf(slot) * PLACEMENT.floats);
  return placements;
}

function packPlacement({ offset, scale, rotation, picture }: Texture): Float32Array {
  const [cos, sin] = [Math.cos(rotation * RADIANS_PER_DEGREE), Math.sin(rotation * RADIANS_PER_DEGREE)];
  return PLACEMENT.pack({
    x: [cos * scale[0], -sin * scale[1], offset[0]],
    y: [-sin * scale[0], -cos * scale[1], 1 - offset[1]],
    width: picture.width,
    height: picture.height,
  });
}
