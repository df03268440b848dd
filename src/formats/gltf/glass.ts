// Transmission and volume, drawn as transparency with a tint.
import type { Vector3 } from '../../scene/checks.ts';
import type { Picture } from '../../scene/texture.ts';
import type { LoadContext } from '../context.ts';
import { warnLeftOut } from './extensions.ts';
import { saturate } from './material-parameters.ts';
import {
  type Checked,
  type Cursor,
  distance,
  float,
  floats,
  type JsonObject,
  memberAt,
  object,
  type Rule,
} from './rules.ts';
import { textureInfo } from './schema.ts';
import type { MaterialDraft, TextureLoader } from './textures.ts';

/** The opacity of glass that transmits everything, so that its tint and highlights still show. Frosted glass hides more. */
const GLASS_OPACITY = { smooth: 0.25, rough: 0.6 };
/** What shows of glass is mostly reflection, as on a metal. With none it looks like milk, and with only that it is lost. */
const GLASS_METALLIC = 0.75;

/** This distance is infinite by default, and `JSON.stringify` writes infinity as null. */
const attenuationDistance: Rule<number | null> = (value, cursor) => (value === null ? null : distance(value, cursor));

const transmission = object({ transmissionFactor: float, transmissionTexture: textureInfo });
const volume = object({
  thicknessFactor: float,
  thicknessTexture: textureInfo,
  attenuationDistance,
  attenuationColor: floats<Vector3>(3),
});
const transmissionOf = memberAt('extensions.KHR_materials_transmission', transmission);
const volumeOf = memberAt('extensions.KHR_materials_volume', volume);

export type Glass = Checked<typeof transmission> & Checked<typeof volume>;

export function glassOf(material: JsonObject, cursor: Cursor): Glass | undefined {
  const [surface, inside] = [transmissionOf(material, cursor), volumeOf(material, cursor)];
  if (!surface) return undefined;
  const { thicknessFactor, thicknessTexture, attenuationDistance, attenuationColor } = inside ?? {};
  return { ...surface, thicknessFactor, thicknessTexture, attenuationDistance, attenuationColor };
}

export async function applyGlass(
  { options, maps }: MaterialDraft,
  glass: Glass,
  loadTexture: TextureLoader,
  context: LoadContext,
): Promise<void> {
  // Metal transmits nothing. Where a map sets the finish, the factors say little about the glass.
  const isMapped = maps.metallicRoughnessMap !== undefined;
  const { metallic = 0, roughness = 0 } = isMapped ? {} : options;
  const leastOpacity = GLASS_OPACITY.smooth + (GLASS_OPACITY.rough - GLASS_OPACITY.smooth) * roughness;
  const transmitted = saturate(glass.transmissionFactor ?? 0);
  const clearness = transmitted * (1 - metallic) * (1 - leastOpacity);
  if (clearness === 0) return;
  if (glass.thicknessTexture && glass.thicknessFactor) warnLeftOut("KHR_materials_volume's thicknessTexture", context);

  const ownOpacity = options.alphaMode === 'opaque' ? 1 : (options.opacity ?? 1);
  const map = await loadTexture(glass.transmissionTexture);
  options.alphaMode = 'blend';
  options.opacity = map ? ownOpacity : ownOpacity * (1 - clearness);
  options.diffuse = tinted(options.diffuse as Vector3, glass);
  if (map) {
    context.budget.spend(map.picture.data.length, 'converting a transmissionTexture');
    maps.opacityMap = { ...map, picture: opacityFromTransmission(map.picture, clearness) };
  } else if (!isMapped) {
    options.metallic = metallic + (1 - metallic) * transmitted * GLASS_METALLIC;
  }
}

/** Solid glass is often white on its surface, and takes its colour from what it absorbs on the way (Beer's law). */
function tinted(base: Vector3, { thicknessFactor = 0, attenuationDistance, attenuationColor }: Glass): Vector3 {
  const depth = thicknessFactor / (attenuationDistance ?? Infinity);
  if (!attenuationColor || !(depth > 0)) return base;
  // Left to go dark, thick glass would lose its hue.
  const [r, g, b] = attenuationColor.map((kept, i) => base[i] * saturate(kept) ** Math.min(depth, 1));
  return [r, g, b];
}

/** Transmission is in the red channel, and opacity goes in alpha. */
function opacityFromTransmission({ width, height, data }: Picture, clearness: number): Picture {
  const opacities = new Uint8ClampedArray(data.length).fill(255);
  for (let at = 0; at < data.length; at += 4) opacities[at + 3] = 255 - clearness * data[at];
  return { width, height, data: opacities };
}
