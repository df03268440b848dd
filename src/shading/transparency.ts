// Order-independent transparency. A backend collects each pixel's see-through fragments in a linked list and sorts it,
// and the samples are composited here.
import {
  add,
  addIndex,
  atLeast,
  both,
  differ,
  type Flag,
  type Float,
  greater,
  type Index,
  inAnyLane,
  lessIndex,
  loopWhile,
  type Mask,
  max,
  min,
  mul,
  or,
  sub,
  type Vec4,
  when,
  where,
} from '../language/index.ts';

/** The most fragments of overlapping depths that are ordered sample by sample. Any more go by the list's order. */
const LONGEST_RUN = 64;
/** Ends a list. */
const END = 0;
/** Nearer than any depth. */
const UNCOVERED = 2;

/**
 * A pixel's fragments from near to far: by `nearest`, then with the later node first, then with the later drawn first.
 * Depth is reversed, so the nearest is the greatest.
 */
export interface FragmentList {
  readonly first: Index;
  next(fragment: Index): Index;
  /** The greatest depth of the fragment's plane at any of the pixel's samples, covered or not. */
  nearest(fragment: Index): Float;
  /** The fragment at each sample that is composited. Where it is not there, its depth and its colour are 0. */
  samples(fragment: Index): readonly { readonly depth: Float; readonly color: Vec4 }[];
}

/** Lays the list over each sample's opaque colour. Colours are premultiplied. */
export function composite(list: FragmentList, opaque: readonly Vec4[]): Vec4[] {
  const nothing = opaque.flatMap(() => [0, 0, 0, 1]);
  const [, ...front] = loopWhile(
    [list.first, ...nothing],
    ([first]) => differ(first, END),
    ([first, ...before]) => {
      const run = runFrom(list, first);
      return [run.end, ...addRun(list, run, before)];
    },
  );
  return opaque.map(([red, green, blue, alpha], sample): Vec4 => {
    const [r, g, b, transmittance] = front.slice(sample * 4);
    return [...add([r, g, b], mul([red, green, blue], transmittance)), sub(1, mul(sub(1, alpha), transmittance))];
  });
}

/** Fragments whose depths overlap. All that come after them are wholly behind. */
interface Run {
  readonly first: Index;
  readonly end: Index;
  /** Whether their order at some sample is not the list's, as where surfaces cross. */
  readonly crosses: Mask;
}

function runFrom(list: FragmentList, first: Index): Run {
  const depthsOf = (fragment: Index): Float[] => list.samples(fragment).map(({ depth }) => depth);
  const coveredDepths = (fragment: Index): Float[] =>
    depthsOf(fragment).map((depth) => where(greater(depth, 0), depth, UNCOVERED));
  // A backend lets the end of the list be read like a fragment.
  const overlaps = (fragment: Index, farthest: readonly Float[]): Flag =>
    both(differ(fragment, END), inAnyLane(greater(list.nearest(fragment), min(UNCOVERED, ...farthest))));
  const [end, , crosses] = loopWhile(
    [list.next(first), 1 as Index, false as Mask, ...coveredDepths(first)],
    ([fragment, count, , ...farthest]) => both(lessIndex(count, LONGEST_RUN), overlaps(fragment, farthest)),
    ([fragment, count, crossed, ...farthest]) => [
      list.next(fragment),
      addIndex(count, 1),
      or(crossed, greater(max(0, ...sub(depthsOf(fragment), farthest)), 0)),
      ...min(farthest, coveredDepths(fragment)),
    ],
  );
  return { first, end, crosses };
}

/** Runs `step` for the fragments from `first` up to `end`. */
function walk(
  list: FragmentList,
  first: Index,
  end: Index,
  initial: readonly Float[],
  step: (fragment: Index, state: readonly Float[]) => readonly Float[],
): readonly Float[] {
  const [, ...state] = loopWhile(
    [first, ...initial],
    ([fragment]) => differ(fragment, end),
    ([fragment, ...before]) => [list.next(fragment), ...step(fragment, before)],
  );
  return state;
}

const transmittances = (state: readonly Float[]): Float[] => state.filter((_, i) => i % 4 === 3);

/** A state has, for each sample, the colour so far and then the transmittance. */
function addRun(list: FragmentList, run: Run, before: readonly Float[]): readonly Float[] {
  return walk(list, run.first, run.end, before, (fragment, state) => {
    const shares = when(run.crosses, transmittances(state), () =>
      throughRun(list, run, fragment, transmittances(before)),
    );
    return list.samples(fragment).flatMap(({ color: [red, green, blue, alpha] }, sample) => {
      const [r, g, b, transmittance] = state.slice(sample * 4);
      return [...add([r, g, b], mul([red, green, blue], shares[sample])), mul(transmittance, sub(1, alpha))];
    });
  });
}

/** A fragment shows by as much as those in front of it at each sample let through, which needs no further sort. */
function throughRun(list: FragmentList, { first, end }: Run, fragment: Index, toRun: readonly Float[]): Float[] {
  const own = list.samples(fragment);
  const dimmed = (isInFront: typeof greater) => (other: Index, through: readonly Float[]) =>
    list
      .samples(other)
      .map(({ depth, color }, sample) =>
        mul(through[sample], sub(1, where(isInFront(depth, own[sample].depth), color[3], 0))),
      );
  const pastEarlier = walk(list, first, fragment, toRun, dimmed(atLeast));
  return [...walk(list, list.next(fragment), end, pastEarlier, dimmed(greater))];
}
