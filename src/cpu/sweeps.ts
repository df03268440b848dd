// The form that the rasteriser's kernels share: each takes a workspace and one more address, and sweeps `record` over
// the addresses that the workspace names.
import { type Expression, parameter, type Value, variable } from '../language/expression.ts';
import type { Index } from '../language/index.ts';
import { forEach, type Loop, store, wasmFunction } from '../language/wasm.ts';
import type { FunctionBody } from '../language/wasm-encoding.ts';
import { loadIndex, loadLanes } from '../language/wasm-memory.ts';
import type { Output } from './fission.ts';
import { VECTOR_BYTES } from './struct.ts';
import { Workspace } from './structs.ts';

export const workspace = /* @__PURE__ */ parameter('index');
export const argument = /* @__PURE__ */ parameter('index');
export const record = /* @__PURE__ */ variable('index');

export function sweeps(loops: readonly Loop[]): FunctionBody {
  const field = (offset: number): Index => loadIndex(workspace, offset);
  const { sweepStart, sweepEnd, sweepStep } = Workspace.at;
  const sweep = { address: record, start: field(sweepStart), end: field(sweepEnd), step: field(sweepStep) };
  return wasmFunction(
    [workspace, argument],
    loops.map((loop) => forEach(sweep, loop)),
  );
}

/** One loop that writes the outputs. */
export function plainSweep(outputs: readonly Output[]): FunctionBody {
  return sweeps([{ stored: new Map(), statements: outputs.map((output) => store(output, output.value)) }]);
}

export function outputsAt(start: number, values: readonly Value[], address: Index = record): Output[] {
  return values.map((value, i) => ({ address, offset: start + i * VECTOR_BYTES, value }));
}

export function loadAll(offset: number, count: number, address: Index = record): Expression<'float'>[] {
  return Array.from({ length: count }, (_, i) => loadLanes('float', address, offset + i * VECTOR_BYTES));
}
