import { EXPANSIONS } from './approximations.ts';
import {
  type Expression,
  inputsOf,
  isExpression,
  type Operation,
  type Region,
  type Type,
  type Value,
} from './expression.ts';

/** WGSL has no infinity, so in every target a constant stops at the largest 32-bit float. */
const LARGEST_FLOAT = 3.4028234663852886e38;

/**
 * Turns a graph into straight-line code with nested blocks. A value is computed once, when it is first needed, and is
 * forgotten when its block ends, so that no branch can read what another one wrote.
 *
 * `Ref` is how the target language names a value.
 */
export abstract class Emitter<Ref> {
  #names = new Map<Expression | Region, Ref>();

  protected abstract constant(value: number | boolean, type: Type): Ref;
  /** Emits an operation and names its result. `undefined` means that the target has no instruction for it. */
  protected abstract compute(operation: Operation, args: Ref[]): Ref | undefined;
  protected abstract declare(initial: Ref, type: Type): Ref;
  protected abstract assign(variable: Ref, value: Ref): void;
  /** `type` is `'mask'` or `'flag'`. A mask counts as true where it holds in any lane. */
  protected abstract emitIf(condition: Ref, type: Type, body: () => void): void;
  /** Runs `body` once, and then again for as long as it leaves the variable `condition` true. */
  protected abstract emitDoWhile(condition: Ref, type: Type, body: () => void): void;

  /** Whether a `when` is worth a branch. */
  protected branches(_region: Region): boolean {
    return true;
  }

  /** Emits whatever `value` still needs, and names it. */
  value(value: Value, type: Type = 'float'): Ref {
    if (isExpression(value)) return this.#names.get(value) ?? this.bind(value, this.#define(value));
    const finite = type === 'float' ? Math.max(-LARGEST_FLOAT, Math.min(value as number, LARGEST_FLOAT)) : value;
    return this.constant(finite, type);
  }

  /** Gives a value its name, until the current block ends. */
  bind(value: Expression | Region, ref: Ref): Ref {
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

  /** Emits values, and what they need, in the order in which they were made. That keeps few alive at a time. */
  emitInOrder(results: readonly Value[]): void {
    const needed = new Set<Expression>();
    const visit = (value: Value): void => {
      if (!isExpression(value) || needed.has(value) || this.#names.has(value)) return;
      needed.add(value);
      if (!value.region) value.args.forEach(visit);
      else if (!this.#names.has(value.region)) inputsOf(value).forEach(visit);
    };
    results.forEach(visit);
    for (const value of [...needed].sort((a, b) => a.serial - b.serial)) this.value(value);
  }

  #define(value: Expression): Ref {
    const { operation, args, region } = value;
    if (region) return this.#resultOf(value, region);
    const refs = args.map((arg, i) => this.value(arg, operation.inputs[i]));
    const computed = this.compute(operation, refs);
    if (computed !== undefined) return computed;
    const expand = EXPANSIONS.get(operation);
    if (!expand) throw new Error('a value is used outside the function or loop that it belongs to');
    return this.value(expand(...(args as never[])), operation.output);
  }

  #resultOf(result: Expression, region: Region): Ref {
    const held = result.args[0] as Expression;
    if (region.kind === 'when' && !this.branches(region)) {
      return this.value(region.next[region.variables.indexOf(held)], held.type);
    }
    if (!this.#names.has(region)) {
      // What a region reads from outside is computed before it, so that a loop does not repeat it.
      this.emitInOrder(inputsOf(result));
      this.#emitRegion(region);
    }
    return this.value(held);
  }

  #emitRegion(region: Region): void {
    const { kind, condition, variables, initial } = region;
    for (const [i, held] of variables.entries()) {
      this.bind(held, this.declare(this.value(initial[i], held.type), held.type as Type));
    }
    if (kind === 'while') this.#emitLoop(region);
    else this.emitIf(this.value(condition), 'mask', () => this.#emitStep(region));
    this.bind(region, this.constant(true, 'flag'));
  }

  /** The loop is inverted, as compilers do: it is tested once before it, and then at the end of each turn. */
  #emitLoop(region: Region): void {
    const type = region.condition.type as Type;
    const goesOn = this.declare(this.constant(false, type), type);
    const test = (): void => this.scoped(() => this.assign(goesOn, this.value(region.condition)));
    test();
    this.emitIf(goesOn, type, () =>
      this.emitDoWhile(goesOn, type, () => {
        this.#emitStep(region, goesOn);
        test();
      }),
    );
  }

  #emitStep({ condition, variables, next }: Region, conditionName?: Ref): void {
    this.scoped(() => {
      if (conditionName) this.bind(condition, conditionName);
      this.emitInOrder(next);
      const names = variables.map((held) => this.value(held));
      // A result that is itself a variable is copied first, in case that variable is assigned before it is read.
      const results = next.map((value, i) => {
        const type = variables[i].type as Type;
        const result = this.value(value, type);
        return names.includes(result) ? this.declare(result, type) : result;
      });
      for (const [i, name] of names.entries()) this.assign(name, results[i]);
    });
  }
}
