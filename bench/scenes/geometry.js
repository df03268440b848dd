// Shapes as plain arrays, so that every renderer gets the very same triangles.

const RIPPLE_HEIGHT = 0.04;
const SMALL_ANGLE = 1e-3;

const minus = (a, b) => a.map((part, axis) => part - b[axis]);
const cross = ([ax, ay, az], [bx, by, bz]) => [ay * bz - az * by, az * bx - ax * bz, ax * by - ay * bx];

export function unit(vector) {
  const length = Math.hypot(...vector);
  return vector.map((part) => part / length);
}

/** The triangles of a grid of quads whose vertices are listed row by row. */
function gridIndices(columns, rows) {
  const indices = new Uint32Array(columns * rows * 6);
  for (let quad = 0; quad < columns * rows; quad++) {
    const below = quad + Math.floor(quad / columns);
    const above = below + columns + 1;
    indices.set([below, below + 1, above + 1, below, above + 1, above], quad * 6);
  }
  return indices;
}

/** A ball of about that many triangles, with `ripples` waves around it. */
export function ball({ triangles, radius = 1, ripples = 0 }) {
  const rows = Math.round(Math.sqrt(triangles / 4));
  const columns = 2 * rows;
  const pointAt = (around, up) => {
    const reach = radius * (1 + RIPPLE_HEIGHT * Math.sin(ripples * around) * Math.sin(ripples * up) * Math.sin(up));
    return [reach * Math.sin(around) * Math.sin(up), -reach * Math.cos(up), reach * Math.cos(around) * Math.sin(up)];
  };
  const count = (rows + 1) * (columns + 1);
  const [positions, normals, uvs] = [3, 3, 2].map((size) => new Float32Array(count * size));
  for (let vertex = 0; vertex < count; vertex++) {
    const uv = [(vertex % (columns + 1)) / columns, Math.floor(vertex / (columns + 1)) / rows];
    const around = uv[0] * 2 * Math.PI;
    // The poles stay open by a hair, so that no triangle is degenerate.
    const up = 2 * SMALL_ANGLE + uv[1] * (Math.PI - 4 * SMALL_ANGLE);
    const point = pointAt(around, up);
    const east = minus(pointAt(around + SMALL_ANGLE, up), point);
    const north = minus(pointAt(around, up + SMALL_ANGLE), point);
    positions.set(point, vertex * 3);
    normals.set(unit(cross(east, north)), vertex * 3);
    uvs.set(uv, vertex * 2);
  }
  return { positions, normals, uvs, indices: gridIndices(columns, rows) };
}

/** Squares, each given as its centre and the two vectors from there to its sides. */
function squares(faces) {
  const signs = [-1, 1].flatMap((v) => [-1, 1].map((u) => [u, v]));
  const corners = ([center, right, up]) =>
    signs.flatMap(([u, v]) => center.map((part, axis) => part + u * right[axis] + v * up[axis]));
  return {
    positions: new Float32Array(faces.flatMap(corners)),
    normals: new Float32Array(faces.flatMap(([, right, up]) => signs.flatMap(() => unit(cross(right, up))))),
    uvs: new Float32Array(faces.flatMap(() => [0, 0, 1, 0, 0, 1, 1, 1])),
    indices: new Uint32Array(faces.flatMap((_, face) => [...gridIndices(1, 1)].map((index) => index + 4 * face))),
  };
}

const along = (axis, length) => [0, 1, 2].map((other) => (other === axis % 3 ? length : 0));

export function floor(size) {
  return squares([[[0, 0, 0], along(0, size / 2), along(2, -size / 2)]]);
}

export function cube(size) {
  const half = size / 2;
  const face = (axis, side) => [along(axis, side * half), along(axis + 1, side * half), along(axis + 2, half)];
  return squares([0, 1, 2].flatMap((axis) => [face(axis, 1), face(axis, -1)]));
}
