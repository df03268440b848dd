// What Node and the browser have in common. Each entry point adds its own renderer, loading and encoding.

export type { Model, SourceFile } from './formats/context.ts';
export { encodeNpy } from './formats/npy.ts';
export * from './formats/options.ts';
export * from './formats/scene-file/index.ts';
export * from './look/index.ts';
export * from './probe/index.ts';
export type * from './renderer/types.ts';
export * from './scene/index.ts';
export { blinnPhong, lambert, phong } from './shading/models/classic.ts';
export type { Incidence, Reflection, ReflectionModel } from './shading/models/incidence.ts';
export * from './shading/models/shader-functions.ts';
