import { DrawList } from '../frame/draw-list.ts';
import type { Request } from '../frame/frame.ts';
import { type Budget, checkFrameBudget } from '../scene/budget.ts';
import { instanceOf, oneOf, positive } from '../scene/checks.ts';
import { invalid } from '../scene/errors.ts';
import { estimateFragments } from '../scene/fragments.ts';
import { Camera, CatchlightError, RenderSettings, Scene } from '../scene/index.ts';
import { background as checkBackground } from '../scene/scene.ts';
import type { RendererOptions, RenderOptions } from './types.ts';

/** For each pixel: its colour, or the data view's four floats with the depth, normal, position and id made of them. */
const PIXEL_BYTES = { color: 4, data: 16 + 4 + 12 + 24 + 4 };

/** Lays a call's options over the scene's own settings, and checks them. */
export function requestFor(scene: Scene, options: RenderOptions, data = false): Request {
  instanceOf(Scene, 'a Scene')(scene, 'the scene');
  if (scene.scene !== scene)
    throw new CatchlightError('invalid-argument', 'the scene is inside another: draw that one');
  const { width, height, camera, background, time, pixelRatio = 1, into, budget, signal, ...overrides } = options;
  const given = Object.entries(overrides).filter(([, value]) => value !== undefined);
  const settings = new RenderSettings({ ...scene.settings.values, ...Object.fromEntries(given) });
  settings.size = [width ?? settings.size[0], height ?? settings.size[1]];
  if (time !== undefined) scene.time = time;
  const request = {
    scene,
    settings,
    camera: camera ? instanceOf(Camera, 'a Camera')(camera, 'camera') : scene.camera,
    background: checkBackground(background ?? scene.background, 'background'),
    pixelRatio: positive(pixelRatio, 'pixelRatio'),
    data,
  };
  checkCost(request, budget);
  return request;
}

function checkCost({ scene, settings: { size }, camera, data }: Request, budget: Budget | undefined): void {
  const [width, height] = size;
  const bytes = width * height * (data ? PIXEL_BYTES.data : PIXEL_BYTES.color);
  checkFrameBudget(budget, 'memory', bytes, `the ${data ? 'data' : 'colours'} of ${width}x${height} pixels`);
  const triangles = DrawList.of(scene).batches.reduce((sum, { mesh, count }) => sum + mesh.primitiveCount * count, 0);
  checkFrameBudget(budget, 'triangles', triangles, "the scene's meshes");
  // A frame has no default for these, and so is spared the estimate.
  if (budget?.fragments === undefined) return;
  checkFrameBudget(budget, 'fragments', estimateFragments(scene, camera, size), "the scene's layers and lights");
}

const MOST_THREADS = 256;

export function checkRendererOptions(options: RendererOptions): RendererOptions {
  const { backend = 'auto', threads = 1 } = options;
  oneOf(['auto', 'cpu', 'gpu'])(backend, 'backend');
  const usable = Number.isInteger(threads) && threads >= 1 && threads <= MOST_THREADS;
  return usable ? options : invalid('threads', `a whole number from 1 to ${MOST_THREADS}`, threads);
}
