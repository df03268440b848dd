// What Node and the browser have in common. Each entry point adds its own renderer, loading and encoding.

export { type Benchmark, type BenchmarkOptions, benchmark } from './diagnostics/benchmark.ts';
export { type Summary, summarize } from './diagnostics/summary.ts';
export type { Model, SourceFile } from './formats/context.ts';
export { encodeNpy } from './formats/npy.ts';
export type * from './formats/options.ts';
export { MODEL_EXTENSIONS, UP_AXES } from './formats/options.ts';
export * from './formats/scene-file/index.ts';
export { DATA_CHANNELS, type DataChannel, type DataDescription, dataPicture, describeData } from './post/data-set.ts';
export { downsample, renderSupersampled } from './post/supersample.ts';
export * from './probe/index.ts';
export { type PixelRay, type Ray, type RayHit, raycast } from './probe/raycast.ts';
export type * from './renderer/types.ts';
export * from './scene/index.ts';
export { blinnPhong, lambert, phong } from './shading/models/classic.ts';
export type { Incidence, Reflection, ReflectionModel } from './shading/models/incidence.ts';
export * from './shading/models/shader-functions.ts';
export { type Shot, type ShotOptions, shotsOf } from './shots/shots.ts';
export { cameraFor, NAMED_VIEWS, type NamedView, type Viewpoint } from './shots/viewpoint.ts';
export { creaseEdges } from './staging/edges.ts';
export type { LightPlacement } from './staging/lights.ts';
export { applyLook, type Look } from './staging/look.ts';
