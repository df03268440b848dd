import { Emitter } from './emitter.ts';
import {
  apply,
  type Expression,
  type Float,
  isExpression,
  type Operation,
  type Region,
  type Type,
  type Value,
} from './expression.ts';

/** A GPU does this many operations faster than it branches around them. */
const LONGEST_UNBRANCHED = 12;

type Argument = readonly [Type, Value];

/** A value that is written in WGSL, from a template whose `$0`, `$1`... are its arguments. */
export function wgsl<T extends Type>(output: T, template: string, ...args: Argument[]): Expression<T> {
  const operation: Operation = {
    inputs: args.map(([type]) => type),
    output,
    wgsl: (...names) => template.replace(/\$(\d)/g, (_, i) => names[i]),
  };
  return apply(operation, ...args.map(([, value]) => value));
}

/** The body of one WGSL function. */
export class WgslBody extends Emitter<string> {
  readonly #lines: string[] = [];
  #names = 0;

  /** Adds a statement. */
  line(statement: string): void {
    this.#lines.push(statement);
  }

  /** Emits the parts and spells them as a WGSL vector. */
  vector(parts: readonly Float[]): string {
    this.emitInOrder(parts);
    return `vec${parts.length}f(${parts.map((part) => this.value(part)).join(', ')})`;
  }

  /** Not `toString`, which minifiers take to have no order among other calls. */
  text(): string {
    return this.#lines.join('\n');
  }

  protected override branches({ variables, next }: Region): boolean {
    const start = variables[variables.length - 1]?.serial;
    return next.some((value) => isExpression(value) && value.serial - start > LONGEST_UNBRANCHED);
  }

  protected constant(value: number | boolean, type: Type): string {
    if (typeof value === 'boolean') return `${value}`;
    // The least integer cannot be spelt as a negated i32.
    return type === 'float' ? `(${Math.fround(value)}f)` : `i32(${value | 0})`;
  }

  protected compute(operation: Operation, args: string[]): string | undefined {
    return operation.wgsl && this.#name('let', operation.wgsl(...args));
  }

  protected declare(initial: string): string {
    return this.#name('var', initial);
  }

  protected assign(variable: string, value: string): void {
    this.line(`${variable} = ${value};`);
  }

  protected emitIf(condition: string, _type: Type, body: () => void): void {
    this.line(`if ${condition} {`);
    body();
    this.line('}');
  }

  protected emitDoWhile(condition: string, _type: Type, body: () => void): void {
    this.line('loop {');
    body();
    this.line(`continuing { break if !${condition}; } }`);
  }

  #name(keyword: 'let' | 'var', expression: string): string {
    const name = `v${this.#names++}`;
    this.line(`${keyword} ${name} = ${expression};`);
    return name;
  }
}
