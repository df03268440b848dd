// The rasteriser's targets for opaque surfaces. Depth is reversed, so the nearest is the greatest.
import { Workspace } from './generated/structs';

/** Keeps the nearest depth and its triangle. Of two at the same depth, the first stays. */
@unmanaged
export class SolidTarget {
  /** @inline */
  makeRoom(): bool {
    return true;
  }

  /** @inline */
  cover(cell: i32, depths: v128, _plane: v128, id: u32): void {
    const at = changetype<usize>(this) + cell;
    const before = v128.load(at, Workspace.depthsOffset);
    const ids = v128.bitselect(i32x4.splat(id), v128.load(at, Workspace.idsOffset), f32x4.gt(depths, before));
    v128.store(at, f32x4.pmax(before, depths), Workspace.depthsOffset);
    v128.store(at, ids, Workspace.idsOffset);
  }
}

/** Keeps the nearest depth alone, for a shadow map. */
@unmanaged
export class DepthTarget {
  /** @inline */
  makeRoom(): bool {
    return true;
  }

  /** @inline */
  cover(cell: i32, depths: v128, _plane: v128, _id: u32): void {
    const at = changetype<usize>(this) + cell;
    v128.store(at, f32x4.pmax(v128.load(at, Workspace.depthsOffset), depths), Workspace.depthsOffset);
  }
}
