import type { Camera, Color, RenderSettings, Scene } from '../scene/index.ts';

/**
 * What a frame's pixels are: the finished `picture` in bytes, its linear `light` in floats, or `data`, which is the
 * normal on an octahedron, the depth and the id.
 */
export type Product = 'picture' | 'light' | 'data';

/** One picture to be made of a scene. */
export interface Request {
  readonly scene: Scene;
  readonly settings: RenderSettings;
  readonly camera: Camera | undefined;
  readonly background: Color;
  readonly pixelRatio: number;
  /** The scene is drawn this many times as wide and as high, and averaged down. */
  readonly supersample: number;
  readonly product: Product;
  /** Set for the path tracer, which finds its own shadows, and lights every material by the sky. */
  readonly traced?: boolean;
}

/** The size at which the scene is drawn. */
export function rasterSize({ settings: { size }, supersample }: Request): [width: number, height: number] {
  return [size[0] * supersample, size[1] * supersample];
}
