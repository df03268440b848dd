import { type Bounds, boundsOfPoints, centerOf } from '../scene/bounds.ts';
import { bulkBounds } from '../scene/bulk.ts';
import type { Color } from '../scene/color.ts';
import { Material } from '../scene/material.ts';
import { Mesh } from '../scene/mesh.ts';
import { Node } from '../scene/node.ts';
import type { Rig, Scene } from '../scene/scene.ts';
import { grid as gridMesh } from '../scene/shapes/guides.ts';
import { Sky } from '../scene/sky.ts';
import { addEdges } from './edges.ts';
import { type LightPlacement, placeLight } from './lights.ts';
import { type MaterialOverrides, overrideMaterials } from './material-overrides.ts';

/** How to show a scene, without a scene file. What is left out stays as the scene has it. */
export interface Look extends MaterialOverrides {
  /** A colour, or `'transparent'`. */
  background?: Color;
  /** `true` is the procedural daylight sky. */
  sky?: Sky | boolean;
  /** The sky's `intensity`. This and the next two bring the daylight sky to a scene that has none. */
  skyIntensity?: number;
  /** Degrees about +Y. */
  skyRotation?: number;
  /** Lets the sky light the diffuse term of the classic models too. */
  skyLightsClassic?: boolean;
  /** A lighting preset. It switches off the scene's own lights. */
  lighting?: Rig;
  /** They take the place of the preset, or join the scene's own lights. */
  lights?: readonly LightPlacement[];
  ambient?: Color;
  /** A grid on the floor, with cells of a round size. */
  grid?: boolean;
  /** Lines along creases and open borders. */
  edges?: boolean;
  /** Faces that meet at more degrees than this make a crease. At 0, every edge is drawn. */
  edgeAngle?: number;
  edgeColor?: Color;
}

const UNIT_BOX: Bounds = { min: [-1, -1, -1], max: [1, 1, 1] };
/** Placed lights replace the rig's ambient light too, and without any their shadows would be black. */
const FILL_LIGHT: Color = [0.08, 0.08, 0.08];
/** The grid is at least this many times as wide as the subject, in about this many cells. */
const GRID = { reach: 1.5, cells: 12, color: '#7d828c' } as const;

/**
 * Changes the scene. Make cameras first, so that they frame the subject and not the grid.
 * Given the `times` of an animation's frames, the lights, the grid and the ground suit all of them, and stay still.
 * Returns the nodes of the edges and the grid: hide them to keep them out of `renderData`.
 *
 * @example
 * applyLook(scene, { material: 'clay', lighting: 'soft', background: '#ffffff', grid: true });
 */
export function applyLook(scene: Scene, look: Look, times: readonly number[] = [scene.time]): Node[] {
  const pinsGround = scene.settings.ground && times.length > 1;
  const bounds = look.lights?.length || look.grid || pinsGround ? boundsThrough(scene, times) : UNIT_BOX;
  if (look.background !== undefined) scene.background = look.background;
  applySky(scene, look);
  applyLighting(scene, look, bounds);
  overrideMaterials(scene, look);
  const hasEdges = look.edges ?? (look.edgeAngle ?? look.edgeColor) !== undefined;
  const guides = hasEdges ? addEdges(scene, look.edgeAngle, look.edgeColor) : [];
  if (look.grid) guides.push(scene.add(floorGrid(bounds)));
  if (pinsGround) guides.push(scene.add(floorMark(bounds)));
  return guides;
}

function boundsThrough(scene: Scene, times: readonly number[]): Bounds {
  const now = scene.time;
  const corners = times.flatMap((time) => {
    scene.time = time;
    const { min, max } = bulkBounds(scene) ?? UNIT_BOX;
    return [...min, ...max];
  });
  scene.time = now;
  return boundsOfPoints(corners);
}

/** Pins the ground, which lies under the scene's lowest vertex, with a degenerate triangle at the bottom of `bounds`. */
function floorMark(bounds: Bounds): Node {
  const [x, , z] = centerOf(bounds);
  const mesh = new Mesh({ positions: [0, 0, 0], indices: [0, 0, 0] });
  return new Node({ name: 'floor', mesh, position: [x, bounds.min[1], z] });
}

/** Whether a look gives every scene a sky. */
export function bringsSky(look: Omit<Look, 'sky'> & { sky?: unknown }): boolean {
  return Boolean(look.sky ?? (look.skyLightsClassic || (look.skyIntensity ?? look.skyRotation) !== undefined));
}

function applySky(scene: Scene, look: Look): void {
  if (look.sky !== undefined) scene.sky = look.sky === true ? new Sky() : look.sky || undefined;
  else if (bringsSky(look)) scene.sky ??= new Sky();
  const { sky } = scene;
  if (!sky) return;
  if (look.skyIntensity !== undefined) sky.intensity = look.skyIntensity;
  if (look.skyRotation !== undefined) sky.rotation = look.skyRotation;
  if (look.skyLightsClassic !== undefined) sky.lightsClassic = look.skyLightsClassic;
  // A background that was asked for shows in front of the sky, which still lights the scene.
  if (look.background !== undefined) sky.visible = false;
}

function applyLighting(scene: Scene, { lighting, lights = [], ambient }: Look, bounds: Bounds): void {
  if (lighting !== undefined) {
    scene.rig = lighting;
    // The scene's ambient light and exposure were chosen for its own lights.
    if (scene.lights.length > 0) scene.set({ ambient: undefined }).settings.exposure = 1;
    for (const light of scene.lights) light.remove();
  }
  if (lights.length > 0) {
    if (scene.lights.length === 0) scene.ambient ??= FILL_LIGHT;
    for (const placement of lights) scene.add(placeLight(placement, bounds));
  }
  if (ambient !== undefined) scene.ambient = ambient;
}

function floorGrid(bounds: Bounds): Node {
  const { min, max } = bounds;
  const width = GRID.reach * (Math.max(max[0] - min[0], max[2] - min[2], (max[1] - min[1]) / 2) || 1);
  const cell = roundSize(width / GRID.cells);
  const segments = 2 * Math.ceil(width / cell / 2);
  const [x, , z] = centerOf(bounds).map((middle) => Math.round(middle / cell) * cell);
  return new Node({
    name: 'grid',
    mesh: gridMesh({ size: segments * cell, segments }),
    material: new Material({ model: 'unlit', diffuse: GRID.color, lineWidth: 1 }),
    position: [x, min[1], z],
    castShadow: false,
  });
}

/** The greatest of 1, 2 or 5 times a power of ten that is no more than `size`. */
function roundSize(size: number): number {
  const power = 10 ** Math.floor(Math.log10(size));
  return power * ([5, 2].find((digit) => digit * power <= size) ?? 1);
}
