import type { Node, Pipeline } from '../scene/index.ts';
import type { CameraView } from './camera-view.ts';
import type { Draw } from './draws.ts';
import type { Image } from './images.ts';
import type { Instances } from './instances.ts';
import type { PackedLights } from './lights.ts';
import type { Pass, PassList } from './passes.ts';
import type { ShadowMaps } from './shadows.ts';

/**
 * All that a backend needs to draw a picture. Its meshes and instances go on changing with the scene, so a backend
 * copies what it needs of them before it waits for anything.
 */
export interface Frame extends PassList {
  /** Of the raster passes. */
  readonly width: number;
  readonly height: number;
  readonly pipeline: Pipeline;
  /** A FRAME record. */
  readonly uniforms: Float32Array;
  readonly cameraView: CameraView;
  readonly nodes: readonly Node[];
  readonly instances: Instances;
  readonly draws: readonly Draw[];
  readonly lights: PackedLights;
  readonly shadows: ShadowMaps;
}

/** Every image that a frame reads or writes. */
export function imagesOf({ draws, passes }: Frame): Image[] {
  const maps = [...new Set(draws.map(({ packed }) => packed))].flatMap(({ images }) => images);
  return [...maps, ...passes.flatMap(imagesOfPass)];
}

function imagesOfPass(pass: Pass): Image[] {
  if (pass.kind === 'shadows') return pass.output ? [pass.output] : [];
  if (pass.kind === 'raster') return [...Object.values(pass.inputs), pass.output];
  return [...pass.inputs, pass.output].map(({ image }) => image);
}

/** Equal for frames that have the same draws, where those run the same shaders over the same images. */
export function passesKey({ passes }: Frame): string {
  const keyOf = (pass: Pass): unknown[] => [
    pass.kind === 'raster' && pass.key,
    imagesOfPass(pass).map(({ name }) => name),
  ];
  return `${passes.map(keyOf)}`;
}
