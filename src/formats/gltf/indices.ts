import type { LoadBudget } from '../../scene/budget.ts';
import { invalid } from '../../scene/errors.ts';
import { CORNERS, type Topology } from '../../scene/mesh.ts';
import type { Accessor } from './accessors.ts';
import { refuse } from './faults.ts';

interface Mode {
  readonly topology: Topology;
  /** For strips, loops and fans: how many primitives a run of vertices makes, and where each corner is in the run. */
  readonly run?: {
    count(length: number): number;
    corner(primitive: number, corner: number, length: number): number;
  };
}

/** In the order of glTF's numbers for them. */
const MODES: readonly Mode[] = [
  { topology: 'points' },
  { topology: 'lines' },
  // A loop, and a strip.
  { topology: 'lines', run: { count: (n) => (n < 2 ? 0 : n), corner: (i, corner, n) => (i + corner) % n } },
  { topology: 'lines', run: { count: (n) => n - 1, corner: (i, corner) => i + corner } },
  { topology: 'triangles' },
  // A strip, in which every other triangle is turned over to face the same way, and a fan.
  { topology: 'triangles', run: { count: (n) => n - 2, corner: (i, c) => i + (i % 2 && c ? 3 - c : c) } },
  { topology: 'triangles', run: { count: (n) => n - 2, corner: (i, corner) => (corner ? i + corner : 0) } },
];

export const TRIANGLES = 4;

const INDEX_BYTES = 4;

export interface Connectivity {
  readonly topology: Topology;
  /** Separate triangles, lines or points. */
  readonly indices: Uint32Array | undefined;
  /** Where a primitive uses a small part of its accessors: the vertices that `indices` count through. */
  readonly chosen?: Uint32Array;
}

export function readConnectivity(
  mode: number,
  accessor: Accessor | undefined,
  vertices: Accessor,
  budget: LoadBudget,
): Connectivity {
  const { topology, run } = MODES[mode] ?? refuse('mode', `must be 0 to 6, not ${mode}`);
  const stored = accessor?.checkShape('indices', [1]).array;
  const length = stored?.length ?? vertices.count;
  const corners = CORNERS[topology];
  // As on a GPU, vertices that are left over make nothing.
  const count = Math.max(run?.count(length) ?? Math.floor(length / corners), 0);
  budget.spend(count * corners * INDEX_BYTES, 'its indices');
  if (!stored && !run && length % corners === 0) return { topology, indices: undefined };

  let indices: Uint32Array;
  if (stored && !run) {
    const whole = length === count * corners ? stored : stored.subarray(0, count * corners);
    indices = whole instanceof Uint32Array ? whole : new Uint32Array(whole);
  } else {
    indices = new Uint32Array(count * corners);
    for (let i = 0; i < indices.length; i++) {
      const at = run ? run.corner(Math.floor(i / corners), i % corners, length) : i;
      indices[i] = stored ? stored[at] : at;
    }
  }
  return indices.length < vertices.count ? { topology, ...compact(indices, vertices) } : { topology, indices };
}

/** For each set of vertices, a table that `compact` borrows and leaves full of zeros. */
const placeTables = new WeakMap<Accessor, Uint32Array>();

/** Many primitives may share one large set of vertices, and each would otherwise cost as much as the whole. */
function compact(indices: Uint32Array, vertices: Accessor): Pick<Connectivity, 'indices' | 'chosen'> {
  const vertexCount = vertices.count;
  // Counted from 1, so that 0 marks a vertex that has not been met.
  const places = placeTables.get(vertices) ?? new Uint32Array(vertexCount);
  placeTables.set(vertices, places);
  const chosen = new Uint32Array(indices.length);
  const renumbered = new Uint32Array(indices.length);
  let count = 0;
  for (let at = 0; at < indices.length; at++) {
    const index = indices[at];
    if (index >= vertexCount) invalid(`indices[${at}]`, `below the vertex count of ${vertexCount}`, index);
    if (places[index] === 0) {
      chosen[count++] = index;
      places[index] = count;
    }
    renumbered[at] = places[index] - 1;
  }
  for (let at = 0; at < count; at++) places[chosen[at]] = 0;
  return { indices: renumbered, chosen: chosen.subarray(0, count) };
}
