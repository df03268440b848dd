// The scenes that every renderer draws, as plain data. Each renderer has an adapter that builds them in its own way.
//
// A scene has `eye` (looking at the origin), `lights`, and `groups`, each of which is one mesh in one material at
// several `places`. `moves` says what changes from frame to frame: the 'camera', the 'objects', or 'nothing'.
import { ball, cube, floor } from './geometry.js';

export const LENS = { fov: 45, near: 0.5, far: 100 };
export const AMBIENT = 0.08;
export const SPECULAR = 0.3;
export const SHININESS = 64;
/**
 * Babylon.js fades a light as 1 - d / range. Catchlight's window over 1 + FADE d / range is close to that.
 * No one curve is built into all the renderers.
 */
export const FADE = 1.3;

const CLAY = [0.7, 0.6, 0.5];
const GREY = [0.55, 0.55, 0.55];
const SUN = { direction: [-0.6, -0.7, -0.4], color: [1, 1, 1] };

const range = (count) => Array.from({ length: count }, (_, i) => i);

/** The i-th of a sequence that covers 0 to 1 evenly. Each `stream` is independent of the others. */
const scatter = (i, stream) => ((i + 1) * Math.sqrt([2, 3, 5, 7, 11, 13][stream])) % 1;

const tint = (i, strength = 1) => [3, 4, 5].map((stream) => strength * (0.15 + 0.85 * scatter(i, stream)));

/** Places on a square grid, nearest to the camera first, which is the order that a depth test likes. */
function grid(side, spacing, height) {
  const offset = (step) => ((side - 1) / 2 - step) * spacing;
  return range(side * side).map((i) => [offset(i % side), height, offset(Math.floor(i / side))]);
}

const ground = (size) => ({ mesh: floor(size), color: GREY, places: [[0, 0, 0]], isGround: true });

function fewLights() {
  const lamp = (i) => ({ position: [-4.5 + 3 * i, 5, 1 + 3 * scatter(i, 0)], color: tint(i, 0.5) });
  const balls = { mesh: ball({ triangles: 3400 }), color: CLAY, places: [-2.4, 0, 2.4].map((x) => [x, 1, 0]) };
  return { eye: [0, 4, 6], moves: 'camera', lights: range(4).map(lamp), groups: [balls, ground(80)] };
}

function dense() {
  const sun = (i) => ({ direction: [i - 1, -0.7, -0.8], color: tint(i, 0.7) });
  const groups = [{ mesh: ball({ triangles: 1e6, ripples: 20 }), color: CLAY, places: [[0, 0, 0]] }];
  return { eye: [0, 0.6, 3], moves: 'camera', lights: range(3).map(sun), groups };
}

/** Ranged lights over a field of 400 balls. */
export function manyLights(count, trianglesEach = 144) {
  const lamp = (i) => ({
    position: [20 * scatter(i, 0) - 10, 0.8 + 0.4 * scatter(i, 2), 20 * scatter(i, 1) - 10],
    color: tint(i, 200 / count),
    range: 2.5,
  });
  const balls = { mesh: ball({ triangles: trianglesEach, radius: 0.35 }), color: CLAY, places: grid(20, 1, 0.35) };
  return { eye: [0, 10, 14], moves: 'camera', lights: range(count).map(lamp), groups: [balls, ground(28)] };
}

function shadows() {
  const balls = { mesh: ball({ triangles: 576, radius: 0.5 }), color: CLAY, places: grid(10, 1.8, 1) };
  return { eye: [0, 10, 14], moves: 'objects', shadows: true, lights: [SUN], groups: [balls, ground(28)] };
}

/** The balls overlap on the screen but not in space, so that sorting whole objects gives the right picture too. */
function transparency() {
  const mesh = ball({ triangles: 576, radius: 0.8 });
  const glass = grid(8, 1.7, 0.9).map((place, i) => ({ mesh, color: tint(i), opacity: 0.5, places: [place] }));
  return { eye: [0, 5, 12], moves: 'camera', lights: [SUN], groups: [...glass, ground(40)] };
}

export function crowd(moves, side = 100) {
  const materials = 50;
  const mesh = cube(12 / side);
  const places = grid(side, 20 / side, 0);
  const group = (i) => ({ mesh, color: tint(i), places: places.filter((_, at) => at % materials === i) });
  return { eye: [0, 22, 18], moves, lights: [SUN], groups: range(materials).map(group) };
}

export const SCENES = {
  'lights-4': fewLights,
  'lights-256': () => manyLights(256),
  'lights-1024': () => manyLights(1024),
  dense,
  shadows,
  transparency,
  moving: () => crowd('objects'),
  still: () => crowd('nothing'),
};

const SWAY_STEPS = 64;
const SWAY = Float64Array.from(range(SWAY_STEPS), (step) => Math.sin((2 * Math.PI * step) / SWAY_STEPS));

/** The frame whose picture is compared. Everything is far from where it started, so a stale picture shows. */
export const CHECKED_FRAME = SWAY_STEPS / 4;

/**
 * Puts a scene in its state for a frame, through an adapter's `setEye(x, y, z)` and
 * `place(group, index, x, y, z, radiansAboutY)`.
 */
export function pose({ eye, moves, groups }, frame, adapter) {
  if (moves === 'camera') adapter.setEye(eye[0] + 0.5 * SWAY[frame % SWAY_STEPS], eye[1], eye[2]);
  if (moves !== 'objects') return;
  for (let group = 0; group < groups.length; group++) {
    const { places, isGround } = groups[group];
    for (let i = 0; i < places.length && !isGround; i++) {
      const sway = SWAY[(frame + i) % SWAY_STEPS];
      adapter.place(group, i, places[i][0], places[i][1] + 0.4 * sway, places[i][2], sway);
    }
  }
}
