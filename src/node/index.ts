export * from '../index.ts';
export { writeAtomically } from './atomic.ts';
export { renderBatch } from './batch/batch.ts';
export { stageScene } from './batch/job.ts';
export {
  type BatchOptions,
  type FileResult,
  type JobOptions,
  OUTPUT_FORMATS,
  type OutputFormat,
} from './batch/options.ts';
export {
  type EncodeOptions,
  encodeJpeg,
  encodePicture,
  encodeWebp,
  PICTURE_FORMATS,
  type PictureFormat,
} from './encode.ts';
export { encodeExr } from './exr.ts';
export * from './load.ts';
export { encodePng } from './png.ts';
export { encodeHdr } from './radiance.ts';
export { createRenderer } from './renderer.ts';
export { saveScene } from './save.ts';
