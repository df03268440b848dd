import { Camera } from '../scene/camera.ts';
import type { Vector3 } from '../scene/checks.ts';
import { MAP_SLOTS } from '../scene/material.ts';
import { measure, meshNodes } from '../scene/measure.ts';
import type { Scene } from '../scene/scene.ts';
import { variantsOf } from '../scene/variants.ts';

/** What a scene holds. */
export interface Summary {
  /** Each instance counts. */
  triangles: number;
  lines: number;
  points: number;
  /** Around the vertices in use, in world space; `null` where nothing is drawn. */
  min: Vector3 | null;
  max: Vector3 | null;
  /** These count once, however often they are used. */
  meshes: number;
  materials: number;
  textures: number;
  lights: number;
  /** Their names, in the order of their indices. */
  cameras: string[];
  animations: { name: string; duration: number }[];
  /** The names of the material variants. */
  variants: string[];
}

/** What `catchlight info` prints: a scene's counts and bounds, and the names that options can choose among. */
export function summarize(scene: Scene): Summary {
  const { bounds, ...counts } = measure(scene);
  const nodes = meshNodes(scene);
  const materials = new Set(nodes.flatMap(({ material }) => material ?? []));
  const pictures = [...materials].flatMap((material) => MAP_SLOTS.flatMap((slot) => material[slot]?.picture ?? []));
  return {
    ...counts,
    min: bounds?.min ?? null,
    max: bounds?.max ?? null,
    meshes: new Set(nodes.map(({ mesh }) => mesh)).size,
    materials: materials.size,
    textures: new Set(pictures).size,
    lights: scene.lights.length,
    cameras: scene.descendants().flatMap((node) => (node instanceof Camera ? [node.name] : [])),
    animations: scene.animations.map(({ name, duration }) => ({ name, duration })),
    variants: variantsOf(scene),
  };
}
