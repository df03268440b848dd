import type { BackendName, ModelName, Picture, Scene, SettingsOptions, Shading } from '../browser/index.ts';
import { litMaterials } from './materials.ts';

/** One way to draw a scene. `model` and `shading` apply to every lit material. */
export interface Variant extends Omit<SettingsOptions, 'size'> {
  /** Shown above its side of the divider. */
  label?: string;
  backend?: BackendName;
  model?: ModelName;
  shading?: Shading;
  /** Whether this side is path-traced while the scene rests. By default, as the viewer is. */
  pathTrace?: boolean;
}

export interface Comparison {
  left: Variant;
  right: Variant;
  /** Shows the difference of the two, multiplied by this number, in place of the divider. */
  difference?: number;
}

/** How far two pictures are apart, in levels of 255, taking each pixel's worst channel. */
export interface Difference {
  greatest: number;
  mean: number;
}

/** Gives the scene's materials a variant's model and shading, and returns the function that takes them back. */
export function applyVariant(scene: Scene, { model, shading }: Variant): () => void {
  if (!model && !shading) return () => undefined;
  const originals = litMaterials(scene).map((material) => ({
    material,
    model: material.model,
    shading: material.shading,
  }));
  for (const { material } of originals) material.set({ ...(model && { model }), ...(shading && { shading }) });
  return () => {
    for (const original of originals) {
      // What the user has chosen meanwhile stays.
      if (original.material.model === model) original.material.model = original.model;
      if (original.material.shading === shading) original.material.shading = original.shading;
    }
  };
}

/** An opaque picture of `gain * |a - b|`. */
export function subtract(a: Picture, b: Picture, gain: number): Difference & { pixels: ImageData } {
  const pixels = new ImageData(a.width, a.height);
  const [first, second, out] = [a.data, b.data, pixels.data];
  let greatest = 0;
  let sum = 0;
  for (let at = 0; at < out.length; at += 4) {
    let worst = 0;
    for (let i = at; i < at + 3; i++) {
      const apart = Math.abs(first[i] - second[i]);
      out[i] = apart * gain;
      worst = Math.max(worst, apart);
    }
    out[at + 3] = 255;
    greatest = Math.max(greatest, worst);
    sum += worst;
  }
  return { pixels, greatest, mean: sum / (a.width * a.height) };
}
