import { expect, test } from 'vitest';
import { MovingResolution } from '../../src/viewer/resolution.ts';

/** The scales that are still in use after a while, where a full frame takes `fixed + onPixels` milliseconds. */
function settle(resolution, fixed, onPixels) {
  const scales = Array.from({ length: 40 }, () => {
    const { scale } = resolution;
    resolution.record(fixed + onPixels * scale ** 2, scale);
    return scale;
  });
  return [...new Set(scales.slice(20))];
}

test('the resolution falls until frames keep up, and comes back', () => {
  const resolution = new MovingResolution();
  expect(settle(resolution, 2, 120)).toEqual([0.5]);
  expect(settle(resolution, 2, 5)).toEqual([1]);
});

test('one slow frame lowers nothing', () => {
  const resolution = new MovingResolution();
  resolution.record(500, 1);
  resolution.record(20, 1);
  expect(resolution.scale).toBe(1);
});

test('it stays high where fewer pixels would hardly be faster', () => {
  expect(settle(new MovingResolution(), 200, 100)).toEqual([0.7]);
});
