// What one thread is working on. Each thread has its own instance of this module, and so its own globals.
import { ID_GROUP_SHIFT, Job, Pass, Slot, Workspace } from './generated/structs';

/** Screen coordinates are fixed-point numbers with this many bits below the pixel. */
export const SUBPIXEL_BITS = 8;

export let workspace = changetype<Workspace>(0);
export let job = changetype<Job>(0);
export let pass = changetype<Pass>(0);
export let threadIndex: u32 = 0;
export let antialias = false;
/** A cell is 2^this pixels wide. */
export let cellPixelsShift = 0;

export function beginTask(newJob: Job, newWorkspace: Workspace, index: u32): void {
  job = newJob;
  workspace = newWorkspace;
  threadIndex = index;
  workspace.job = job;
}

export function usePass(index: u32): void {
  pass = changetype<Pass>(job.passes + index * Pass.BYTES);
  workspace.pass = pass;
  antialias = pass.antialias !== 0;
  cellPixelsShift = antialias ? 0 : 1;
}

/** The instance that a primitive belongs to. Id 0 is the background. @inline */
export function ownerOf(id: u32): Slot {
  return changetype<Slot>(load<usize>(job.owners + ((id >> ID_GROUP_SHIFT) << 2)));
}

/** Runs a traced kernel over the addresses from `start`, in steps, below `end`. @inline */
export function sweep(kernel: u32, start: usize, end: usize, step: u32): void {
  workspace.sweepStart = start;
  workspace.sweepEnd = end;
  workspace.sweepStep = step;
  sweepAgain(kernel, 0);
}

/** @inline */
export function sweepAgain(kernel: u32, light: usize): void {
  call_indirect<void>(kernel, changetype<usize>(workspace), light);
}
