import { ClusteredLighting } from 'three/addons/lighting/ClusteredLighting.js';
import * as three from 'three/webgpu';
import { offer } from './harness.js';
import { adaptThree } from './three-scene.js';

/** three.js drops the lights that a cluster has no room for. Its default of 64 is too few for 1,024 lights. */
const LIGHTS_PER_CLUSTER_SHARE = 1 / 8;
const TILE_SIZE = 32;
/** More than the default, and faster with these scenes. */
const DEPTH_SLICES = 64;

offer(async (canvas, scene, setup) => {
  const renderer = new three.WebGPURenderer({ canvas, antialias: true, outputBufferType: three.UnsignedByteType });
  const ranged = scene.lights.filter(({ range }) => range).length;
  if (ranged > 0) {
    renderer.lighting = new ClusteredLighting(ranged, TILE_SIZE, DEPTH_SLICES, ranged * LIGHTS_PER_CLUSTER_SHARE);
  }
  await renderer.init();
  if (!renderer.backend.isWebGPUBackend) throw new Error('it fell back to WebGL');
  const parent = setup.bundled ? new three.BundleGroup() : new three.Group();
  parent.static = scene.moves !== 'objects';
  return adaptThree(three, renderer, parent, scene, setup);
});
