import {
  frontier,
  inputsOf,
  isTraced,
  type Operation,
  type Region,
  type Traced,
  type Type,
  type Value,
} from './graph.ts';

/**
 * Turns a graph into straight-line code with nested blocks. A value is computed once, when it is first needed, and is
 * forgotten when its block ends, so that no branch can read what another one wrote.
 *
 * `Ref` is how the target language names a value.
 */
export abstract class Emitter<Ref> {
  #names = new Map<Traced | Region, Ref>();

  protected abstract constant(value: number | boolean, type: Type): Ref;
  /** Emits an operation and names its result. `undefined` means that the target has no instruction for it. */
  protected abstract compute(operation: Operation, args: Ref[]): Ref | undefined;
  protected abstract declare(initial: Ref): Ref;
  protected abstract assign(variable: Ref, value: Ref): void;
  protected abstract emitIf(mask: Ref, body: () => void): void;
  protected abstract emitLoop(count: Ref, body: (counter: Ref) => void): void;

  /** Whether a `when` is worth a branch. */
  protected branches(_region: Region): boolean {
    return true;
  }

  /** Emits whatever `value` still needs, and names it. */
  value(value: Value, type: Type = 'float'): Ref {
    if (!isTraced(value)) return this.constant(value, type);
    return this.#names.get(value) ?? this.bind(value, this.#define(value));
  }

  /** Gives a value its name, until the current block ends. */
  bind(value: Traced | Region, ref: Ref): Ref {
    this.#names.set(value, ref);
    return ref;
  }

  /** Runs `body` in a block of its own. */
  protected scoped(body: () => void): void {
    const outer = this.#names;
    this.#names = new Map(outer);
    body();
    this.#names = outer;
  }

  /** Emits now what `results` need of the values made before `firstSerial`, so that a block does not repeat it. */
  hoist(results: readonly Value[], firstSerial: number): void {
    this.emitInOrder(frontier(results, ({ serial }) => serial < firstSerial));
  }

  /** Emits values, and what they need, in the order in which they were traced. That keeps few alive at a time. */
  emitInOrder(results: readonly Value[]): void {
    const needed = new Set<Traced>();
    const visit = (value: Value): void => {
      if (!isTraced(value) || needed.has(value) || this.#names.has(value)) return;
      needed.add(value);
      if (!value.region) value.args.forEach(visit);
      else if (!this.#names.has(value.region)) inputsOf(value).forEach(visit);
    };
    results.forEach(visit);
    for (const value of [...needed].sort((a, b) => a.serial - b.serial)) this.value(value);
  }

  #define({ operation, args, region }: Traced): Ref {
    if (region) {
      const [held] = args as Region['variables'];
      if (region.kind === 'when' && !this.branches(region))
        return this.value(region.next[region.variables.indexOf(held)]);
      if (!this.#names.has(region)) this.#emitRegion(region);
      return this.value(held);
    }
    const refs = args.map((arg, i) => this.value(arg, operation.inputs[i]));
    const computed = this.compute(operation, refs);
    if (computed !== undefined) return computed;
    if (!operation.expand) throw new Error('a traced value is used outside the function or loop that it belongs to');
    return this.value(operation.expand(...(args as never[])));
  }

  #emitRegion(region: Region): void {
    this.hoist(region.next, region.firstSerial);
    const control = this.value(region.control, region.counter ? 'index' : 'mask');
    const variables = region.variables.map((variable, i) =>
      this.bind(variable, this.declare(this.value(region.initial[i]))),
    );
    const body = (counter?: Ref): void =>
      this.scoped(() => {
        if (region.counter) this.bind(region.counter, counter as Ref);
        this.emitInOrder(region.next);
        const next = region.next.map((value) => this.value(value));
        // A result that is itself a variable is copied first, in case that variable is assigned before it is read.
        const safe = next.map((ref) => (variables.includes(ref) ? this.declare(ref) : ref));
        for (const [i, variable] of variables.entries()) this.assign(variable, safe[i]);
      });
    if (region.counter) this.emitLoop(control, body);
    else this.emitIf(control, body);
    this.bind(region, control);
  }
}
