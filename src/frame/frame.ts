import type { Node, Pipeline } from '../scene/index.ts';
import type { CameraView } from './camera-view.ts';
import type { Draw } from './draws.ts';
import type { Image } from './images.ts';
import type { Instances } from './instances.ts';
import type { PackedLights } from './lights.ts';
import type { PassList } from './passes.ts';
import type { ShadowMaps } from './shadows.ts';

/**
 * All that a backend needs to draw a picture. Its meshes and instances go on changing with the scene, so a backend
 * copies what it needs of them before it waits for anything.
 */
export interface Frame extends PassList {
  /** Of the raster passes. */
  readonly width: number;
  readonly height: number;
  readonly antialias: boolean;
  readonly pipeline: Pipeline;
  /** A FRAME record. */
  readonly uniforms: Float32Array;
  readonly cameraView: CameraView;
  readonly nodes: readonly Node[];
  readonly instances: Instances;
  readonly draws: readonly Draw[];
  readonly lights: PackedLights;
  readonly shadows: ShadowMaps;
  readonly skyMap: Image | undefined;
  readonly showsSky: boolean;
}

/** Every image that a frame reads or writes. */
export function imagesOf({ draws, skyMap, passes }: Frame): Image[] {
  const maps = [...new Set(draws.map(({ packed }) => packed))].flatMap(({ images }) => images);
  const outputs = passes.flatMap((pass) =>
    pass.kind === 'shadows' ? [] : pass.kind === 'raster' ? pass.output : pass.output.image,
  );
  return [...maps, ...(skyMap ? [skyMap] : []), ...outputs];
}

/** Equal for frames that have the same draws, where those run the same shaders over the same images. */
export function passesKey({ passes, skyMap }: Frame): string {
  const keys = passes.map((pass) => (pass.kind === 'raster' ? pass.key : pass.kind));
  return `${keys}${skyMap?.name}`;
}
