export * from '../index.ts';
export { encodePng } from './png.ts';
