// The most that one load or one frame may ask for. Costs are estimated and counted before the work is done.
import { CatchlightError, invalid } from './errors.ts';

/** A field that is left out keeps its default, and `Infinity` lifts it. */
export interface Budget {
  /** Bytes. A load counts decoded pictures, meshes and nodes, and a frame counts its pixels. */
  memory?: number;
  /** Triangles, lines and points that are drawn, counting each instance. */
  triangles?: number;
  /** Pixels that are shaded, counting each layer and each light. A load estimates them at the scene's own size. */
  fragments?: number;
}

type Resource = keyof Budget;
type Amounts = Readonly<Required<Budget>>;

const MIB = 2 ** 20;
const GIB = 2 ** 30;

/** What any file may ask for, however small: a few seconds' work on two cores, in under 2 GB. */
const LOAD_BASE: Amounts = { memory: 512 * MIB, triangles: 120e6, fragments: 10e9 };
/** What each byte of input adds. Deflate, and so a PNG of one colour, expands about a thousand times. */
const LOAD_PER_BYTE: Amounts = { memory: 1024, triangles: 100, fragments: 10_000 };
/** A frame draws what a program built or a load has admitted, so this only stops what could never finish. */
const FRAME: Amounts = { memory: 4 * GIB, triangles: 20e9, fragments: Infinity };
/** The default of a load grows no further than this. */
const LOAD_CEILING: Amounts = { ...FRAME, memory: 16 * GIB };

/** A loaded node with its snapshot and its place in a frame, as measured in V8. */
const NODE_BYTES = 2048;

/** Returns the budget, once its fields are known to be valid. */
export function checkBudget(budget: Budget = {}): Budget {
  if (typeof budget !== 'object' || budget === null) invalid('budget', 'an object', budget);
  for (const [field, amount] of Object.entries(budget)) {
    if (!Object.hasOwn(FRAME, field)) invalid('a field of budget', `one of ${Object.keys(FRAME).join(', ')}`, field);
    const isAmount = amount === undefined || (typeof amount === 'number' && amount >= 0);
    if (!isAmount) invalid(`budget.${field}`, 'a number of at least 0', amount);
  }
  return budget;
}

function shown(resource: Resource, amount: number): string {
  if (resource !== 'memory') return `${Math.ceil(amount)} ${resource}`;
  return amount < MIB ? `${Math.ceil(amount)} bytes of memory` : `${Math.ceil(amount / MIB)} MiB of memory`;
}

function refuseOver(most: number, resource: Resource, amount: number, what: string): void {
  if (amount <= most) return;
  const message = `${what} would bring the total to ${shown(resource, amount)}, and the budget is ${shown(resource, most)}`;
  throw new CatchlightError('limit', message);
}

/** Refuses a frame that needs more of a resource than the budget has. `what` starts the message. */
export function checkFrameBudget(budget: Budget | undefined, resource: Resource, amount: number, what: string): void {
  refuseOver(checkBudget(budget)[resource] ?? FRAME[resource], resource, amount, what);
}

/**
 * The running total of one load, with all the files that it opens. Each method throws a `limit` error once the budget
 * is passed. `what` starts that message: "the morph targets of mesh 3".
 */
export class LoadBudget {
  readonly #given: Budget;
  readonly #inputs = new Set<string>();
  #inputBytes = 0;
  #spentBytes = 0;

  constructor(given?: Budget) {
    this.#given = checkBudget(given);
  }

  /** Raises the defaults by what a file of that size may need. Each key counts once. */
  addInput(key: string, bytes: number): void {
    if (!this.#inputs.has(key)) this.#inputBytes += bytes;
    this.#inputs.add(key);
  }

  /** Call it before allocating. */
  spend(bytes: number, what: string): void {
    this.check('memory', this.#spentBytes + bytes, what);
    this.#spentBytes += bytes;
  }

  spendOnNodes(count: number, what: string): void {
    this.spend(count * NODE_BYTES, what);
  }

  /** Whether that much more could be spent, for work that a load can do without. */
  affords(bytes: number): boolean {
    return this.#spentBytes + bytes <= this.#most('memory');
  }

  /** Compares a total with the budget, and spends nothing. */
  check(resource: Resource, total: number, what: string): void {
    refuseOver(this.#most(resource), resource, total, what);
  }

  #most(resource: Resource): number {
    const grown = LOAD_BASE[resource] + LOAD_PER_BYTE[resource] * this.#inputBytes;
    return this.#given[resource] ?? Math.min(grown, LOAD_CEILING[resource]);
  }
}
