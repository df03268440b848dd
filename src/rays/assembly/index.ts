// The fixed stages of ray tracing, in AssemblyScript. Each is called as a kernel is, with a workspace and a span.
export { buildHierarchy, packHierarchy } from './build';
export { traceTile } from './tile';
export { castRay } from './traverse';
