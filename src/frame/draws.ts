import type { Material } from '../scene/index.ts';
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
  const all = context.ground ? [...batches, moreFrame.code.groundBatch(list)] : batches;
  const changed = changedSince(known?.at ?? -1);
  const byBatch = all.map((batch, i) => (changed(batch) ? drawOf(batch, context, floors) : known?.byBatch[i]));
  const unchanged = known && byBatch.every((draw, i) => draw === known.byBatch[i]);
  const draws = unchanged ? known.draws : byBatch.filter((draw) => draw !== undefined);
  latest.set(list, { batches, key, at: clock.now, byBatch, draws });
  return draws;
}

/** A test of whether a batch's mesh or material has changed. Batches of one material follow each other, and share its answer. */
function changedSince(time: number): (batch: Batch) => boolean {
  let lastMaterial: Material | undefined;
  let materialChanged = false;
  return ({ mesh, material }) => {
    if (material !== lastMaterial) materialChanged = materialVersion(material) > time;
    lastMaterial = material;
    return materialChanged || mesh.version > time;
  };
}

function drawOf(batch: Batch, context: DrawContext, floors: ReadonlySet<number>): Draw | undefined {
  if (batch.mesh.primitiveCount === 0) return undefined;
  const { mesh, material, mirrored, first, count } = context.wireframe ? moreFrame.code.asWireframe(batch) : batch;
  const catches = material.model === 'shadow-catcher';
  if (catches && !context.lit) return undefined;
  const castsShadow = batch.castsShadow && mesh.topology === 'triangles' && !catches && !floors.has(first);
  return { mesh, material, mirrored, castsShadow, first, count, style: styleOf(material, mesh, context) };
}
