import { Emitter } from './emitter.ts';
import {
  type Code,
  type Expression,
  frontier,
  type Index,
  type Operation,
  type Type,
  type Value,
} from './expression.ts';
import { simd } from './operations.ts';
import { bitsOf } from './scalar.ts';
import {
  type FunctionBody,
  flatten,
  littleEndian,
  memoryAt,
  OP,
  SIMD,
  signed,
  unsigned,
  VALUE_TYPE,
} from './wasm-encoding.ts';

const PARAMETERS = 2;

/** Something that a function does. It names the values that it needs, so that loops can compute them beforehand. */
export interface Statement {
  readonly needs: readonly Value[];
  emit(body: WasmBody): void;
}

/** Sixteen bytes of memory: one value for each lane. */
export interface Place {
  readonly address: Index;
  readonly offset: number;
}

export function store({ address, offset }: Place, value: Value): Statement {
  return {
    needs: [address, value],
    emit: (body) => body.push(simd(SIMD.store, body.value(address, 'index'), body.value(value)), memoryAt(offset)),
  };
}

/** Some of a sweep's addresses, as a chain: at each, `link` holds the one that was selected before it, or 0. */
export interface Selection {
  readonly link: Place;
  /** An address is selected where this holds in any lane. */
  readonly mask: Value;
}

/** Adds the current address to a selection, if it belongs there. */
export function addToSelection(selection: Selection): Statement {
  return { needs: [selection.mask], emit: (body) => body.emitSelect(selection) };
}

export interface Loop {
  /** Left out for all of the sweep. */
  readonly over?: Selection;
  /** Values that are not computed, but read from where they have been stored. */
  readonly stored: ReadonlyMap<Expression, Place>;
  readonly statements: readonly Statement[];
}

/** The addresses from `start`, in steps, below `end`. There must be at least one. */
export interface Sweep {
  readonly address: Expression<'index'>;
  readonly start: Index;
  readonly end: Index;
  readonly step: Index;
}

/** Runs a loop's statements for each address. What does not vary is computed once, beforehand. */
export function forEach(sweep: Sweep, loop: Loop): Statement {
  return { needs: [], emit: (body) => body.emitForEach(sweep, loop) };
}

/** Compiles a function of two addresses, which works on four pixels at a time. */
export function wasmFunction(
  parameters: readonly Expression<'index'>[],
  statements: readonly Statement[],
): FunctionBody {
  const body = new WasmBody();
  for (const [i, parameter] of parameters.entries()) body.bind(parameter, [OP.localGet, i]);
  body.run(statements);
  return body;
}

function isUniform(type: Type): boolean {
  return type === 'index' || type === 'flag';
}

function asFlag(condition: Code, type: Type): Code {
  return type === 'flag' ? condition : simd(SIMD.anyTrue, condition);
}

/** A value is named by the code that puts it on the stack. */
class WasmBody extends Emitter<Code> implements FunctionBody {
  readonly locals: number[] = [];
  readonly code: number[] = [];
  readonly #selections = new Map<Selection, Code>();

  push(...parts: Code): void {
    flatten(parts, this.code);
  }

  run(statements: readonly Statement[]): void {
    this.scoped(() => {
      for (const statement of statements) statement.emit(this);
    });
  }

  emitSelect(selection: Selection): void {
    const { address, offset } = selection.link;
    const [at, last] = [this.value(address, 'index'), this.#lastOf(selection)];
    this.push(at, last, OP.storeI32, memoryAt(offset));
    this.assign(last, [at, last, simd(SIMD.anyTrue, this.value(selection.mask, 'mask')), OP.select]);
  }

  /** The tests are at the bottom, because V8 moves invariant work out of a loop only if every turn would do it. */
  emitForEach({ address, start, end, step }: Sweep, loop: Loop): void {
    const { over } = loop;
    this.scoped(() => {
      const cursor = this.bind(address, this.#local('index', over ? this.#lastOf(over) : this.value(start, 'index')));
      if (over) {
        this.push(cursor, OP.if, VALUE_TYPE.none);
        this.#emitTurn(loop);
        this.assign(cursor, [cursor, OP.loadI32, memoryAt(over.link.offset)]);
        this.push(cursor, OP.branchIf, 0, OP.end, OP.end);
      } else {
        const [limit, stride] = [this.value(end, 'index'), this.value(step, 'index')];
        this.#emitTurn(loop);
        this.assign(cursor, [cursor, stride, OP.addI32]);
        this.push(cursor, limit, OP.lessU32, OP.branchIf, 0, OP.end);
      }
    });
  }

  /** Opens a loop, after what does not vary in it, and fills it. */
  #emitTurn({ stored, statements }: Loop): void {
    const needs = statements.flatMap((statement) => statement.needs);
    const inputs = frontier(needs, (value) => !value.varying || stored.has(value));
    for (const invariant of inputs.filter(({ varying }) => !varying)) this.value(invariant);
    this.push(OP.loop, VALUE_TYPE.none);
    for (const value of inputs.filter(({ varying }) => varying)) {
      const { address, offset } = stored.get(value) as Place;
      this.bind(value, this.declare([simd(SIMD.load, this.value(address, 'index')), memoryAt(offset)], 'float'));
    }
    this.run(statements);
  }

  /** The local with a selection's last address. Locals start as 0. */
  #lastOf(selection: Selection): Code {
    const last = this.#selections.get(selection) ?? this.#newLocal('index');
    this.#selections.set(selection, last);
    return last;
  }

  protected emitIf(condition: Code, type: Type, body: () => void): void {
    this.push(asFlag(condition, type), OP.if, VALUE_TYPE.none);
    body();
    this.push(OP.end);
  }

  protected emitDoWhile(condition: Code, type: Type, body: () => void): void {
    this.push(OP.loop, VALUE_TYPE.none);
    body();
    this.push(asFlag(condition, type), OP.branchIf, 0, OP.end);
  }

  protected constant(value: number | boolean, type: Type): Code {
    if (isUniform(type)) return [OP.constI32, signed(+value)];
    const word = littleEndian(
      type === 'float' ? (bitsOf(value as number) as number) : type === 'mask' ? -value : +value,
    );
    return [simd(SIMD.const), word, word, word, word];
  }

  protected compute(operation: Operation, args: Code[]): Code | undefined {
    return operation.wasm && this.#local(operation.output, operation.wasm(...args));
  }

  protected declare(initial: Code, type: Type): Code {
    return this.#local(type, initial);
  }

  protected assign(variable: Code, value: Code): void {
    this.push(value, OP.localSet, variable[1]);
  }

  #newLocal(type: Type): Code {
    this.locals.push(1, isUniform(type) ? VALUE_TYPE.i32 : VALUE_TYPE.v128);
    return [OP.localGet, unsigned(PARAMETERS + this.locals.length / 2 - 1)];
  }

  #local(type: Type, value: Code): Code {
    const local = this.#newLocal(type);
    this.assign(local, value);
    return local;
  }
}
