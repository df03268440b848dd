import type { Material } from '../../scene/material.ts';
import type { Mesh } from '../../scene/mesh.ts';
import type { MorphTarget } from '../../scene/morph.ts';
import type { Influences } from '../../scene/skin.ts';
import type { MaterialChoices } from '../../scene/variants.ts';

/** A primitive at rest, with what may deform it. */
export interface Piece {
  readonly mesh: Mesh;
  readonly material: Material;
  readonly choices?: MaterialChoices;
  readonly targets: readonly MorphTarget[];
  readonly influences: Influences[];
}
