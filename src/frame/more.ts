// The preparation that is fetched on demand: see shading/optional.ts.
export { chooseCasting } from './casters.ts';
export { groundBatch, placeGround } from './ground.ts';
export { fitShadows } from './shadows.ts';
export { skyMapOf } from './sky-map.ts';
export { mapFeatures, mapsAlpha, opacityChannel, packPlacements } from './style-maps.ts';
export { asWireframe } from './wireframe.ts';
