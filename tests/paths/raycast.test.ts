import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { Camera, Mesh, Node, raycast, Scene, sphere } from '../../src/node/index.ts';
import { shown, square, stage, stillLife } from '../render/support/scenes.ts';
import { rendererOf } from './support.ts';

const minus = (a, b) => a.map((part, i) => part - b[i]);
const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
const cross = (a, b) => [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];

function cornersOf({ mesh, worldMatrix: m }, triangle) {
  return [...mesh.indices.subarray(triangle * 3, triangle * 3 + 3)].map((vertex) => {
    const [x, y, z] = mesh.origin.map((start, axis) => start + mesh.positions[vertex * 3 + axis]);
    return [0, 1, 2].map((axis) => m[axis] * x + m[4 + axis] * y + m[8 + axis] * z + m[12 + axis]);
  });
}

/** Möller and Trumbore's test of every triangle, in doubles. A margin above 0 shrinks each triangle. */
function nearestByBruteForce(triangles, { origin, direction }, margin) {
  const distances = triangles.map(([a, b, c]) => {
    const [first, second, from] = [minus(b, a), minus(c, a), minus(origin, a)];
    const [p, q] = [cross(direction, second), cross(from, first)];
    const [u, v, t] = [dot(from, p), dot(direction, q), dot(second, q)].map((part) => part / dot(first, p));
    return Math.min(u, v, 1 - u - v, t) > margin ? t * Math.hypot(...direction) : Infinity;
  });
  return Math.min(...distances);
}

function numbersFrom(seed) {
  let state = seed;
  return () => {
    state = (state * 48_271) % 2_147_483_647;
    return (state / 2_147_483_647) * 2 - 1;
  };
}

describe('raycast', () => {
  it('finds what testing every triangle finds', () => {
    const property = (seed, count, instances) => {
      const next = numbersFrom(seed);
      const vector = (size = 1) => [next() * size, next() * size, next() * size];
      const positions = Array.from({ length: count }, () => {
        const [middle, size] = [vector(), next() ** 2 + 0.05];
        return [0, 1, 2].flatMap(() => minus(middle, vector(size)));
      }).flat();
      const mesh = new Mesh({ positions });
      const scale = () => vector().map((part) => part + Math.sign(part) * 0.3);
      const nodes = Array.from(
        { length: instances },
        () => new Node({ mesh, position: vector(), rotation: vector(180), scale: scale() }),
      );
      const scene = new Scene({ children: nodes });
      const triangles = nodes.flatMap((node) => Array.from({ length: count }, (_, i) => cornersOf(node, i)));
      for (let i = 0; i < 30; i++) {
        const origin = vector(3);
        const ray = { origin, direction: i % 5 ? minus(vector(), origin) : [0, 0, 0].with(i % 3, -origin[i % 3]) };
        const found = raycast(scene, ray)?.distance ?? Infinity;
        expect(found).toBeGreaterThanOrEqual(nearestByBruteForce(triangles, ray, -1e-4) - 1e-4);
        expect(found).toBeLessThanOrEqual(nearestByBruteForce(triangles, ray, 1e-4) + 1e-4);
      }
    };
    const [seeds, counts] = [fc.integer({ min: 1, max: 2e9 }), fc.integer({ min: 1, max: 150 })];
    fc.assert(fc.property(seeds, counts, fc.integer({ min: 1, max: 9 }), property), { numRuns: 25 });
  });

  it.each([1e-9, 1, 1e9])('slips through no edge or corner of a ball of radius %d', (radius) => {
    const node = new Node({ mesh: sphere({ radius, segments: 12 }), rotation: [17, 31, 5] });
    const scene = new Scene({ children: [node] });
    const origin = [0.1 * radius, 0.2 * radius, -0.3 * radius];
    const targets = Array.from({ length: node.mesh.primitiveCount }, (_, i) => cornersOf(node, i)).flatMap(([a, b]) => [
      a,
      a.map((part, axis) => (part + b[axis]) / 2),
    ]);
    expect(targets.filter((target) => !raycast(scene, { origin, direction: minus(target, origin) }))).toEqual([]);
  });

  it('gives the node, triangle, point, normal and UV, and follows a move and an edit', () => {
    const node = shown(square(), {}, { position: [5e6, 0, 0], scale: [2, 1, 1] });
    const scene = new Scene({ children: [node] });
    const ray = { origin: [5e6 + 1, -0.5, 300], direction: [0, 0, -7] };
    const close = (vector) => vector.map((part) => expect.closeTo(part, 5));
    expect(raycast(scene, ray)).toEqual({
      ...{ node, triangle: 0, front: true, distance: expect.closeTo(300, 5) },
      ...{ position: close([5e6 + 1, -0.5, 0]), normal: close([0, 0, 1]), uv: close([0.75, 0.25]) },
    });
    expect(raycast(scene, { ...ray, far: 299 })).toBeUndefined();
    node.position = [5e6, 0, 10];
    expect(raycast(scene, ray).distance).toBeCloseTo(290, 4);
    node.mesh.update({ positions: node.mesh.positions.map((part, i) => (i % 3 === 2 ? 1 : part)) });
    expect(raycast(scene, ray).distance).toBeCloseTo(289, 4);
    node.visible = false;
    expect(raycast(scene, ray)).toBeUndefined();
  });

  it.each(['perspective', 'orthographic'])('sees at a pixel what the rasteriser does, in %s', async (projection) => {
    const scene = stage(stillLife(), {
      camera: new Camera({ position: [0.3, 1.6, 4], target: [0, 0, 0], projection, height: 4 }),
    });
    const { width, height, ids, nodes } = await (await rendererOf()).renderData(scene);
    const differing = [...ids].filter((id, i) => {
      const hit = raycast(scene, { pixel: [(i % width) + 0.5, Math.floor(i / width) + 0.5] });
      return hit?.node !== nodes[id - 1];
    });
    expect(new Set(ids).size).toBe(4);
    expect(differing.length).toBeLessThan(width * height * 0.002);
  });

  it('names a wrong ray', () => {
    const scene = new Scene({ children: [shown(square())] });
    expect(() => raycast(scene, { origin: [0, 0, 0], direction: [0, 0, 0] })).toThrow(/direction/);
    expect(() => raycast(scene, { direction: [0, 0, 1] })).toThrow(/origin/);
  });
});
