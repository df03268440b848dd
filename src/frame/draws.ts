import { clock } from '../scene/tracked.ts';
import type { Casting } from './casters.ts';
import type { Batch, DrawList } from './draw-list.ts';
import { moreFrame } from './optional.ts';
import { materialVersion, type Style, type StyleContext, styleOf } from './styles.ts';

/** A batch, with the style that it has in this frame. */
export interface Draw extends Batch {
  readonly style: Style;
}

export interface DrawContext extends StyleContext {
  readonly wireframe: boolean;
  readonly ground: boolean;
  readonly floors: Casting['floors'] | undefined;
}

interface Made {
  readonly batches: readonly Batch[];
  readonly key: string;
  readonly at: number;
  /** `undefined` for a batch that is not drawn. */
  readonly byBatch: readonly (Draw | undefined)[];
  readonly draws: readonly Draw[];
}

const latest = new WeakMap<DrawList, Made>();

/** The array, and each draw in it, stays the same object until it changes, which tells a backend what still holds. */
export function drawsOf(list: DrawList, context: DrawContext): readonly Draw[] {
  const { batches } = list;
  const key = JSON.stringify(context);
  const last = latest.get(list);
  const known = last?.batches === batches && last.key === key ? last : undefined;
  if (known && known.at >= clock.lastResourceChange) return known.draws;

  const floors = new Set(context.floors);
  let materialChanged = true;
  const byBatch = (context.ground ? [...batches, moreFrame.code.groundBatch(list)] : batches).map((batch, i) => {
    // Batches of one material follow each other.
    if (known && batch.material !== batches[i - 1]?.material)
      materialChanged = materialVersion(batch.material) > known.at;
    return known && !materialChanged && batch.mesh.version <= known.at
      ? known.byBatch[i]
      : drawOf(batch, context, floors);
  });
  const unchanged = known && byBatch.every((draw, i) => draw === known.byBatch[i]);
  const draws = unchanged ? known.draws : byBatch.filter((draw) => draw !== undefined);
  latest.set(list, { batches, key, at: clock.now, byBatch, draws });
  return draws;
}

function drawOf(batch: Batch, context: DrawContext, floors: ReadonlySet<number>): Draw | undefined {
  if (batch.mesh.primitiveCount === 0) return undefined;
  const { mesh, material, mirrored, first, count } = context.wireframe ? moreFrame.code.asWireframe(batch) : batch;
  const catches = material.model === 'shadow-catcher';
  if (catches && !context.lit) return undefined;
  const castsShadow = batch.castsShadow && mesh.topology === 'triangles' && !catches && !floors.has(first);
  return { mesh, material, mirrored, castsShadow, first, count, style: styleOf(material, mesh, context) };
}
