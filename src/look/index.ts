export { type Benchmark, type BenchmarkOptions, benchmark } from './benchmark.ts';
export { DATA_CHANNELS, type DataChannel, type DataDescription, dataPicture, describeData } from './data-set.ts';
export { creaseEdges } from './edges.ts';
export type { LightPlacement } from './lights.ts';
export { applyLook, type Look } from './look.ts';
export { type Shot, type ShotOptions, shotsOf } from './shots.ts';
export { type Summary, summarize } from './summary.ts';
export { downsample, renderSupersampled } from './supersample.ts';
export { cameraFor, SIDES, type Side, type Viewpoint } from './viewpoint.ts';
