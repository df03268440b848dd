// What one thread is working on. Each thread has its own instance of this module, and so its own globals.
import { FrameState, ID_GROUP_SHIFT, Slot, TileGrid, Workspace } from './generated/structs';

export let workspace = changetype<Workspace>(0);
export let frameState = changetype<FrameState>(0);
export let grid = changetype<TileGrid>(0);
export let threadIndex: u32 = 0;
export let antialias = false;
/** A cell is 2^this pixels wide. */
export let cellPixelsShift = 0;

export function beginTask(newState: FrameState, newWorkspace: Workspace, index: u32): void {
  frameState = newState;
  workspace = newWorkspace;
  threadIndex = index;
  workspace.frameState = frameState;
}

export function useGrid(index: u32): void {
  grid = changetype<TileGrid>(frameState.grids + index * TileGrid.BYTES);
  workspace.grid = grid;
  antialias = grid.antialias !== 0;
  cellPixelsShift = antialias ? 0 : 1;
}

/** The instance that a primitive belongs to. Id 0 is the background. @inline */
export function ownerOf(id: u32): Slot {
  return changetype<Slot>(load<usize>(frameState.owners + ((id >> ID_GROUP_SHIFT) << 2)));
}

/** Runs a generated kernel over the addresses from `start`, in steps, below `end`. @inline */
export function sweep(kernel: u32, start: usize, end: usize, step: u32): void {
  workspace.sweepStart = start;
  workspace.sweepEnd = end;
  workspace.sweepStep = step;
  callKernel(kernel, 0);
}

/** A kernel that sweeps takes the range of addresses that `sweep` last set. @inline */
export function callKernel(kernel: u32, argument: usize): void {
  call_indirect<void>(kernel, changetype<usize>(workspace), argument);
}
