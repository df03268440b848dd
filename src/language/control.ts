// Branches and loops. Each hands on a tuple of values, since the language has no assignment.
import {
  Expression,
  expectType,
  type Flag,
  type Float,
  type Index,
  isExpression,
  type Mask,
  type Region,
  Scope,
  typeAmong,
  type Value,
  variable,
} from './expression.ts';
import { addIndex, lessIndex, select } from './scalar.ts';

type Values = readonly Value[];

/** A tuple of the same shape, whose parts may be unknown. A plain number stands for a float. */
export type State<T extends Values> = { readonly [K in keyof T]: Widened<T[K]> };
type Widened<V> = [V] extends [Float] ? Float : [V] extends [Mask] ? Mask : V;

function resultsOf<T extends Values>(region: Region): State<T> {
  const { variables, initial, next } = region;
  if (next?.length !== initial.length) {
    throw new TypeError(`a branch or a loop must give an array of as many values as it starts with, ${initial.length}`);
  }
  return variables.map((held, i) => {
    const type = typeAmong(held, next[i], initial[i]);
    for (const value of [held, next[i], initial[i]]) expectType(value, type);
    return new Expression({ inputs: [type], output: type }, [held], region);
  }) as unknown as State<T>;
}

function masked<T extends Values>(mask: Mask, chosen: State<T>, otherwise: Values): State<T> {
  return (chosen as Values).map((value, i) => select(mask, value, otherwise[i])) as unknown as State<T>;
}

/**
 * `compute()` where the mask holds, and `otherwise` elsewhere. Unlike `where`, it skips the work for lanes that do not
 * need it, at the price of a branch.
 */
export function when<const T extends Values>(mask: Mask, otherwise: T, compute: () => State<T>): State<T> {
  return shortcut(mask, otherwise, () => masked<T>(mask, compute(), otherwise));
}

/** `when`, for work that comes to `otherwise` anyway where the mask fails. A backend may do it for those lanes too. */
export function shortcut<const T extends Values>(mask: Mask, otherwise: T, compute: () => State<T>): State<T> {
  expectType(mask, 'mask');
  if (!isExpression(mask)) return mask ? compute() : (otherwise as unknown as State<T>);
  const scope = new Scope();
  const [variables, next] = scope.mark(() => [otherwise.map(() => variable()), compute() as Values] as const);
  return resultsOf({ kind: 'when', scope, condition: mask, initial: otherwise, variables, next });
}

/**
 * Applies `step` to a state for as long as `goesOn` holds for it. Under a mask, each lane stops on its own and keeps
 * its state while the others finish. Under a flag all lanes take the same turns, so the state may hold an index.
 */
export function loopWhile<const T extends Values>(
  initial: T,
  goesOn: (state: State<T>) => Mask | Flag,
  step: (state: State<T>) => State<T>,
): State<T> {
  // Turns that involve nothing unknown are taken at once, which on plain numbers is all of them.
  let known = initial as unknown as State<T>;
  while (isKnown(known)) {
    const condition = goesOn(known);
    if (condition === false) return known;
    const next = condition === true && step(known);
    if (!next || !isKnown(next)) break;
    known = next;
  }
  return loopFrom<T>(known, goesOn, step);
}

function isKnown(state: Values): boolean {
  return !state.some(isExpression);
}

function loopFrom<T extends Values>(
  initial: State<T>,
  goesOn: (state: State<T>) => Mask | Flag,
  step: (state: State<T>) => State<T>,
): State<T> {
  const scope = new Scope();
  const variables = scope.mark(() => (initial as Values).map(variableFor));
  const state = variables as unknown as State<T>;
  const condition = scope.mark(() => goesOn(state));
  if (condition === false) return initial;
  if (!isExpression(condition)) throw new TypeError("a loop's condition must depend on its state, or it never ends");
  const next = scope.mark(() =>
    condition.type === 'flag' ? step(state) : masked<T>(condition as Mask, step(state), variables),
  );
  return resultsOf({ kind: 'while', scope, condition, initial, variables, next });
}

function variableFor(initial: Value): Expression {
  return variable(isExpression(initial) ? initial.type : undefined);
}

/** Runs `step` for the indices from 0 below `count`. A plain count is unrolled. */
export function loop<const T extends Values>(
  count: Index,
  initial: T,
  step: (index: Index, state: State<T>) => State<T>,
): State<T> {
  if (typeof count === 'number') {
    let state = initial as unknown as State<T>;
    for (let index = 0; index < count; index++) state = step(index, state);
    return state;
  }
  const [, ...results] = loopFrom<Values>(
    [0, ...initial],
    ([index]) => lessIndex(index as Index, count),
    ([index, ...state]) => [addIndex(index as Index, 1), ...step(index as Index, state as unknown as State<T>)],
  );
  return results as unknown as State<T>;
}
