import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { Keyframes, Light, Material, Node, Scene, Spin } from '../../src/node/index.ts';
import { Track } from '../../src/scene/keyframes.ts';
import { rounded } from './build.ts';

describe('keyframes', () => {
  test.each([
    [true, [-1, 0, 2, 4, 5], [30, 10, 20, 40, 10]],
    [false, [-1, 0, 2, 4, 5], [10, 10, 20, 40, 40]],
  ])('with loop %s', (loop, moments, expected) => {
    const light = new Light();
    const scene = new Scene({ children: [light] });
    const tracks = [{ target: light, property: 'intensity', times: [1, 4], values: [10, 40] }];
    scene.animations.push(new Keyframes({ tracks, loop }));
    const seen = moments.map((time) => scene.set({ time }) && light.intensity);
    expect(rounded(seen)).toEqual(expected);
  });

  test('a quaternion turns at a steady rate, the short way round', () => {
    const target = new Node();
    const sixtyDegreesNegated = [0, 0, -0.5, -Math.sqrt(0.75)];
    new Track({ target, property: 'quaternion', times: [0, 4], values: [[0, 0, 0, 1], sixtyDegreesNegated] }).apply(1);
    expect(rounded(target.rotation)).toEqual([0, 0, 15]);
  });

  test('a cubic track passes through its keyframes and stays between them', () => {
    const values = fc.array(fc.integer({ min: 0, max: 100 }), { minLength: 2, maxLength: 6 });
    const property = fc.property(values, fc.integer({ min: 0, max: 99 }), (keys, percent) => {
      const target = new Material();
      const times = keys.map((_, i) => i * i);
      const track = new Track({ target, property: 'shininess', times, values: keys, interpolation: 'cubic' });
      for (let i = 0; i + 1 < keys.length; i++) {
        track.apply(times[i]);
        expect(target.shininess).toBe(keys[i]);
        track.apply(times[i] + ((times[i + 1] - times[i]) * percent) / 100);
        expect(target.shininess).toBeGreaterThanOrEqual(Math.min(keys[i], keys[i + 1]));
        expect(target.shininess).toBeLessThanOrEqual(Math.max(keys[i], keys[i + 1]));
      }
    });
    fc.assert(property, { seed: 3 });
  });

  test('four cubic keyframes round a circle make a closed, round path', () => {
    const target = new Node();
    const values = [1, 0, 0, 0, 1, 0, -1, 0, 0, 0, -1, 0, 1, 0, 0];
    const track = new Track({ target, property: 'position', times: [0, 1, 2, 3, 4], values, interpolation: 'cubic' });
    for (const time of [0.5, 1.5, 3.5]) {
      track.apply(time);
      expect(rounded(target.position.map(Math.abs))).toEqual([0.625, 0.625, 0]);
    }
  });

  test.each([
    [{ property: 'positoin' }, 'property must be one that the target has'],
    [{ times: [1, 0] }, 'times[1] must be no earlier than 1'],
    [{ values: [1, 2, 3] }, 'the length of values'],
  ])('%j is refused', (wrong, message) => {
    const options = { target: new Node(), property: 'scale', times: [0, 1], values: [1, 2], ...wrong };
    expect(() => new Track(options)).toThrow(message);
  });
});

test('a spin turns a node about its own axis, and carries on from a new rotation', () => {
  const node = new Node({ rotation: [20, 0, 0] });
  const spin = new Spin(node, { axis: [0, 0, 2], degreesPerSecond: 45 });
  expect(spin.duration).toBe(8);
  spin.apply(1);
  expect(rounded(node.rotation)).toEqual([20, 0, 45]);
  node.rotation = [40, 0, 45];
  spin.apply(2);
  expect(rounded(node.rotation)).toEqual([40, 0, 90]);
});
