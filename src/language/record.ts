// Runs a function once, and then stands in for it by playing back the graph that it left.
import { loopWhile, shortcut } from './control.ts';
import {
  apply,
  type Expression,
  type Float,
  inputsOf,
  isExpression,
  type Mask,
  parameter,
  type Region,
  type Value,
} from './expression.ts';

type FloatFunction = (args: readonly Float[]) => readonly Float[];

/** What each recorded expression, and each region, has come to in this playback. */
type Bindings = Map<Expression | Region, Value | readonly Value[]>;

/** A function of `count` floats that means the same at every call, whatever becomes of the variables that `body` read. */
export function record(count: number, body: FloatFunction): FloatFunction {
  const parameters = Array.from({ length: count }, () => parameter('float'));
  const results = body(parameters);
  return (args) => playBack(results, withBound(new Map(), parameters, args)) as Float[];
}

function withBound(outer: Bindings, names: readonly Expression[], values: readonly Value[]): Bindings {
  const bindings = new Map(outer);
  for (const [i, name] of names.entries()) bindings.set(name, values[i]);
  return bindings;
}

function playBack(values: readonly Value[], bindings: Bindings): Value[] {
  return values.map((value) => {
    if (!isExpression(value)) return value;
    if (!bindings.has(value)) bindings.set(value, playExpression(value, bindings));
    return bindings.get(value) as Value;
  });
}

function playExpression(value: Expression, bindings: Bindings): Value {
  const { operation, args, region } = value;
  if (!region) return apply(operation, ...playBack(args, bindings));
  if (!bindings.has(region)) {
    playBack(inputsOf(value), bindings);
    bindings.set(region, playRegion(region, bindings));
  }
  return (bindings.get(region) as readonly Value[])[region.variables.indexOf(args[0] as Expression)];
}

function playRegion({ kind, condition, initial, variables, next }: Region, bindings: Bindings): readonly Value[] {
  const start = playBack(initial, bindings);
  const inside = (values: readonly Value[], state: readonly Value[]): Value[] =>
    playBack(values, withBound(bindings, variables, state));
  const holds = (state: readonly Value[]): Mask => inside([condition], state)[0] as Mask;
  if (kind === 'when') return shortcut(holds(start), start, () => inside(next, start));
  return loopWhile(start, holds, (state) => inside(next, state));
}
