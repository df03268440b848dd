// Where rays meet a scene, by brute force and in double precision. It reads only what the test has set on the scene.
import { add, cross, dot, mul, radians, sub, turn, unit } from './vectors.ts';

const rotated = (node, vector) => [2, 1, 0].reduce((v, axis) => turn(v, axis, node.rotation[axis]), vector);

export const worldPoint = (node, point) =>
  node ? worldPoint(node.parent, add(rotated(node, mul(point, node.scale)), node.position)) : point;

export const worldDirection = (node, vector) =>
  node ? worldDirection(node.parent, rotated(node, mul(vector, node.scale))) : vector;

function worldNormal(node, normal) {
  if (!node) return unit(normal);
  const squashed = normal.map((part, axis) => part / node.scale[axis]);
  return worldNormal(node.parent, rotated(node, squashed));
}

const handedness = (node) => (node ? Math.sign(node.scale.reduce((a, b) => a * b)) * handedness(node.parent) : 1);

export const shownNodes = (node) => (node.visible ? [node, ...node.children.flatMap(shownNodes)] : []);

export function trianglesOf(scene) {
  return shownNodes(scene)
    .filter(({ mesh }) => mesh)
    .flatMap((node, order) => {
      const { mesh } = node;
      const read = (array, size, vertex) => array && [...array.subarray(vertex * size, (vertex + 1) * size)];
      const vertices = Array.from({ length: mesh.vertexCount }, (_, vertex) => ({
        position: worldPoint(node, add(read(mesh.positions, 3, vertex), mesh.origin)),
        normal: mesh.normals && worldNormal(node, read(mesh.normals, 3, vertex)),
        uv: read(mesh.uvs, 2, vertex),
        uv2: read(mesh.uvs2, 2, vertex),
        color: read(mesh.colors, 4, vertex),
      }));
      return Array.from({ length: mesh.primitiveCount }, (_, index) => {
        const corners = [0, 1, 2].map((corner) => vertices[mesh.indices[index * 3 + corner]]);
        const edges = [1, 2].map((corner) => sub(corners[corner].position, corners[0].position));
        const area = cross(edges[0], edges[1]);
        return { node, id: order + 1, index, corners, edges, area, outward: mul(unit(area), handedness(node)) };
      });
    });
}

function hitOn({ node, id, index, corners, edges, outward }, distance, weights, front) {
  const at = (name) => weights.map((weight, i) => mul(corners[i][name], weight)).reduce(add);
  return { node, id, index, corners, edges, outward, distance, front, at };
}

const along = (vector, x, y, z) => vector[0] * x + vector[1] * y + vector[2] * z;

/** Every triangle that the ray meets between two distances, nearest first, by Cramer's rule. */
export function hitsAlong(triangles, origin, direction, near, far) {
  const hits = [];
  const [dx, dy, dz] = direction;
  for (const triangle of triangles) {
    const { corners, edges, area } = triangle;
    const facing = -along(area, dx, dy, dz);
    const x = origin[0] - corners[0].position[0];
    const y = origin[1] - corners[0].position[1];
    const z = origin[2] - corners[0].position[2];
    const distance = along(area, x, y, z) / facing;
    if (!(distance > near && distance < far)) continue;
    const sweptX = y * dz - z * dy;
    const sweptY = z * dx - x * dz;
    const sweptZ = x * dy - y * dx;
    const u = along(edges[1], sweptX, sweptY, sweptZ) / facing;
    const v = -along(edges[0], sweptX, sweptY, sweptZ) / facing;
    if (!(u >= 0 && v >= 0 && u + v <= 1)) continue;
    hits.push(hitOn(triangle, distance, [1 - u - v, u, v], dot(direction, triangle.outward) < 0));
  }
  return hits.sort((a, b) => a.distance - b.distance || b.id - a.id);
}

/** A camera's axes, and the ray through a place in the picture. Distances along that ray are depths. */
export function viewOf(camera, [width, height]) {
  const eye = worldPoint(camera, [0, 0, 0]);
  const { target, parent } = camera;
  const back = unit(target ? sub(eye, worldPoint(parent, target)) : worldDirection(camera, [0, 0, 1]));
  const right = unit(cross(target ? worldDirection(parent, camera.up) : worldDirection(camera, [0, 1, 0]), back));
  const up = cross(back, right);
  const perspective = camera.projection === 'perspective';
  const pixel = (perspective ? 2 * Math.tan(radians(camera.fov) / 2) : camera.height) / height;
  const ray = (x, y) => {
    const aside = add(mul(right, (x - width / 2) * pixel), mul(up, (height / 2 - y) * pixel));
    return perspective ? [eye, sub(aside, back)] : [add(eye, aside), mul(back, -1)];
  };
  return { eye, right, up, back, perspective, ray, near: camera.near ?? 0, far: camera.far ?? Infinity };
}
