// An OBJ file declares no length, so only what is left unused tells that it was cut short.
import type { ObjParser } from './parse.ts';

/** Whole files leave a few vertices unused, but not this share of them, all at the end. */
const UNUSED_TAIL = { share: 0.1, least: 64 };
/** In a file that also stops in the middle of a line, this share is enough, wherever they are. */
const UNUSED_SHARE = 0.01;

/** Why a file with faces, lines or points looks cut short, if it does. */
export function signOfCutFaces({ positions, lines, points, endsAbruptly }: ObjParser): string | undefined {
  const lists = [positions.keys.view(), lines.view(), points.view()];
  const lastVertex = positions.count - 1;
  if (!endsAbruptly && lists.some((list) => list.lastIndexOf(lastVertex) >= 0)) return undefined;
  const isUsed = new Uint8Array(positions.count);
  for (const list of lists) for (let i = 0; i < list.length; i++) isUsed[list[i]] = 1;
  const tail = lastVertex - isUsed.lastIndexOf(1);
  if (tail >= Math.max(UNUSED_TAIL.share * positions.count, UNUSED_TAIL.least))
    return `no face uses its last ${tail} vertices`;
  if (!endsAbruptly) return undefined;
  const unused = isUsed.reduce((count, used) => count + 1 - used, 0);
  const isSuspect = tail > 0 || unused > UNUSED_SHARE * positions.count;
  return isSuspect ? `it stops in the middle of a line, with ${unused} of its vertices unused` : undefined;
}

/** The same for a file of vertices alone. Those of a cloud that is meant as one have colours or normals. */
export function signOfCutCloud({ positions, normals, colors }: ObjParser): string | undefined {
  const isCloud = normals.count > 0 ? normals.count === positions.count : colors.length > 0;
  return isCloud ? undefined : 'it has no faces, so its vertices are drawn as points';
}
