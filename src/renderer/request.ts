import type { FrameBuilder } from '../frame/builder.ts';
import type { Frame } from '../frame/frame.ts';
import { type Product, type Request, rasterSize } from '../frame/request.ts';
import { type Budget, checkFrameBudget } from '../scene/budget.ts';
import { instanceOf, oneOf, positive } from '../scene/checks.ts';
import { invalid } from '../scene/errors.ts';
import { estimateFragments } from '../scene/fragments.ts';
import { Camera, CatchlightError, Scene } from '../scene/index.ts';
import { checkLimit } from '../scene/limits.ts';
import { background as checkBackground } from '../scene/scene.ts';
import { RenderSettings } from '../scene/settings.ts';
import type { RendererOptions, RenderOptions } from './types.ts';

/** For each pixel. The data view's four floats become a depth, a normal, a position and an id. */
const PIXEL_BYTES: Record<Product, number> = { picture: 4, light: 16, data: 16 + 4 + 12 + 24 + 4 };
const SUPERSAMPLED_BYTES = 8;
const MOST_SUPERSAMPLE = 8;

/** The frame that a call asks for, once its options and its cost have been checked. */
export function frameFor(builder: FrameBuilder, scene: Scene, options: RenderOptions, product: Product): Frame {
  const request = requestFor(scene, options, product);
  checkCost(builder, request, options.budget);
  return builder.build(request);
}

/** Calls `job` at a moment when the builder has the code for all that the scene holds: at once, unless some is new. */
export async function withCodeFor<T>(
  builder: FrameBuilder,
  scene: Scene,
  { shadows }: RenderOptions,
  job: () => T | Promise<T>,
): Promise<T> {
  checkScene(scene);
  for (let missing = builder.missingCode(scene, shadows); missing; missing = builder.missingCode(scene, shadows))
    await missing;
  return job();
}

function checkScene(scene: Scene): void {
  instanceOf(Scene, 'a Scene')(scene, 'the scene');
  if (scene.scene !== scene)
    throw new CatchlightError('invalid-argument', 'the scene is inside another: draw that one');
}

export function checkSupersample(factor: number, name = 'supersample'): number {
  const usable = Number.isInteger(factor) && factor >= 1 && factor <= MOST_SUPERSAMPLE;
  return usable ? factor : invalid(name, `a whole number from 1 to ${MOST_SUPERSAMPLE}`, factor);
}

/** Lays a call's options over the scene's own settings. */
export function requestFor(scene: Scene, options: RenderOptions, product: Product): Request {
  const {
    width,
    height,
    camera,
    background,
    time,
    pixelRatio = 1,
    supersample = 1,
    into,
    budget,
    signal,
    pathTrace,
    ...overrides
  } = options;
  const given = Object.entries(overrides).filter(([, value]) => value !== undefined);
  const settings = new RenderSettings({ ...scene.settings.values, ...Object.fromEntries(given) });
  settings.size = [width ?? settings.size[0], height ?? settings.size[1]];
  if (time !== undefined) scene.time = time;
  return {
    scene,
    settings,
    camera: camera ? instanceOf(Camera, 'a Camera')(camera, 'camera') : scene.camera,
    background: checkBackground(background ?? scene.background, 'background'),
    pixelRatio: positive(pixelRatio, 'pixelRatio'),
    // Data are never blended.
    supersample: product === 'data' ? 1 : checkSupersample(supersample),
    product,
  };
}

export function checkCost(builder: FrameBuilder, request: Request, budget: Budget | undefined): void {
  const { scene, settings, camera, supersample, product } = request;
  const [width, height] = settings.size;
  const size = rasterSize(request);
  checkLimit('pixels', Math.max(...size), "the picture's longer side");
  const pixelBytes = PIXEL_BYTES[product] + (supersample > 1 ? supersample ** 2 * SUPERSAMPLED_BYTES : 0);
  checkFrameBudget(
    budget,
    'memory',
    width * height * pixelBytes,
    `the ${product === 'data' ? 'data' : 'colours'} of ${size.join('x')} pixels`,
  );
  const triangles = builder
    .listOf(scene)
    .batches.reduce((sum, { mesh, count }) => sum + mesh.primitiveCount * count, 0);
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
