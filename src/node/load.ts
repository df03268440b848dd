import type { Model } from '../formats/context.ts';
import { loadModelOn, loadPictureOn, loadSceneOn, loadTextureOn, type Platform } from '../formats/load.ts';
import type { LoadOptions, LoadSceneOptions, Source } from '../formats/options.ts';
import type { HdrPicture, Picture, Scene, Texture } from '../scene/index.ts';
import { decodeWithSharp } from './decode-picture.ts';
import { openSource } from './files.ts';

const NODE: Platform = {
  open: openSource,
  codec: decodeWithSharp,
  nextTask: () => new Promise((resolve) => setImmediate(resolve)),
};

/**
 * Loads a scene file, or makes a scene of a model on its own.
 *
 * @example
 * const scene = await loadScene('part.stl', { onWarning: console.error });
 */
export function loadScene(source: Source, options: LoadSceneOptions = {}): Promise<Scene> {
  return loadSceneOn(NODE, source, options);
}

/**
 * Loads an OBJ, STL, PLY or glTF model in its own units and axes. Add its `root` to a scene.
 *
 * @example
 * scene.add((await loadModel('chair.glb')).root);
 */
export function loadModel(source: Source, options: LoadOptions = {}): Promise<Model> {
  return loadModelOn(NODE, source, options);
}

/**
 * Loads a picture as RGBA pixels: floats for a Radiance or OpenEXR file, and otherwise bytes.
 *
 * @example
 * scene.sky = new Sky({ picture: await loadPicture('studio.hdr') });
 */
export function loadPicture(source: Source, options: LoadOptions = {}): Promise<Picture | HdrPicture> {
  return loadPictureOn(NODE, source, options);
}

/**
 * Loads a picture as a texture that repeats.
 *
 * @example
 * const wood = new Material({ diffuse: '#ffffff', map: await loadTexture('wood.jpg') });
 */
export function loadTexture(source: Source, options: LoadOptions = {}): Promise<Texture> {
  return loadTextureOn(NODE, source, options);
}
