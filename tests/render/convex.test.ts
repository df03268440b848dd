import { expect, it } from 'vitest';
import { areConvex } from '../../src/frame/convex.ts';
import { box, plane, sphere, torus } from '../../src/node/index.ts';

it('knows a box, a pane and a ball to be convex, and a ring not to be', () => {
  expect(areConvex([box(), plane(), sphere()])).toBe(true);
  expect(areConvex([box(), torus()])).toBe(false);
});

it('examines one fine mesh that many objects share, but not a fine mesh for each', () => {
  expect(areConvex(new Array(50).fill(sphere()))).toBe(true);
  expect(areConvex(Array.from({ length: 50 }, () => sphere()))).toBe(false);
});

it('examines a changed mesh again only where that is quick', () => {
  const [coarse, fine] = [box(), sphere()];
  expect(areConvex([coarse, fine])).toBe(true);
  for (const mesh of [coarse, fine]) mesh.changed();
  expect([areConvex([coarse]), areConvex([fine])]).toEqual([true, false]);
  coarse.positions.fill(0, 0, 3);
  coarse.changed();
  expect(areConvex([coarse])).toBe(false);
});
