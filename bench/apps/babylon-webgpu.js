import { WebGPUEngine } from '@babylonjs/core/Engines/webgpuEngine.js';
import { drawCube } from './babylon-cube.js';

const engine = new WebGPUEngine(document.querySelector('canvas'), { antialias: true });
engine.initAsync().then(() => drawCube(engine));
