// A file may give each corner a value of its own, named by a key. A vertex whose corners disagree is copied.
import { none, Span } from './memory';

const NONE = u32.MAX_VALUE;
/** Looking further back would save a few copies at the hub of a fan, in quadratic time. */
const MOST_COPIES_TRIED = 8;
/** Bytes of this value make a key that no corner has. */
const UNSEEN_BYTE: u8 = 0xfe;
const UNSEEN: u32 = 0xfefefefe;

let vertexCount: u32 = 0;
/** By vertex. */
let latestCopies = none<Span<u32>>();
/** By copy: the one before it of the same vertex. */
let earlierCopies = none<Span<u32>>();

/** For the vertices, and then for the copies. */
export let splitKeys = none<Span<u32>>();
/** For each copy, the vertex that it copies. */
export let splitSources = none<Span<u32>>();
export let splitCount: u32 = 0;

export function beginSplitting(vertices: u32, corners: u32): void {
  vertexCount = vertices;
  splitCount = 0;
  latestCopies = Span.filled<u32>(vertices, 0xff);
  earlierCopies = Span.of<u32>(corners);
  splitSources = Span.of<u32>(corners);
  splitKeys = Span.of<u32>(vertices + corners);
  memory.fill(changetype<usize>(splitKeys), UNSEEN_BYTE, vertices * sizeof<u32>());
}

/** Moves each corner whose key is not the first that its vertex had to a copy with that key. */
export function splitCorners(indices: Span<u32>, keys: Span<u32>, count: u32): void {
  for (let corner: u32 = 0; corner < count; corner++) {
    const vertex = indices[corner];
    if (splitKeys[vertex] === UNSEEN) splitKeys[vertex] = keys[corner];
    else if (splitKeys[vertex] !== keys[corner]) indices[corner] = vertexCount + copyWith(vertex, keys[corner]);
  }
}

function copyWith(vertex: u32, key: u32): u32 {
  let copy = latestCopies[vertex];
  for (let tries = 0; copy !== NONE && tries < MOST_COPIES_TRIED; tries++, copy = earlierCopies[copy]) {
    if (splitKeys[vertexCount + copy] === key) return copy;
  }
  splitKeys[vertexCount + splitCount] = key;
  splitSources[splitCount] = vertex;
  earlierCopies[splitCount] = latestCopies[vertex];
  latestCopies[vertex] = splitCount;
  return splitCount++;
}
