// Compiles a stage for the CPU: a kernel that sweeps over packets, each of which names a record for each lane.
import { fission, type Output } from '../cpu/fission.ts';
import { LANES, VECTOR_BYTES } from '../cpu/struct.ts';
import { argument, record as packet, sweeps } from '../cpu/sweeps.ts';
import { isExpression, type Value } from '../language/expression.ts';
import type { Int } from '../language/index.ts';
import { addInt } from '../language/index.ts';
import { type Loop, store } from '../language/wasm.ts';
import type { FunctionBody } from '../language/wasm-encoding.ts';
import { gather, gatherRow, loadIndex, loadLanes, loadUniform, transpose } from '../language/wasm-memory.ts';
import type { TraceFeatures } from '../shading/paths/context.ts';
import { ROW_BYTES, ROW_WORDS, type WordMemory } from '../shading/paths/words.ts';
import { contextFor, type Stage } from './stages.ts';

const MEMORY: WordMemory = {
  word: (address) => gather('int', address),
  row: (address, offset) => gatherRow('int', addInt(address, offset)),
};

export interface StageKernel {
  readonly body: FunctionBody;
  readonly packetBytes: number;
}

/** The new rows are kept in the packet until all have been computed, and only then go back to the records. */
export function compileStage(stage: Stage, features: TraceFeatures): StageKernel {
  const lanes = Array.from({ length: LANES }, (_, lane) => loadIndex(packet, lane * 4));
  const rowAt = (row: number): Int[] =>
    transpose(
      'int',
      lanes.map((address) => loadLanes('int', address, row * ROW_BYTES)),
    );
  const words = Array.from({ length: stage.words / ROW_WORDS }, (_, row) => rowAt(row)).flat();
  const context = contextFor(features, MEMORY, (word) => loadUniform('int', argument, word * 4));
  const results = stage.run(context, words);

  const outputs: Output[] = [];
  const kept = (value: Int): Value => {
    if (!isExpression(value)) return value;
    const offset = outputs.push({ address: packet, offset: (outputs.length + 1) * VECTOR_BYTES, value }) * VECTOR_BYTES;
    return loadLanes('int', packet, offset);
  };
  const statements = Array.from({ length: stage.words / ROW_WORDS }, (_, row) => {
    const changes = Array.from({ length: ROW_WORDS }, (_, i) => results[row * ROW_WORDS + i]);
    if (changes.every((word) => word === undefined)) return [];
    const values = changes.map((word, i) => kept(word ?? words[row * ROW_WORDS + i]));
    return transpose('int', values).map((value, lane) =>
      store({ address: lanes[lane], offset: row * ROW_BYTES }, value),
    );
  }).flat();

  const spareAt = (outputs.length + 1) * VECTOR_BYTES;
  let packetBytes = spareAt;
  const loops: Loop[] = fission(outputs, new Map(), (i) => {
    packetBytes = Math.max(packetBytes, spareAt + (i + 1) * VECTOR_BYTES);
    return { address: packet, offset: spareAt + i * VECTOR_BYTES };
  });
  return { body: sweeps([...loops, { stored: new Map(), statements }]), packetBytes };
}
