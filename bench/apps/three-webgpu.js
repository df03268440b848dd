import { WebGPURenderer } from 'three/webgpu';
import { drawCube } from './three-cube.js';

new WebGPURenderer({ canvas: document.querySelector('canvas'), antialias: true }).init().then(drawCube);
