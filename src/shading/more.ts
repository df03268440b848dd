// The shading code that is fetched on demand: see optional.ts.
export { environmentLight } from './environment.ts';
export { mappedNormal, sampleMap } from './maps.ts';
export { ggx } from './models/ggx.ts';
export { gooch } from './models/gooch.ts';
export { toon } from './models/toon.ts';
export { shadowAt, shadowThreshold } from './shadow.ts';
export { skyBackground } from './sky.ts';
export { finishVertex, vertexLighting } from './vertex-lighting.ts';
export { viewColor } from './views.ts';
