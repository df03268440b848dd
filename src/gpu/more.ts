// The parts of this backend that are fetched on demand: see shading/optional.ts.
export { sumCluster } from './cluster-loop.ts';
export { buildLightGrid } from './light-grid.ts';
export { drawShadowMaps, shadowDepths } from './shadows.ts';
export { createMapTexture, createSkyTexture } from './textures.ts';
export { wideVertex } from './wide-vertex.ts';
