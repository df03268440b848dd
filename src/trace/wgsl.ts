import { Emitter } from './emitter.ts';
import {
  apply,
  type Float,
  isTraced,
  type Operation,
  type Region,
  type Traced,
  type Type,
  type Value,
} from './graph.ts';

/** A GPU does this many operations faster than it branches around them. */
const LONGEST_UNBRANCHED = 12;

type Argument = readonly [Type, Value];

/** A value that is written in WGSL, from a template whose `$0`, `$1`... are its arguments. */
export function wgsl<T extends Type>(output: T, template: string, ...args: Argument[]): Traced<T> {
  const operation: Operation = {
    inputs: args.map(([type]) => type),
    output,
    wgsl: (...names) => template.replace(/\$(\d)/g, (_, i) => names[i]),
  };
  return apply(operation, ...args.map(([, value]) => value));
}

const reads = new WeakSet<Operation>();

/** The same for a plain read. It is spelt out wherever it is used, so that only the branch that needs it pays. */
export function wgslRead<T extends Type>(output: T, template: string, ...args: Argument[]): Traced<T> {
  const value = wgsl(output, template, ...args);
  reads.add(value.operation);
  return value;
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

  /** Names values now, plain reads too, so that a loop that follows does not repeat them. */
  pin(values: readonly Traced[]): void {
    this.emitInOrder(values);
    for (const value of values) this.bind(value, this.#name('let', this.value(value)));
  }

  /** Adds a block, such as a loop. What is first computed inside it is not visible after it. */
  block(head: string, body: () => void): void {
    this.line(`${head} {`);
    this.scoped(body);
    this.line('}');
  }

  /** A loop with its test at the bottom. With it at the top, a software adapter runs the body once too often. */
  repeatWhile(test: string, body: () => void): void {
    this.block(`if ${test}`, () =>
      this.block('loop', () => {
        body();
        this.line(`continuing { break if !(${test}); }`);
      }),
    );
  }

  /** Not `toString`, which minifiers take to have no order among other calls. */
  text(): string {
    return this.#lines.join('\n');
  }

  protected override branches({ firstSerial, next }: Region): boolean {
    return next.some((value) => isTraced(value) && value.serial - firstSerial > LONGEST_UNBRANCHED);
  }

  protected constant(value: number | boolean, type: Type): string {
    const literal = type === 'float' ? `${Math.fround(value as number)}f` : type === 'mask' ? `${value}` : `${value}i`;
    return literal.startsWith('-') ? `(${literal})` : literal;
  }

  protected compute(operation: Operation, args: string[]): string | undefined {
    const expression = operation.wgsl?.(...args);
    return expression === undefined || reads.has(operation) ? expression : this.#name('let', expression);
  }

  declare(initial: string): string {
    return this.#name('var', initial);
  }

  protected assign(variable: string, value: string): void {
    this.line(`${variable} = ${value};`);
  }

  protected emitIf(mask: string, body: () => void): void {
    this.block(`if ${mask}`, body);
  }

  protected emitLoop(count: string, body: (counter: string) => void): void {
    const counter = `i${this.#names++}`;
    this.line(`var ${counter} = 0i;`);
    this.repeatWhile(`${counter} < ${count}`, () => {
      body(counter);
      this.line(`${counter}++;`);
    });
  }

  #name(keyword: 'let' | 'var', expression: string): string {
    const name = `v${this.#names++}`;
    this.line(`${keyword} ${name} = ${expression};`);
    return name;
  }
}
