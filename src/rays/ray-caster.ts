import type { DrawList } from '../frame/draw-list.ts';
import { centerOf, radiusOf } from '../scene/bounds.ts';
import type { Bounds, Vector2, Vector3 } from '../scene/index.ts';
import { dotProduct, minus, plus, times } from '../scene/vector.ts';
import { CAMERA_RAY, FAR_AWAY, RAY, RAY_INSTANCE } from '../shading/paths/records.ts';
import { finishAtOnce, LocalComputer, runStage } from './computer.ts';
import { Hierarchy } from './hierarchy.ts';
import type { Space } from './placements.ts';

/** In world space, with a unit direction. */
interface Line {
  readonly origin: Vector3;
  readonly direction: Vector3;
  readonly near: number;
  readonly far: number;
}

/** Casts single rays at one scene, on the calling thread. */
export class RayCaster {
  readonly #computer = new LocalComputer();
  readonly #hierarchy = new Hierarchy(this.#computer, ['positions']);
  #built: { bounds: Bounds; root: number; space: Space } | undefined;

  /** `weights` are those of the triangle's second and third corners. */
  cast(list: DrawList, line: Line): { slot: number; triangle: number; weights: Vector2 } | undefined {
    const computer = this.#computer;
    const { bounds, root, space } = this.#upToDate(list);
    // A ray from far away starts where it comes close, which leaves the floats their digits.
    const skipped = Math.max(
      dotProduct(minus(centerOf(bounds), line.origin), line.direction) - 2 * radiusOf(bounds),
      0,
    );
    const origin = times(plus(minus(line.origin, space.eye), times(line.direction, skipped)), space.scale);
    const [near, far] = [line.near, line.far].map((end) =>
      Math.min(Math.max(end - skipped, 0) * space.scale, FAR_AWAY),
    );
    const ray = RAY.pack(1, () => ({ origin, direction: line.direction, near, far, kind: CAMERA_RAY }));
    const address = computer.heap.put('ray', ray);
    runStage(computer, 'castRay', [{ arguments: address, target: root }]);

    const { buffer } = computer.read(address, RAY.bytes);
    const [floats, words] = [new Float32Array(buffer, address, RAY.words), new Uint32Array(buffer, address, RAY.words)];
    const instance = words[RAY.at.instance];
    if (instance === 0) return undefined;
    const slot = new Uint32Array(buffer, instance, RAY_INSTANCE.words)[RAY_INSTANCE.at.slot];
    return { slot, triangle: words[RAY.at.triangle], weights: [floats[RAY.at.weights], floats[RAY.at.weights + 1]] };
  }

  /** Instances have new bounds whenever one of them, or a mesh, changes. */
  #upToDate({ instances, batches, bounds: bulk }: DrawList): { bounds: Bounds; root: number; space: Space } {
    const { bounds } = instances;
    if (this.#built?.bounds === bounds) return this.#built;
    this.#built = undefined;
    const solid = batches.filter(({ mesh }) => mesh.topology === 'triangles');
    const space = { eye: centerOf(bulk), scale: 2 ** -Math.round(Math.log2(radiusOf(bulk) || 1)) };
    this.#hierarchy.keepOnly(solid.map(({ mesh }) => mesh));
    const met = solid.map(({ mesh, first, count }) => ({ mesh, first, count, shared: { metBy: CAMERA_RAY } }));
    this.#built = { bounds, space, root: finishAtOnce(this.#hierarchy.build(met, instances, space)) };
    return this.#built;
  }
}
