import { MATERIAL } from '../shading/layouts.ts';
import { isGlass } from '../shading/shader.ts';
import type { Draw } from './draws.ts';
import type { PackedMaterial } from './materials.ts';

/** What a frame's materials need of its passes. */
export interface Needs {
  /** Whether anything shows light, and so shadows. */
  readonly light: boolean;
  readonly mirrors: boolean;
  readonly glass: readonly Draw[];
  readonly blurredBackdrop: boolean;
  readonly tintedShadows: boolean;
}

export function needsOf(draws: readonly Draw[]): Needs {
  const glass = draws.filter(({ packed }) => isGlass(packed.features));
  return {
    light: draws.some(({ material }) => material.model !== 'unlit'),
    mirrors: draws.some(({ packed: { features } }) => features.model === 'ggx' || features.mirrorsSky),
    glass,
    blurredBackdrop: glass.some(({ material }) => material.roughness > 0),
    tintedShadows: glass.some(({ packed, castsShadow }) => castsShadow && isTinted(packed)),
  };
}

function isTinted({ features: { maps, attributes }, uniforms }: PackedMaterial): boolean {
  const hasHue = (at: number): boolean => uniforms[at] !== uniforms[at + 1] || uniforms[at] !== uniforms[at + 2];
  return (
    !!maps.map || attributes.includes('colors') || [MATERIAL.at.diffuse, MATERIAL.at.attenuationColor].some(hasHue)
  );
}
