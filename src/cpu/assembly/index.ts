// The fixed stages of the CPU backend, in AssemblyScript. A task is one of these functions, called for each of its items.
export { binSlice } from './bin';
export { measureClusters } from './clusters';
export { runImageSpan } from './images';
export { beginTask } from './thread';
export { drawShadowTile, drawTile } from './tile';
export { lightVertices } from './vertices';
