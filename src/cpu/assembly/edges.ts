// Pineda's edge functions (1988), in exact integers. Each is at least 0 on the triangle's side of its edge.
import { intX, intY } from './simd';

/** The edge from `p` to `q` at a point. Only top and left edges own the samples that lie exactly on them. @inline */
export function edgeAt(p: v128, q: v128, x: i32, y: i32): i64 {
  const perX = intY(p) - intY(q);
  const perY = intX(q) - intX(p);
  const ownsTies = perX > 0 || (perX === 0 && perY > 0);
  return i64(perX) * i64(x - intX(p)) + i64(perY) * i64(y - intY(p)) - i64(!ownsTies);
}

/** The most that the edge function gains across a square, from its top left. With `q` and `p` swapped, loses. @inline */
export function edgeGain(p: v128, q: v128, side: i32): i64 {
  return i64(max(intY(p) - intY(q), 0) + max(intX(q) - intX(p), 0)) * i64(side);
}

/** Whether one of the edges has all of a square outside it. @inline */
export function missesSquare(a: v128, b: v128, c: v128, x: i32, y: i32, side: i32): bool {
  const ab = edgeAt(a, b, x, y) + edgeGain(a, b, side);
  const bc = edgeAt(b, c, x, y) + edgeGain(b, c, side);
  const ca = edgeAt(c, a, x, y) + edgeGain(c, a, side);
  return (ab | bc | ca) < 0;
}

/** Whether all of a square is inside all three edges. @inline */
export function coversSquare(a: v128, b: v128, c: v128, x: i32, y: i32, side: i32): bool {
  const ab = edgeAt(a, b, x, y) - edgeGain(b, a, side);
  const bc = edgeAt(b, c, x, y) - edgeGain(c, b, side);
  const ca = edgeAt(c, a, x, y) - edgeGain(a, c, side);
  return (ab | bc | ca) >= 0;
}
