// The preparation that is fetched on demand: see shading/optional.ts.
export { fitShadows, shadowCasters } from './shadows.ts';
export { skyMapOf } from './sky-map.ts';
export { asWireframe, groundBatch, placeGround } from './stock.ts';
