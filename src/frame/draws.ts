import { type Bounds, Material, type Mesh } from '../scene/index.ts';
import { clock } from '../scene/tracked.ts';
import type { Batch, DrawList } from './draw-list.ts';
import { BOX } from './instances.ts';
import { type MaterialContext, Materials, materialVersion, type PackedMaterial } from './materials.ts';
import { Memo } from './memo.ts';
import { wireframeOf } from './wireframe.ts';

/** A batch, with its material as it is drawn in this frame. */
export interface Draw extends Batch {
  readonly packed: PackedMaterial;
  readonly visible: boolean;
  /** What its nodes say. `castsShadow` also leaves out a floor that no lamp is under. */
  readonly blocksLight: boolean;
  /** Whether its back faces are left out of shadow maps too. Those of other one-sided meshes cast. */
  readonly castsFromFront: boolean;
  /** Whether it is drawn into the sky's depth maps, and into the floor's map. */
  readonly occludes: boolean;
  readonly isFloor: boolean;
}

/** The draws that a pass takes. */
export type DrawSet = 'visible' | 'isFloor' | 'castsShadow' | 'occludes';

export interface DrawContext extends MaterialContext {
  readonly wireframe: boolean;
  /** Drawn after the list's own. */
  readonly ground: Batch | undefined;
  /** The first slots of the batches that shadow maps leave out. */
  readonly floors: readonly number[] | undefined;
  /** Where the frame has shadows. */
  readonly shells: { isInsideOut(mesh: Mesh): boolean } | undefined;
}

export const blends = ({ packed }: Draw): boolean => packed.features.alpha === 'blend';

/** Around some instances, in world space. */
export function boxOf({ instances }: DrawList, { first, count }: Pick<Draw, 'first' | 'count'>): Bounds {
  const box = instances.boxAround(first, first + count);
  return {
    min: [box[BOX.min], box[BOX.min + 1], box[BOX.min + 2]],
    max: [box[BOX.max], box[BOX.max + 1], box[BOX.max + 2]],
  };
}

interface Made {
  readonly batches: readonly Batch[];
  readonly key: string;
  readonly at: number;
  /** `undefined` for a batch that is not drawn. */
  readonly byBatch: readonly (Draw | undefined)[];
  readonly draws: readonly Draw[];
}

/** Makes a list's draws. The array, and each draw, stays the same object until it changes, so a backend can keep what it made of it. */
export class Draws {
  readonly #latest = new WeakMap<DrawList, Made>();
  readonly #materials = new Materials();
  readonly #wireframes = new Memo<Mesh, Mesh>();
  readonly #wire = new Material({ model: 'unlit', diffuse: '#9aa7b8', lineWidth: 1 });

  of(list: DrawList, context: DrawContext): readonly Draw[] {
    const { batches } = list;
    const key = JSON.stringify({ ...context, ground: !!context.ground });
    const last = this.#latest.get(list);
    const known = last?.batches === batches && last.key === key ? last : undefined;
    if (known && known.at >= clock.lastResourceChange) return known.draws;

    const floors = new Set(context.floors);
    const all = context.ground ? [...batches, context.ground] : batches;
    const changed = changedSince(known?.at ?? -1);
    const byBatch = all.map((batch, i) => (changed(batch) ? this.#drawOf(batch, context, floors) : known?.byBatch[i]));
    const unchanged = known && byBatch.every((draw, i) => draw === known.byBatch[i]);
    const draws = unchanged ? known.draws : byBatch.filter((draw) => draw !== undefined);
    this.#latest.set(list, { batches, key, at: clock.now, byBatch, draws });
    return draws;
  }

  #drawOf(batch: Batch, context: DrawContext, floors: ReadonlySet<number>): Draw | undefined {
    if (batch.mesh.primitiveCount === 0) return undefined;
    const { mesh, material, mirrored, first, count } = context.wireframe ? this.#asWireframe(batch) : batch;
    const catches = material.model === 'shadow-catcher';
    if (catches && !context.lit) return undefined;
    const blocksLight = batch.castsShadow && mesh.topology === 'triangles' && !catches;
    const castsShadow = blocksLight && !floors.has(first);
    const packed = this.#materials.packed(material, mesh, context);
    return {
      mesh,
      material,
      mirrored,
      castsShadow,
      first,
      count,
      packed,
      visible: true,
      blocksLight,
      castsFromFront: blocksLight && !packed.features.doubleSided && !!context.shells?.isInsideOut(mesh),
      occludes: false,
      isFloor: false,
    };
  }

  #asWireframe(batch: Batch): Batch {
    const { mesh } = batch;
    if (mesh.topology !== 'triangles') return batch;
    return { ...batch, mesh: this.#wireframes.get(mesh, mesh.version, () => wireframeOf(mesh)), material: this.#wire };
  }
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
