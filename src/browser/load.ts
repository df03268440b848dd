// The loaders are fetched by the first call, so a page that builds its scene in code never downloads them.
import type { Model } from '../formats/context.ts';
import type { LoadOptions, LoadSceneOptions, Source } from '../formats/options.ts';
import type { HdrPicture, Picture, Scene, Texture } from '../scene/index.ts';

/**
 * Loads a scene file, or makes a scene of a model on its own.
 *
 * @example
 * const scene = await loadScene('models/teapot.obj');
 * const dropped = await loadScene(files[0], { files });
 */
export async function loadScene(source: Source, options: LoadSceneOptions = {}): Promise<Scene> {
  const { BROWSER, loadSceneOn } = await import('./platform.ts');
  return loadSceneOn(BROWSER, source, options);
}

/**
 * Loads an OBJ, STL, PLY or glTF model in its own units and axes. Add its `root` to a scene.
 *
 * @example
 * scene.add((await loadModel('chair.glb')).root);
 */
export async function loadModel(source: Source, options: LoadOptions = {}): Promise<Model> {
  const { BROWSER, loadModelOn } = await import('./platform.ts');
  return loadModelOn(BROWSER, source, options);
}

/**
 * Loads a picture as RGBA pixels: floats for a Radiance or OpenEXR file, and otherwise bytes.
 *
 * @example
 * scene.sky = new Sky({ picture: await loadPicture('studio.hdr') });
 */
export async function loadPicture(source: Source, options: LoadOptions = {}): Promise<Picture | HdrPicture> {
  const { BROWSER, loadPictureOn } = await import('./platform.ts');
  return loadPictureOn(BROWSER, source, options);
}

/**
 * Loads a picture as a texture that repeats.
 *
 * @example
 * const wood = new Material({ diffuse: '#ffffff', map: await loadTexture('wood.jpg') });
 */
export async function loadTexture(source: Source, options: LoadOptions = {}): Promise<Texture> {
  const { BROWSER, loadTextureOn } = await import('./platform.ts');
  return loadTextureOn(BROWSER, source, options);
}
