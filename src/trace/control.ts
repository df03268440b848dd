import { currentSerial, type Float, type Index, type Mask, type Region, Traced, variable } from './graph.ts';
import { where } from './scalar.ts';

type Floats = readonly Float[];
type Like<T extends Floats> = { readonly [K in keyof T]: Float };

function resultsOf<T extends Floats>(region: Region): Like<T> {
  return region.variables.map((held) => new Traced(held.operation, [held], region)) as Like<T>;
}

/**
 * `compute()` where the mask holds, and `otherwise` elsewhere. Unlike `where`, it skips the work for pixels that do
 * not need it, at the price of a branch.
 */
export function when<const T extends Floats>(mask: Mask, otherwise: T, compute: () => Like<T>): Like<T> {
  return shortcut(
    mask,
    otherwise,
    () => (compute() as Floats).map((value, i) => where(mask, value, otherwise[i])) as unknown as Like<T>,
  );
}

/** `when`, for work that comes to `otherwise` anyway where the mask fails. A backend may do it for those pixels too. */
export function shortcut<const T extends Floats>(mask: Mask, otherwise: T, compute: () => Like<T>): Like<T> {
  if (typeof mask === 'boolean') return mask ? compute() : (otherwise as Like<T>);
  const firstSerial = currentSerial();
  const variables = otherwise.map(() => variable('float'));
  const next = compute() as Floats;
  return resultsOf({ kind: 'when', firstSerial, control: mask, initial: otherwise, variables, next });
}

/** Runs `step` for the indices from 0 below `count`, handing each turn the values that the last one gave. */
export function loop<const T extends Floats>(
  count: Index,
  initial: T,
  step: (index: Index, values: Like<T>) => Like<T>,
): Like<T> {
  if (typeof count === 'number') {
    let values = initial as Like<T>;
    for (let index = 0; index < count; index++) values = step(index, values);
    return values;
  }
  const firstSerial = currentSerial();
  const counter = variable('index');
  const variables = initial.map(() => variable('float'));
  const next = step(counter, variables as Like<T>) as Floats;
  return resultsOf({ kind: 'loop', firstSerial, control: count, counter, initial, variables, next });
}
