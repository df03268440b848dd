// Some files wind neighbouring triangles opposite ways. Their normals would cancel, and a smooth surface look faceted.
import type { LoadContext } from '../context.ts';
import { numberTriples } from './triples.ts';

/** In a closed surface, two triangles share each edge. */
const EDGES_PER_CORNER = 0.5;
const NONE = -1;
const [UNSEEN, KEPT, REVERSED] = [0, 1, 2];

/** An edge is known by the corner that it starts from. This is the corner that it leads to. */
function nextCorner(corner: number): number {
  return corner % 3 === 2 ? corner - 2 : corner + 1;
}

/** The triangles that are wound against most of their connected surface. */
export async function findReversed(indices: Uint32Array, vertexCount: number, context: LoadContext): Promise<number[]> {
  const suspects = suspectEdges(indices, vertexCount);
  if (suspects.length === 0) return [];
  const clashes = (other: number, i: number): boolean =>
    other !== NONE && indices[suspects[other]] === indices[suspects[i]];
  if (!pairEdges(indices, suspects.length, (i) => suspects[i]).some(clashes)) return [];
  await context.pause();
  const partners = pairEdges(indices, indices.length, (corner) => corner);
  await context.pause();
  const states = chooseWindings(indices, partners);
  const reversed: number[] = [];
  for (let triangle = 0; triangle < states.length; triangle++)
    if (states[triangle] === REVERSED) reversed.push(triangle);
  return reversed;
}

export function reverse(indices: Uint32Array, triangles: readonly number[]): void {
  for (const triangle of triangles) {
    const second = indices[triangle * 3 + 1];
    indices[triangle * 3 + 1] = indices[triangle * 3 + 2];
    indices[triangle * 3 + 2] = second;
  }
}

/**
 * Around a vertex inside a consistent surface, each neighbour is left for as often as it is come from, and the sum
 * below is 0. So only borders and clashes are left, and an ordinary file needs no table of its edges.
 */
function suspectEdges(indices: Uint32Array, vertexCount: number): number[] {
  const balances = new Int32Array(vertexCount);
  for (let at = 0; at < indices.length; at += 3) {
    const a = indices[at];
    const b = indices[at + 1];
    const c = indices[at + 2];
    balances[a] += b - c;
    balances[b] += c - a;
    balances[c] += a - b;
  }
  const suspects: number[] = [];
  for (let corner = 0; corner < indices.length; corner++) {
    if (balances[indices[corner]] !== 0 && balances[indices[nextCorner(corner)]] !== 0) suspects.push(corner);
  }
  return suspects;
}

/** For each of `count` edges, the other one between the same two vertices, where there is exactly one. */
function pairEdges(indices: Uint32Array, count: number, cornerOf: (edge: number) => number): Int32Array {
  const numbers = numberTriples(count, EDGES_PER_CORNER, (edge, triple, at) => {
    const corner = cornerOf(edge);
    const from = indices[corner];
    const to = indices[nextCorner(corner)];
    triple[at] = Math.min(from, to);
    triple[at + 1] = Math.max(from, to);
    // An edge without length joins nothing.
    triple[at + 2] = from === to ? edge + 1 : 0;
  });
  const firsts = new Int32Array(count).fill(NONE);
  const partners = new Int32Array(count).fill(NONE);
  const isCrowded = new Uint8Array(count);
  for (let edge = 0; edge < count; edge++) {
    const first = firsts[numbers[edge]];
    if (first === NONE) firsts[numbers[edge]] = edge;
    else if (partners[first] !== NONE) isCrowded[numbers[edge]] = 1;
    else [partners[first], partners[edge]] = [edge, first];
  }
  for (let edge = 0; edge < count; edge++) if (isCrowded[numbers[edge]]) partners[edge] = NONE;
  return partners;
}

/** Flood-fills each connected surface from one triangle, and then sides with the majority. */
function chooseWindings(indices: Uint32Array, partners: Int32Array): Uint8Array {
  const states = new Uint8Array(indices.length / 3);
  const queue = new Uint32Array(states.length);
  const opposite = (state: number): number => (state === KEPT ? REVERSED : KEPT);
  for (let seed = 0; seed < states.length; seed++) {
    if (states[seed] !== UNSEEN) continue;
    states[seed] = KEPT;
    queue[0] = seed;
    let [length, reversed] = [1, 0];
    for (let i = 0; i < length; i++) {
      const triangle = queue[i];
      if (states[triangle] === REVERSED) reversed++;
      for (let edge = triangle * 3; edge < triangle * 3 + 3; edge++) {
        const neighbour = Math.floor(partners[edge] / 3);
        if (partners[edge] === NONE || states[neighbour] !== UNSEEN) continue;
        const runsAlike = indices[edge] === indices[partners[edge]];
        states[neighbour] = runsAlike ? opposite(states[triangle]) : states[triangle];
        queue[length++] = neighbour;
      }
    }
    if (reversed * 2 > length) for (let i = 0; i < length; i++) states[queue[i]] = opposite(states[queue[i]]);
  }
  return states;
}
