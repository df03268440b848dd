// The readers' inner loops. As WebAssembly they run at speed from the first byte, where JavaScript needs tens of
// milliseconds to warm up. ../kernels.ts describes the exports to their callers.
export { beginSplitting, splitCorners, splitCount, splitKeys, splitSources } from './corners';
export {
  beginFans,
  copyCount,
  copyNormals,
  copySources,
  countRoughCorners,
  keepRoughCorners,
  moveCount,
  moves,
  splitFans,
} from './fans';
export { allocate, reset } from './memory';
export { addTriangles, beginNormals, findLeaders, finishSums, opposedCorners } from './normals';
export { unpackedColumns, unpackedEnd, unpackRows } from './records';
export {
  beginTable,
  numberTriples,
  prefetched,
  tableCount,
  tableTriples,
  weldPoints,
  weldRecords,
} from './table';
export { scannedLines, scanText } from './text';
export { beginTwins, findTwins, hasTwin, isClosed } from './twins';
export { findReversed, reversedTriangles } from './winding';
