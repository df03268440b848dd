import { Engine } from '@babylonjs/core/Engines/engine.js';
import { drawCube } from './babylon-cube.js';

drawCube(new Engine(document.querySelector('canvas'), true));
