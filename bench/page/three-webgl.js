import * as three from 'three';
import { offer } from './harness.js';
import { adaptThree } from './three-scene.js';

offer((canvas, scene, setup) => {
  const renderer = new three.WebGLRenderer({ canvas, antialias: true, powerPreference: 'high-performance' });
  return adaptThree(three, renderer, new three.Group(), scene, setup);
});
