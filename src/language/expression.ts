// The graph that a shading function leaves behind when it runs on values that are not yet known.

/**
 * A `float`, `int` or `mask` has its own value in each lane: a pixel, a sample or a ray. An `index` is one integer, and
 * a `flag` one truth value, for all the lanes that run together. `opaque` is for what a backend's own operations pass on.
 */
export type Type = 'float' | 'int' | 'mask' | 'index' | 'flag' | 'opaque';

/** Bytes of WebAssembly, nested as they were put together, which saves copying them at each step. */
export type Code = readonly (number | Code)[];

/** An operation's type and meanings. One that only a single backend uses has only that backend's meaning. */
export interface Operation {
  readonly inputs: readonly Type[];
  readonly output: Type;
  readonly evaluate?: (...args: never[]) => number | boolean;
  readonly wgsl?: (...args: string[]) => string;
  readonly wasm?: (...args: Code[]) => Code;
}

let currentScope: Scope | undefined;
let nextSerial = 0;

/** Marks a part of a graph: the body of a branch or a loop, or a stage that a backend runs on its own. */
export class Scope {
  readonly #parent = currentScope;

  /** Runs `body`. The expressions that it makes belong to this scope. */
  mark<T>(body: () => T): T {
    const outer = currentScope;
    currentScope = this;
    try {
      return body();
    } finally {
      currentScope = outer;
    }
  }

  /** The expressions from outside this scope that `results` read. */
  inputsOf(results: readonly Value[]): Expression[] {
    return frontier(results, (value) => !this.#holds(value));
  }

  #holds(value: Expression): boolean {
    for (let scope = value.scope; scope; scope = scope.#parent) if (scope === this) return true;
    return false;
  }
}

/** A part of the graph that runs once or not at all (`when`), or for as long as its condition holds (`while`). */
export interface Region {
  readonly kind: 'when' | 'while';
  readonly scope: Scope;
  readonly condition: Expression;
  readonly initial: readonly Value[];
  /** Inside the region these hold the running values, and after it the results. */
  readonly variables: readonly Expression[];
  readonly next: readonly Value[];
}

/** A value that is not known until the shader runs. It records the operation that makes it. */
export class Expression<T extends Type = Type> {
  /** A loop's variable has none until it is first used. */
  type: T | undefined;
  /** Code is emitted in the order in which expressions were made. */
  readonly serial = nextSerial++;
  readonly scope = currentScope;
  readonly operation: Operation;
  readonly args: readonly Value[];
  /** Set on a region's results: the value is `args[0]` once that region has run. */
  readonly region: Region | undefined;
  /** Whether it depends on a loop's variables. If not, it is the same throughout a function. */
  varying: boolean;

  constructor(operation: Operation, args: readonly Value[] = [], region?: Region) {
    this.type = operation.output as T;
    this.operation = operation;
    this.args = args;
    this.region = region;
    this.varying = dependencies(this).some(isVarying);
  }

  /** Catches `a * b` and `a < b`, which JavaScript would otherwise turn into NaN and false. */
  valueOf(): never {
    throw new TypeError(
      'this value has no number until the shader runs: write a * b as mul(a, b), and a < b ? x : y as where(less(a, b), x, y)',
    );
  }
}

/** Plain numbers and booleans are values too. Operations on them alone are worked out at once. */
export type Float = number | Expression<'float'>;
export type Int = number | Expression<'int'>;
export type Index = number | Expression<'index'>;
export type Mask = boolean | Expression<'mask'>;
export type Flag = boolean | Expression<'flag'>;
export type Value = number | boolean | Expression;

/** Records an operation, or evaluates it where all of its arguments are known. */
export function apply<T extends Value>(operation: Operation, ...args: Value[]): T {
  if (operation.evaluate && !args.some(isExpression)) return operation.evaluate(...(args as never[])) as T;
  for (let i = 0; i < args.length; i++) expectType(args[i], operation.inputs[i]);
  return new Expression(operation, args) as T;
}

const TYPE_NAMES: Record<Type, string> = {
  float: 'a number',
  int: 'an integer',
  mask: 'a condition',
  index: 'an index',
  flag: 'a flag',
  opaque: "a backend's own value",
};

/** Throws unless `value` can have the type, which a loop's variable takes on if it has none yet. */
export function expectType(value: Value, type: Type): void {
  if (isExpression(value)) value.type ??= type;
  if (isExpression(value) ? value.type === type : isConstantOf(type, value)) return;
  const found = isExpression(value) ? TYPE_NAMES[value.type as Type] : Array.isArray(value) ? 'a vector' : `${value}`;
  throw new TypeError(`expected ${TYPE_NAMES[type]}, not ${found}`);
}

function isConstantOf(type: Type, value: unknown): boolean {
  if (type === 'mask' || type === 'flag') return typeof value === 'boolean';
  return type === 'float' ? typeof value === 'number' && !Number.isNaN(value) : Number.isInteger(value);
}

/** The type that some values share. Plain numbers alone are floats. */
export function typeAmong(...values: Value[]): Type {
  for (const value of values) if (isExpression(value) && value.type) return value.type;
  return values.some((value) => typeof value === 'boolean') ? 'mask' : 'float';
}

export function isExpression(value: unknown): value is Expression {
  return value instanceof Expression;
}

function isVarying(value: Value): boolean {
  return isExpression(value) && value.varying;
}

/** A function's parameter. Whoever emits the function binds it. */
export function parameter<T extends Type>(type: T): Expression<T> {
  return new Expression({ inputs: [], output: type });
}

/** What changes from one turn of a loop to the next. */
export function variable<T extends Type>(type?: T): Expression<T> {
  return Object.assign(parameter(type as T), { varying: true });
}

/** The values that an expression is computed from. */
function dependencies({ region, args }: Expression): readonly Value[] {
  return region ? [region.condition, ...region.initial, ...region.next] : args;
}

/** The same, with a region seen from outside: all that it reads from before it. */
export function inputsOf(value: Expression): readonly Value[] {
  return value.region ? value.region.scope.inputsOf(dependencies(value)) : value.args;
}

/** Walks back from `results`, and gives the first expressions on each path that satisfy `stops`. */
export function frontier(results: readonly Value[], stops: (value: Expression) => boolean): Expression[] {
  const seen = new Set<Expression>();
  const found: Expression[] = [];
  const visit = (value: Value): void => {
    if (!isExpression(value) || seen.has(value)) return;
    seen.add(value);
    if (stops(value)) found.push(value);
    else dependencies(value).forEach(visit);
  };
  results.forEach(visit);
  return found;
}
