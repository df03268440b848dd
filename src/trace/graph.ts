/**
 * A `float`, `int` or `mask` has its own value in each pixel. An `index` is one integer for all the pixels that run
 * together. `opaque` is for what a backend's own operations pass to each other.
 */
export type Type = 'float' | 'int' | 'mask' | 'index' | 'opaque';

/** Bytes of WebAssembly, nested as they were put together, which saves copying them at each step. */
export type Code = readonly (number | Code)[];

/** An operation's type and meanings. One that only a single backend uses has only that backend's meaning. */
export interface Operation {
  readonly inputs: readonly Type[];
  readonly output: Type;
  readonly evaluate?: (...args: never[]) => number | boolean;
  readonly wgsl?: (...args: string[]) => string;
  readonly wasm?: (...args: Code[]) => Code;
  /** The same in terms of other operations, where WebAssembly has no instruction for it. */
  readonly expand?: (...args: never[]) => Value;
}

/** A part of the graph that runs once or not at all (`when`), or a number of times (`loop`). */
export interface Region {
  readonly kind: 'when' | 'loop';
  /** Values with a lower serial number were made before the region, and are computed outside it. */
  readonly firstSerial: number;
  /** The mask or the count. */
  readonly control: Value;
  readonly counter?: Traced<'index'>;
  readonly initial: readonly Float[];
  /** Inside the region these hold the running values, and after it the results. */
  readonly variables: readonly Traced<'float'>[];
  readonly next: readonly Float[];
}

let nextSerial = 0;

/** A value that is not known until the shader runs. It records the operation that makes it. */
export class Traced<T extends Type = Type> {
  declare readonly type: T;
  readonly serial = nextSerial++;
  readonly operation: Operation;
  readonly args: readonly Value[];
  /** Set on a region's results: the value is `args[0]` once that region has run. */
  readonly region: Region | undefined;
  /** Whether it depends on a loop's counter or variables. If not, it is the same throughout a function. */
  varying: boolean;

  constructor(operation: Operation, args: readonly Value[] = [], region?: Region) {
    this.operation = operation;
    this.args = args;
    this.region = region;
    this.varying = dependencies(this).some(isVarying);
  }

  /** Catches `a * b` and `a < b`, which JavaScript would otherwise turn into NaN and false. */
  valueOf(): never {
    throw new TypeError('a traced value has no number yet: use add, mul, less and the like in place of operators');
  }
}

/** Plain numbers and booleans are values too. Operations on them alone are worked out at once. */
export type Float = number | Traced<'float'>;
export type Int = number | Traced<'int'>;
export type Index = number | Traced<'index'>;
export type Mask = boolean | Traced<'mask'>;
export type Value = number | boolean | Traced;

/** Records an operation, or evaluates it where all of its arguments are known. */
export function apply<T extends Value>(operation: Operation, ...args: Value[]): T {
  if (operation.evaluate && !args.some(isTraced)) return operation.evaluate(...(args as never[])) as T;
  return new Traced(operation, args) as T;
}

export function isTraced(value: unknown): value is Traced {
  return value instanceof Traced;
}

function isVarying(value: Value): boolean {
  return isTraced(value) && value.varying;
}

/** A function's parameter. Whoever emits the function binds it. */
export function parameter<T extends Type>(type: T): Traced<T> {
  return new Traced({ inputs: [], output: type });
}

/** A loop's counter or variable. */
export function variable<T extends Type>(type: T): Traced<T> {
  return Object.assign(parameter(type), { varying: true });
}

/** The serial number of the next value to be made. */
export function currentSerial(): number {
  return nextSerial;
}

/** The values that a traced value is computed from. */
export function dependencies({ region, args }: Traced): readonly Value[] {
  return region ? [region.control, ...region.initial, ...region.next] : args;
}

/** The same, with a region seen from outside: all that it reads from before it. */
export function inputsOf(value: Traced): readonly Value[] {
  const { region } = value;
  return region ? frontier(dependencies(value), ({ serial }) => serial < region.firstSerial) : value.args;
}

/** Walks back from `results`, and gives the first values on each path that satisfy `stops`. */
export function frontier(results: readonly Value[], stops: (value: Traced) => boolean): Traced[] {
  const seen = new Set<Traced>();
  const found: Traced[] = [];
  const visit = (value: Value): void => {
    if (!isTraced(value) || seen.has(value)) return;
    seen.add(value);
    if (stops(value)) found.push(value);
    else dependencies(value).forEach(visit);
  };
  results.forEach(visit);
  return found;
}
