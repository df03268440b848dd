// Finds the triangles that are wound against their neighbours. An edge is known by the corner that it starts from.
import { none, Span } from './memory';
import { beginTable, numberTriples, tableCount } from './table';

const NO_EDGE = u32.MAX_VALUE;
/** In place of an edge's partner, where more than two triangles share it. */
const NON_MANIFOLD = u32.MAX_VALUE - 1;
const EDGES_AT_ONCE: u32 = 256;
const edgeKeys = changetype<Span<u32>>(memory.data(EDGES_AT_ONCE * 3 * sizeof<u32>()));

// What is known of a triangle.
const UNSEEN: u8 = 0;
const KEPT: u8 = 1;
const REVERSED: u8 = 2;

let indices = none<Span<u32>>();
/** The triangles that `findReversed` found. */
export let reversedTriangles = none<Span<u32>>();

/** Returns how many triangles are wound against most of their connected surface. */
export function findReversed(allIndices: Span<u32>, cornerCount: u32, vertexCount: u32): u32 {
  indices = allIndices;
  const edges = Span.of<u32>(cornerCount);
  if (!hasClash(edges, listSuspects(edges, cornerCount, vertexCount))) return 0;
  for (let corner: u32 = 0; corner < cornerCount; corner++) edges[corner] = corner;
  const states = chooseWindings(pairEdges(edges, cornerCount), cornerCount / 3);
  reversedTriangles = edges;
  let count: u32 = 0;
  for (let triangle: u32 = 0; triangle < cornerCount / 3; triangle++) {
    if (states[triangle] === REVERSED) reversedTriangles[count++] = triangle;
  }
  return count;
}

/** The vertex that an edge leads to. @inline */
function endOf(edge: u32): u32 {
  return indices[edge % 3 === 2 ? edge - 2 : edge + 1];
}

/**
 * Lists the edges that may be borders or clashes, so that an ordinary file needs no table of all its edges. Inside a
 * consistent surface, a vertex has one edge to and one from each neighbour, and its balance is 0.
 */
function listSuspects(suspects: Span<u32>, cornerCount: u32, vertexCount: u32): u32 {
  const balances = Span.filled<u32>(vertexCount, 0);
  for (let first: u32 = 0; first < cornerCount; first += 3) {
    const a = indices[first];
    const b = indices[first + 1];
    const c = indices[first + 2];
    balances[a] += b - c;
    balances[b] += c - a;
    balances[c] += a - b;
  }
  let count: u32 = 0;
  for (let first: u32 = 0; first < cornerCount; first += 3) {
    const a = balances[indices[first]] !== 0;
    const b = balances[indices[first + 1]] !== 0;
    const c = balances[indices[first + 2]] !== 0;
    if (a && b) suspects[count++] = first;
    if (b && c) suspects[count++] = first + 1;
    if (c && a) suspects[count++] = first + 2;
  }
  return count;
}

/** Whether two triangles run the same way along an edge that they share. */
function hasClash(edges: Span<u32>, count: u32): bool {
  const partners = pairEdges(edges, count);
  for (let i: u32 = 0; i < count; i++) {
    if (partners[i] !== NO_EDGE && indices[edges[i]] === indices[edges[partners[i]]]) return true;
  }
  return false;
}

/** Gives edges between the same two vertices the same number. */
function numberEdges(edges: Span<u32>, count: u32): Span<u32> {
  const numbers = Span.of<u32>(count);
  // In a closed surface, two triangles share each edge.
  beginTable(count / 2);
  for (let first: u32 = 0; first < count; first += EDGES_AT_ONCE) {
    const length = min(EDGES_AT_ONCE, count - first);
    for (let i: u32 = 0; i < length; i++) {
      const edge = edges[first + i];
      const from = indices[edge];
      const to = endOf(edge);
      edgeKeys[i * 3] = min(from, to);
      edgeKeys[i * 3 + 1] = max(from, to);
      // An edge without length joins nothing.
      edgeKeys[i * 3 + 2] = from === to ? edge + 1 : 0;
    }
    numberTriples(edgeKeys, length);
    for (let i: u32 = 0; i < length; i++) numbers[first + i] = edgeKeys[i];
  }
  return numbers;
}

/** For each of the edges, the place in the list of the other one between the same vertices, if there is exactly one. */
function pairEdges(edges: Span<u32>, count: u32): Span<u32> {
  const numbers = numberEdges(edges, count);
  const firsts = Span.filled<u32>(tableCount(), 0xff);
  const partners = Span.filled<u32>(count, 0xff);
  for (let i: u32 = 0; i < count; i++) {
    const first = firsts[numbers[i]];
    if (first === NON_MANIFOLD) continue;
    if (first === NO_EDGE) firsts[numbers[i]] = i;
    else if (partners[first] === NO_EDGE) {
      partners[first] = i;
      partners[i] = first;
    } else {
      partners[partners[first]] = NO_EDGE;
      partners[first] = NO_EDGE;
      firsts[numbers[i]] = NON_MANIFOLD;
    }
  }
  return partners;
}

/** @inline */
function opposite(state: u8): u8 {
  return state === KEPT ? REVERSED : KEPT;
}

/** Orients each connected surface like one of its triangles, and then sides with the majority. */
function chooseWindings(partners: Span<u32>, triangleCount: u32): Span<u8> {
  const states = Span.filled<u8>(triangleCount, UNSEEN);
  const members = Span.of<u32>(triangleCount);
  for (let seed: u32 = 0; seed < triangleCount; seed++) {
    if (states[seed] !== UNSEEN) continue;
    const length = floodFill(seed, partners, states, members);
    let reversed: u32 = 0;
    for (let i: u32 = 0; i < length; i++) reversed += u32(states[members[i]] === REVERSED);
    if (reversed * 2 > length) for (let i: u32 = 0; i < length; i++) states[members[i]] = opposite(states[members[i]]);
  }
  return states;
}

/** Sets the states of the triangles that are connected to `seed`, lists them in `members`, and returns their count. */
function floodFill(seed: u32, partners: Span<u32>, states: Span<u8>, members: Span<u32>): u32 {
  states[seed] = KEPT;
  members[0] = seed;
  let length: u32 = 1;
  for (let i: u32 = 0; i < length; i++) {
    const triangle = members[i];
    for (let edge = triangle * 3; edge < triangle * 3 + 3; edge++) {
      const partner = partners[edge];
      if (partner === NO_EDGE || states[partner / 3] !== UNSEEN) continue;
      states[partner / 3] = indices[edge] === indices[partner] ? opposite(states[triangle]) : states[triangle];
      members[length++] = partner / 3;
    }
  }
  return length;
}
