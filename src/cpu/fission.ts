// Cuts one long loop over records into several short ones, which hand values on through the records.
//
// Shading is mostly one long chain of dependent operations, and a processor looks only about a hundred operations
// ahead. In a long loop it therefore waits on one packet's chain, and in a short one it overlaps several packets.
import {
  dependencies,
  inputsOf,
  isTraced,
  type Operation,
  type Region,
  type Traced,
  type Value,
} from '../trace/graph.ts';
import { OPERATIONS } from '../trace/operations.ts';
import { ifAny, type Place, restore, type Statement, store } from '../trace/wasm.ts';

/** The longest chain in one loop, in cycles. Shorter loops lose to their own loads and stores. */
const LONGEST_CHAIN = 56;
const USUAL_CYCLES = 2.5;
const CYCLES = new Map<Operation, number>([
  [OPERATIONS.div, 10],
  [OPERATIONS.sqrt, 14],
  [OPERATIONS.inverseSqrt, 24],
  [OPERATIONS.log2, 30],
  [OPERATIONS.exp2, 30],
]);

export interface Output extends Place {
  readonly value: Value;
}

/** A value, or all the results of a region, and the loop that computes it. Loops are counted from the last. */
interface Step {
  readonly values: Traced[];
  readonly inputs: readonly Traced[];
  /** The masks of the `when`s that it is in, outermost first. */
  guards: readonly Traced[];
  loop: number;
  /** The cycles from it to the end of its loop. */
  chain: number;
  /** The last loop that reads it. */
  lastUse: number;
}

/**
 * The bodies of the loops that write `outputs`, in order. `known` values are already in memory, and `spare(i)` is a
 * place that the loops may use among themselves.
 */
export function fission(
  outputs: readonly Output[],
  known: ReadonlyMap<Traced, Place>,
  spare: (i: number) => Place,
): Statement[][] {
  const steps = schedule(outputs, known);
  const places = new Map(known);
  const homes = new Map(outputs.map((output) => [output.value, output]));
  const busyUntil: number[] = [];
  const bodies: Statement[][] = [];
  for (let loop = Math.max(0, ...steps.map((step) => step.loop)); loop >= 0; loop--) {
    const body = [...places].map(([value, place]) => restore(place, value));
    const handed = steps.filter((step) => step.loop === loop && step.lastUse < loop);
    const placeOf = (value: Traced, { lastUse, guards }: Step): Place => {
      const home = guards.length === 0 ? homes.get(value) : undefined;
      if (home) return home;
      const free = busyUntil.findIndex((until) => until > loop);
      const index = free < 0 ? busyUntil.length : free;
      busyUntil[index] = lastUse;
      return spare(index);
    };
    for (const step of handed) for (const value of step.values) places.set(value, placeOf(value, step));
    body.push(...guarded(handed, 0, (value) => store(places.get(value) as Place, value)));
    if (loop === 0)
      body.push(
        ...outputs
          .filter((output) => places.get(output.value as Traced) !== output)
          .map((output) => store(output, output.value)),
      );
    bodies.push(body);
  }
  return bodies;
}

/** Stores the steps' values, each inside its guards from `depth` on. */
function guarded(steps: readonly Step[], depth: number, storeValue: (value: Traced) => Statement): Statement[] {
  const masks = new Set(steps.map(({ guards }) => guards[depth]).filter(Boolean));
  return [
    ...steps.filter(({ guards }) => guards.length === depth).flatMap(({ values }) => values.map(storeValue)),
    ...[...masks].map((mask) =>
      ifAny(
        mask,
        guarded(
          steps.filter(({ guards }) => guards[depth] === mask),
          depth + 1,
          storeValue,
        ),
      ),
    ),
  ];
}

/** Puts each step into the last loop that it can be in, and gives the steps in the order in which they were traced. */
function schedule(outputs: readonly Output[], known: ReadonlyMap<Traced, Place>): Step[] {
  const steps = new Map<Traced | Region, Step>();
  const stepOf = (value: Traced): Step => steps.get(value.region ?? value) as Step;
  const needsStep = (value: Value): value is Traced =>
    isTraced(value) && value.varying && !known.has(value) && !isPlainLoad(value);
  const collect = (value: Traced): void => {
    const step = stepOf(value);
    if (step) {
      if (!step.values.includes(value)) step.values.push(value);
      return;
    }
    // A traced loop is never cut, and a `when` may be.
    const inputs = (value.region?.kind === 'when' ? dependencies(value) : inputsOf(value)).filter(needsStep);
    steps.set(value.region ?? value, { values: [value], inputs, guards: [], loop: 0, chain: 0, lastUse: Infinity });
    inputs.forEach(collect);
  };
  const results = outputs.map(({ value }) => value).filter(needsStep);
  results.forEach(collect);
  for (const result of results) stepOf(result).lastUse = 0;

  const latestFirst = [...steps.values()].sort((a, b) => b.values[0].serial - a.values[0].serial);
  const around: Region[] = [];
  for (const step of latestFirst) {
    const [{ serial, operation, region }] = step.values;
    while (around.length > 0 && around[around.length - 1].firstSerial > serial) around.pop();
    step.guards = around.map(({ control }) => control as Traced);
    if (region?.kind === 'when') around.push(region);

    const cycles = region?.kind === 'loop' ? LONGEST_CHAIN / 2 : (CYCLES.get(operation) ?? USUAL_CYCLES);
    step.chain += cycles;
    if (step.chain > LONGEST_CHAIN) [step.loop, step.chain] = [step.loop + 1, cycles];
    for (const input of step.inputs) feeds(stepOf(input), step.loop, input === region?.control ? 0 : step.chain);
    for (const guard of step.guards) if (needsStep(guard)) feeds(stepOf(guard), step.loop, 0);
  }
  return latestFirst.reverse();
}

function feeds(input: Step, loop: number, chain: number): void {
  input.lastUse = Math.min(input.lastUse, loop);
  if (loop > input.loop || (loop === input.loop && chain > input.chain)) [input.loop, input.chain] = [loop, chain];
}

/** Addresses, and what is read straight from them, are cheaper to get again than to hand on. */
function isPlainLoad({ region, operation }: Traced): boolean {
  return !region && (operation.output === 'index' || operation.inputs.every((type) => type === 'index'));
}
