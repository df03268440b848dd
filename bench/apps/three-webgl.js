import { WebGLRenderer } from 'three';
import { drawCube } from './three-cube.js';

drawCube(new WebGLRenderer({ canvas: document.querySelector('canvas'), antialias: true }));
