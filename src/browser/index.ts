export * from '../index.ts';
export * from './load.ts';
export { encodePng } from './png.ts';
export { createRenderer } from './renderer.ts';
