// Vertex shading: the vertices of an instance go through the light kernels as pixels do, before any tile needs them.
import { VERTEX_RUN, VertexRun } from './generated/structs';
import { beginRecord, runProgram } from './shade';
import { frameState, useGrid, workspace } from './thread';

export function lightVertices(item: u32): void {
  useGrid(0);
  const run = changetype<VertexRun>(frameState.items + item * VertexRun.BYTES);
  const draw = run.slot.draw;
  if (!draw.isTaken) return;
  const afterRun = min(run.firstVertex + VERTEX_RUN, draw.vertexCount);
  let end = workspace.records;
  for (let vertex = run.firstVertex; vertex < afterRun; vertex += 4, end += draw.vertexProgram.recordBytes) {
    // Lanes past the last vertex read that one again. The locations say where the results go.
    const four = i32x4.add(i32x4.splat(vertex), i32x4(0, 1, 2, 3));
    beginRecord(end, run.slot, i32x4.min_u(four, i32x4.splat(afterRun - 1)), four);
  }
  workspace.slot = run.slot;
  runProgram(draw.vertexProgram, draw, end);
}
