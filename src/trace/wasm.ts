import { Emitter } from './emitter.ts';
import { type Code, frontier, type Index, type Operation, type Traced, type Type, type Value } from './graph.ts';
import { simd } from './operations.ts';
import { type FunctionBody, memoryAt, OP, SIMD, signed, unsigned, VALUE_TYPE } from './wasm-encoding.ts';

const LANES = 4;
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

/** From here on, `value` is not computed but read from where it has been stored. */
export function restore({ address, offset }: Place, value: Traced): Statement {
  return {
    needs: [address],
    emit: (body) => body.bind(value, [...simd(SIMD.load, body.value(address, 'index')), ...memoryAt(offset)]),
  };
}

/** Runs the statements if the mask holds in any lane. */
export function ifAny(mask: Value, statements: readonly Statement[]): Statement {
  return {
    needs: [mask, ...statements.flatMap(({ needs }) => needs)],
    emit: (body) => body.emitIf(body.value(mask, 'mask'), () => body.run(statements)),
  };
}

/** The addresses from `start`, in steps, below `end`. There must be at least one. */
export interface Sweep {
  readonly address: Traced<'index'>;
  readonly start: Index;
  readonly end: Index;
  readonly step: Index;
}

/** Runs the statements for each address. What does not vary is computed once, beforehand. */
export function forEach(sweep: Sweep, statements: readonly Statement[]): Statement {
  return { needs: [], emit: (body) => body.emitForEach(sweep, statements) };
}

/** Compiles a function of two addresses, which works on four pixels at a time. */
export function wasmFunction(parameters: readonly Traced<'index'>[], statements: readonly Statement[]): FunctionBody {
  const body = new WasmBody();
  for (const [i, parameter] of parameters.entries()) body.bind(parameter, [OP.localGet, i]);
  body.run(statements);
  return body;
}

/** A value is named by the code that puts it on the stack. */
class WasmBody extends Emitter<Code> implements FunctionBody {
  readonly locals: number[] = [];
  readonly code: number[] = [];

  push(...parts: Code[]): void {
    for (const part of parts) for (let i = 0; i < part.length; i++) this.code.push(part[i]);
  }

  run(statements: readonly Statement[]): void {
    this.scoped(() => {
      for (const statement of statements) statement.emit(this);
    });
  }

  emitIf(mask: Code, body: () => void): void {
    this.push(simd(SIMD.anyTrue, mask), [OP.if, VALUE_TYPE.none]);
    body();
    this.push([OP.end]);
  }

  /** The test is at the bottom, because V8 moves invariant work out of a loop only if every turn would do it. */
  emitForEach({ address, start, end, step }: Sweep, statements: readonly Statement[]): void {
    const needs = statements.flatMap((statement) => statement.needs);
    for (const invariant of frontier(needs, ({ varying }) => !varying)) this.value(invariant);
    const [limit, stride] = [this.value(end, 'index'), this.value(step, 'index')];
    const cursor = this.bind(address, this.#local('index', this.value(start, 'index')));
    this.push([OP.loop, VALUE_TYPE.none]);
    this.run(statements);
    this.#repeatWhile(cursor, stride, OP.lessU32, limit);
  }

  protected emitLoop(count: Code, body: (counter: Code) => void): void {
    const counter = this.#local('index', this.constant(0, 'index'));
    this.push(counter, count, [OP.lessI32, OP.if, VALUE_TYPE.none, OP.loop, VALUE_TYPE.none]);
    body(counter);
    this.#repeatWhile(counter, this.constant(1, 'index'), OP.lessI32, count);
    this.push([OP.end]);
  }

  protected constant(value: number | boolean, type: Type): Code {
    if (type === 'index') return [OP.constI32, ...signed(value as number)];
    const lanes = type === 'float' ? new Float32Array(LANES) : new Int32Array(LANES);
    lanes.fill(type === 'mask' ? -value : (value as number));
    return [...simd(SIMD.const), ...new Uint8Array(lanes.buffer)];
  }

  protected compute(operation: Operation, args: Code[]): Code | undefined {
    return operation.wasm && this.#local(operation.output, operation.wasm(...args));
  }

  protected declare(initial: Code): Code {
    return this.#local('float', initial);
  }

  protected assign(variable: Code, value: Code): void {
    this.push(value, [OP.localSet], variable.slice(1));
  }

  #repeatWhile(counter: Code, step: Code, comparison: number, limit: Code): void {
    this.assign(counter, [...counter, ...step, OP.addI32]);
    this.push(counter, limit, [comparison, OP.branchIf, 0, OP.end]);
  }

  #local(type: Type, value: Code): Code {
    const local = [OP.localGet, ...unsigned(PARAMETERS + this.locals.length)];
    this.locals.push(type === 'index' ? VALUE_TYPE.i32 : VALUE_TYPE.v128);
    this.assign(local, value);
    return local;
  }
}
