import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import sharp from 'sharp';
import { expect, onTestFinished } from 'vitest';
import { CatchlightError, loadModel } from '../../src/node/index.ts';

export const bytesOf = (contents) => (typeof contents === 'string' ? new TextEncoder().encode(contents) : contents);

/** Loads the first of some files that are given by name. */
export async function loadFiles(files, options = {}) {
  const warnings = [];
  const companions = new Map(Object.entries(files).map(([name, contents]) => [name, bytesOf(contents)]));
  const onWarning = (message) => warnings.push(message);
  const { root, up } = await loadModel(Object.keys(files)[0], { files: companions, onWarning, ...options });
  const nodes = root.descendants().filter((node) => node.mesh);
  return { root, up, nodes, warnings, mesh: nodes[0].mesh, material: nodes[0].material };
}

/** One of a mesh's arrays, with an entry for each corner. */
export function corners(mesh, name = 'positions') {
  const size = mesh[name].length / mesh.vertexCount;
  const entry = (vertex) => [...mesh[name].subarray(vertex * size, vertex * size + size)];
  const placed = (vertex) => entry(vertex).map((value, axis) => value + (name === 'positions' ? mesh.origin[axis] : 0));
  return [...mesh.indices].map(placed);
}

/** Whether a large mesh has the corners that were written. */
export function matches({ positions, indices, origin }, { points, faces }) {
  const isNear = (vertex, point) =>
    point.every((x, axis) => Math.abs(positions[vertex * 3 + axis] + origin[axis] - x) < 1e-4);
  return (
    indices.length === faces.length * 3 &&
    indices.every((vertex, i) => isNear(vertex, points[faces[(i / 3) | 0][i % 3]]))
  );
}

export function expectNear(actual, expected, tolerance = 1e-5) {
  const [found, wanted] = [actual, expected].map((values) => [...values].flat(2));
  const same = found.length === wanted.length && found.every((value, i) => Math.abs(value - wanted[i]) <= tolerance);
  if (!same) expect(found).toEqual(wanted);
}

/** Twice the area of each triangle, as seen from +Z. */
export function signedAreas(mesh) {
  const points = corners(mesh);
  return Array.from({ length: mesh.primitiveCount }, (_, i) => {
    const [a, b, c] = points.slice(i * 3);
    return (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]);
  });
}

export async function failure(loading) {
  const error = await loading.then(
    () => expect.unreachable('it loaded'),
    (reason) => reason,
  );
  expect(error).toBeInstanceOf(CatchlightError);
  return `${error.code}: ${error.message}`;
}

/** A folder with these files, for the length of one test. */
export function folderWith(files) {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'catchlight-formats-')));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  for (const [name, contents] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), contents);
  }
  return folder;
}

/** A PNG of one pixel. */
export function pixel(...rgba) {
  const raw = { width: 1, height: 1, channels: rgba.length };
  return sharp(Uint8Array.from(rgba), { raw }).png().toBuffer();
}

export const TRIANGLE = 'v 0 0 0\nv 1 0 0\nv 0 1 0\n';
