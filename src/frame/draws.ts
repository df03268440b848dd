import { clock } from '../scene/tracked.ts';
import type { Casting } from './casters.ts';
import type { Batch, DrawList } from './draw-list.ts';
import { moreFrame } from './optional.ts';
import { type Style, type StyleContext, styleOf } from './styles.ts';

/** A batch, with the style that it has in this frame. */
export interface Draw extends Batch {
  readonly style: Style;
}

export interface DrawContext extends StyleContext {
  readonly wireframe: boolean;
  readonly ground: boolean;
  readonly floors: Casting['floors'] | undefined;
}

const latest = new WeakMap<DrawList, { batches: readonly Batch[]; madeFor: string; draws: readonly Draw[] }>();

/** The same array is returned until something in it changes, which tells a backend that its uploads still hold. */
export function drawsOf(list: DrawList, context: DrawContext): readonly Draw[] {
  const madeFor = (): string => JSON.stringify([context, clock.lastResourceChange]);
  const known = latest.get(list);
  if (known?.batches === list.batches && known.madeFor === madeFor()) return known.draws;

  const batches = list.batches.filter(({ mesh }) => mesh.primitiveCount > 0);
  const floors = new Set(context.floors);
  const shown = context.wireframe ? batches.map(moreFrame.code.asWireframe) : batches;
  const draws = [...shown, ...(context.ground ? [moreFrame.code.groundBatch(list)] : [])]
    .filter(({ material }) => context.lit || material.model !== 'shadow-catcher')
    .map((batch) => {
      const style = styleOf(batch.material, batch.mesh, context);
      const canCast = batch.mesh.topology === 'triangles' && style.features.model !== 'shadow-catcher';
      return { ...batch, style, castsShadow: batch.castsShadow && canCast && !floors.has(batch.first) };
    });
  latest.set(list, { batches: list.batches, madeFor: madeFor(), draws });
  return draws;
}
