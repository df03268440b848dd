import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import {
  box,
  bulkBounds,
  cameraFraming,
  cone,
  Material,
  Mesh,
  measure,
  Node,
  plane,
  Scene,
  sphere,
  type Vector3,
} from '../../src/node/index.ts';
import { transformPoint } from '../../src/scene/matrix.ts';
import { shotsOf } from '../../src/shots/shots.ts';

const ball = (): Node => new Node({ mesh: sphere({ radius: 1 }) });
const sceneOf = (...children: Node[]): Scene => new Scene({ children });
const distanceOf = ({ position }: Node): number => Math.hypot(...position);
const USUAL = distanceOf(cameraFraming(sceneOf(ball())));

function withStrayCorner(far: number): Node {
  const mesh = sphere({ radius: 1 });
  mesh.positions[3000] = far;
  mesh.changed();
  return new Node({ mesh });
}

function cloud(...strays: Vector3[]): Node {
  return new Node({
    mesh: new Mesh({ topology: 'points', positions: [...sphere({ radius: 1 }).positions, ...strays.flat()] }),
  });
}

describe('framing leaves out', () => {
  it.each([
    ['a stray corner', () => [withStrayCorner(1e6)]],
    ['stray points', () => [cloud([10, 0, 0], [0, -3000, 0], [1e30, 0, 0])]],
    ['a speck far away', () => [ball(), new Node({ mesh: box({ size: 0.1 }), position: [1e4, 0, 0] })]],
    ['a node with a scale of 0', () => [ball(), new Node({ scale: 0, position: [0, -9, 0], children: [ball()] })]],
  ])('%s, which the bounds still hold', (_, nodes) => {
    const scene = sceneOf(...nodes());
    expect(distanceOf(cameraFraming(scene))).toBeCloseTo(USUAL, 1);
    expect(distanceOf(shotsOf(scene, { turntable: 4 })[1].camera)).toBeLessThan(1.1 * USUAL);
    const { min, max } = measure(scene).bounds;
    expect(Math.max(...max, -min[1])).toBeGreaterThan(8);
  });

  it('nothing when it is asked for the whole', () => {
    expect(distanceOf(cameraFraming(withStrayCorner(1e6), { whole: true }))).toBeGreaterThan(1e6);
  });
});

it.each([
  ['a thin antenna', { mesh: cone({ radius: 0.005, height: 30, segments: 3 }), position: [0, 15, 0] }],
  ['a small separate part', { mesh: box({ size: 0.1 }), position: [30, 0, 0] }],
  ['a vast floor', { mesh: plane({ size: 1000 }) }],
] as const)('framing keeps %s', (_, part) => {
  const scene = sceneOf(ball(), new Node(part));
  expect(bulkBounds(scene)).toEqual(measure(scene).bounds);
  expect(distanceOf(shotsOf(scene, { turntable: 4 })[1].camera)).toBeGreaterThan(8 * USUAL);
});

describe('a one-sided sheet', () => {
  const sheet = (options: object, doubleSided = false): Scene =>
    sceneOf(new Node({ mesh: plane(), material: new Material({ doubleSided }), ...options }));
  const signs = ({ position }: Node): number[] => position.map(Math.sign);

  it.each([
    [{}, [1, 1, 1]],
    [{ rotation: [180, 0, 0] }, [1, -1, 1]],
    [{ scale: [1, -1, 1] }, [1, -1, 1]],
    [{ rotation: [-90, 0, 0] }, [1, 1, -1]],
  ])('placed by %o is seen from its front', (options, expected) => {
    expect(signs(cameraFraming(sheet(options)))).toEqual(expected);
    expect(signs(shotsOf(sheet(options), { turntable: 2 })[0].camera)).toEqual(expected);
  });

  it('is seen from the side that is asked for, and a double-sided one from the usual side', () => {
    expect(signs(cameraFraming(sheet({ rotation: [180, 0, 0] }), { azimuth: 35 }))).toEqual([1, 1, 1]);
    expect(signs(cameraFraming(sheet({ rotation: [180, 0, 0] }, true)))).toEqual([1, 1, 1]);
  });
});

describe('the bounds of instances', () => {
  it('are those of their vertices', () => {
    const mesh = cone({ segments: 16 });
    const triple = (most: number) => fc.array(fc.integer({ min: -most, max: most }), { minLength: 3, maxLength: 3 });
    const placements = fc.array(fc.record({ position: triple(2), rotation: triple(180), scale: triple(3) }), {
      minLength: 2,
    });
    const agrees = fc.property(placements, (all) => {
      const nodes = all.map((placement) => new Node({ mesh, ...(placement as object) }));
      const points = nodes.flatMap(({ worldMatrix }) =>
        [...mesh.indices].map((vertex) =>
          transformPoint(worldMatrix, [...mesh.positions.subarray(vertex * 3, vertex * 3 + 3)] as never),
        ),
      );
      const { min, max } = measure(sceneOf(...nodes)).bounds;
      for (const axis of [0, 1, 2]) {
        expect(min[axis]).toBeCloseTo(Math.min(...points.map((point) => point[axis])), 9);
        expect(max[axis]).toBeCloseTo(Math.max(...points.map((point) => point[axis])), 9);
      }
    });
    fc.assert(agrees, { seed: 2, numRuns: 50 });
  });

  it('are found where reading every vertex of each would take many minutes', () => {
    const mesh = sphere({ radius: 1, segments: 1000 });
    const scene = sceneOf(...Array.from({ length: 50_000 }, (_, i) => new Node({ mesh, rotation: [i, i / 7, 0] })));
    expect(measure(scene).bounds.max[0]).toBeCloseTo(1, 4);
    expect(distanceOf(cameraFraming(scene))).toBeCloseTo(USUAL, 1);
  });
});
