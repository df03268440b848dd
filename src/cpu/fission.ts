// Loop fission: cuts one long loop over records into several short ones without branches, which hand values on through the records.
//
// Shading is mostly one long chain of dependent operations, and a processor looks only about a hundred operations
// ahead. In a long loop it therefore waits on one packet's chain, and in a short one it overlaps several packets.
// A `when` gets loops of its own, over the records that need it, so that there is no branch to mispredict.
import {
  type Expression,
  inputsOf,
  isExpression,
  type Operation,
  type Region,
  type Value,
} from '../language/expression.ts';
import { OPERATIONS } from '../language/operations.ts';
import { addToSelection, type Loop, type Place, type Selection, store } from '../language/wasm.ts';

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

type Places = ReadonlyMap<Expression, Place>;

/** Places in a record, by number, that the loops may use among themselves. */
type Spare = (i: number) => Place;

/** A value, or the results of a region, and the loop that computes it. Loops are counted from the last. */
interface Step {
  readonly values: Expression[];
  readonly inputs: readonly Expression[];
  /** Set for a `when` whose own loops follow `loop`, which only selects the records for them. */
  readonly apart: Region | undefined;
  loop: number;
  /** The cycles from it to the end of its loop. */
  chain: number;
  /** The last loop that reads it. */
  lastUse: number;
  /** Whether a `when`'s own loops read it. */
  readApart: boolean;
}

/** The loops that write `outputs` for all records, or for a selection, in order. `known` values are already in memory. */
export function fission(outputs: readonly Output[], known: Places, spare: Spare, over?: Selection): Loop[] {
  const steps = schedule(outputs, known);
  const places = new Map(known);
  const homes = new Map(outputs.map((output) => [output.value, output]));
  const room = new Room(spare);
  const loops: Loop[] = [];
  for (let loop = Math.max(0, ...steps.map((step) => step.loop)); loop >= 0; loop--) {
    const stored = new Map(places);
    const handed = steps.filter((step) => step.loop === loop && (step.lastUse < loop || step.readApart));
    for (const { values, lastUse } of handed)
      for (const value of values) places.set(value, homes.get(value) ?? room.take(loop, lastUse));

    const writes = handed.flatMap((step) => outputsOf(step, places, step.apart?.initial));
    if (loop === 0) writes.push(...outputs);
    const branches = handed.flatMap((step) => {
      if (!step.apart) return [];
      const selection = { mask: step.apart.condition, link: room.take(loop, loop) };
      return { selection, results: outputsOf(step, places, step.apart.next) };
    });
    const statements = [
      ...writes.filter((write) => !isAlreadyThere(write, stored)).map((write) => store(write, write.value)),
      ...branches.map(({ selection }) => addToSelection(selection)),
    ];
    if (statements.length > 0) loops.push({ over, stored, statements });
    for (const { selection, results } of branches) loops.push(...fission(results, places, room.rest(), selection));
  }
  return loops;
}

/** Lends out a record's spare places. */
class Room {
  readonly #spare: Spare;
  readonly #lastUses: number[] = [];

  constructor(spare: Spare) {
    this.#spare = spare;
  }

  take(loop: number, lastUse: number): Place {
    const free = this.#lastUses.findIndex((use) => use > loop);
    const index = free < 0 ? this.#lastUses.length : free;
    this.#lastUses[index] = lastUse;
    return this.#spare(index);
  }

  /** The places that have not been lent so far. */
  rest(): Spare {
    const lent = this.#lastUses.length;
    return (i) => this.#spare(lent + i);
  }
}

/** What goes to the places of a step's values: they themselves, or their `parts` among a region's `initial` or `next`. */
function outputsOf({ values, apart }: Step, places: Places, parts: readonly Value[] = []): Output[] {
  return values.map((value) => ({
    ...(places.get(value) as Place),
    value: apart ? parts[apart.variables.indexOf(value.args[0] as Expression)] : value,
  }));
}

function isAlreadyThere({ address, offset, value }: Output, stored: Places): boolean {
  const place = stored.get(value as Expression);
  return place?.address === address && place.offset === offset;
}

/** Puts each step into the last loop that it can be in, and gives the steps in the order in which they were made. */
function schedule(outputs: readonly Output[], known: Places): Step[] {
  const steps = new Map<Expression | Region, Step>();
  const stepOf = (value: Expression): Step => steps.get(value.region ?? value) as Step;
  const needsStep = (value: Value): value is Expression =>
    isExpression(value) && value.varying && !known.has(value) && !isPlainLoad(value);
  const collect = (value: Expression): void => {
    const step = stepOf(value);
    if (step) {
      if (!step.values.includes(value)) step.values.push(value);
      return;
    }
    const { region } = value;
    const inputs = inputsOf(value).filter(needsStep);
    // A loop is never cut, and a branch on a uniform is never mispredicted.
    const apart = region?.kind === 'when' && region.condition.varying ? region : undefined;
    steps.set(region ?? value, {
      values: [value],
      inputs,
      apart,
      loop: 0,
      chain: 0,
      lastUse: Infinity,
      readApart: false,
    });
    inputs.forEach(collect);
  };
  const results = outputs.map(({ value }) => value).filter(needsStep);
  results.forEach(collect);
  for (const result of results) stepOf(result).lastUse = 0;

  const latestFirst = [...steps.values()].sort((a, b) => b.values[0].serial - a.values[0].serial);
  for (const step of latestFirst) {
    const { operation, region } = step.values[0];
    const cycles = step.apart ? 0 : region ? LONGEST_CHAIN / 2 : (CYCLES.get(operation) ?? USUAL_CYCLES);
    step.chain += cycles;
    if (step.apart || step.chain > LONGEST_CHAIN) {
      step.loop++;
      step.chain = cycles;
    }
    for (const input of step.inputs) feeds(stepOf(input), step);
    if (step.apart) for (const input of inputsOfBody(step.apart).filter(needsStep)) stepOf(input).readApart = true;
  }
  return latestFirst.reverse();
}

function inputsOfBody({ scope, next }: Region): Expression[] {
  return scope.inputsOf(next);
}

function feeds(input: Step, { loop, chain }: Step): void {
  input.lastUse = Math.min(input.lastUse, loop);
  if (loop < input.loop || (loop === input.loop && chain <= input.chain)) return;
  input.loop = loop;
  input.chain = chain;
}

/** Addresses, and what is read straight from them, are cheaper to get again than to hand on. */
function isPlainLoad({ region, operation }: Expression): boolean {
  return !region && (operation.output === 'index' || operation.inputs.every((type) => type === 'index'));
}
