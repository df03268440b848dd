import { mkdirSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect } from 'vitest';
import { encodePng } from '../../../src/node/index.ts';
import { clamp } from './vectors.ts';

/** A quarter of white is just over half of the range in sRGB. */
const ONE_SAMPLE = 0.55;

/** `color(x, y)` gives three or four parts, from 0 to 255 unless the type is Float32Array. */
export function paint(width, height, color, Type = Uint8ClampedArray) {
  const data = new Type(width * height * 4).fill(Type === Float32Array ? 1 : 255);
  for (let y = 0; y < height; y++) for (let x = 0; x < width; x++) data.set(color(x, y), (y * width + x) * 4);
  return { width, height, data };
}

export const pixelAt = ({ width, data }, x, y) => [0, 1, 2, 3].map((part) => data[(y * width + x) * 4 + part]);

export const pixelsOf = ({ width, height }) =>
  Array.from({ length: width * height }, (_, pixel) => [pixel % width, Math.floor(pixel / width)]);

/** The different colours in a picture, as "r,g,b,a". */
export const colorsIn = (picture) => [...new Set(pixelsOf(picture).map((at) => pixelAt(picture, ...at).join()))];

export function expectNear(actual, expected, tolerance) {
  const apart = Math.max(...expected.map((part, i) => Math.abs(actual[i] - part)));
  if (!(apart <= tolerance)) expect.fail(`[${[...actual]}] is ${apart} away from [${expected}]`);
}

/** The pixels at which some part is more than `tolerance` apart. */
export function pixelsApart(a, b, tolerance) {
  const apart = [];
  for (let pixel = 0; pixel < a.width * a.height; pixel++) {
    let most = 0;
    for (let i = pixel * 4; i < pixel * 4 + 4; i++) most = Math.max(most, Math.abs(a.data[i] - b.data[i]));
    if (most > tolerance) apart.push([pixel % a.width, Math.floor(pixel / a.width)]);
  }
  return apart;
}

/** Whether a pixel is off by no more than a sample that falls on the other side of an edge would make it. */
function offByOneSample(actual, expected, x, y, tolerance) {
  const around = [-1, 0, 1].flatMap((right) =>
    [-1, 0, 1].map((down) => [clamp(x + right, 0, expected.width - 1), clamp(y + down, 0, expected.height - 1)]),
  );
  return pixelAt(actual, x, y).every((part, i) => {
    const nearby = around.map((at) => pixelAt(expected, ...at)[i]);
    const contrast = Math.max(...nearby) - Math.min(...nearby);
    return Math.abs(part - pixelAt(expected, x, y)[i]) <= tolerance + contrast * ONE_SAMPLE;
  });
}

/**
 * At most `share` of the pixels may be more than `tolerance` apart: the default leaves room for the few whose centre
 * is within rounding of an edge. A further share, `edges`, may be off by one sample: a GPU may snap vertices to as
 * little as a sixteenth of a pixel. A failure leaves both pictures, and the places, side by side in a file.
 */
export async function expectPicture(actual, expected, limits = {}) {
  const { tolerance = 2, share = 0.003, edges = 0, excused = () => false } = limits;
  const { width, height } = expected;
  expect([actual.width, actual.height]).toEqual([width, height]);
  const apart = pixelsApart(actual, expected, tolerance).filter(([x, y]) => !excused(x, y));
  const few = apart.length <= edges * width * height;
  const wrong = few ? apart.filter(([x, y]) => !offByOneSample(actual, expected, x, y, tolerance)) : apart;
  if (wrong.length <= share * width * height) return;

  const marked = new Set(wrong.map(String));
  const panels = [
    (x, y) => pixelAt(actual, x, y),
    (x, y) => pixelAt(expected, x, y),
    (x, y) => [marked.has(`${x},${y}`) ? 255 : 0, 0, 0],
  ];
  const sheet = paint(width * 3, height, (x, y) => panels[Math.floor(x / width)](x % width, y));
  const folder = join(tmpdir(), 'catchlight-failures');
  const file = join(folder, `${expect.getState().currentTestName.replace(/\W+/g, '-').slice(-120)}.png`);
  mkdirSync(folder, { recursive: true });
  writeFileSync(file, await encodePng(sheet));
  const at = wrong[wrong.length >> 1];
  const example = `(${at}) is [${pixelAt(actual, ...at)}], not [${pixelAt(expected, ...at)}]`;
  expect.fail(`${wrong.length} pixels are wrong, and ${example}: ${file}`);
}

export const expectSameBytes = (actual, expected) => expectPicture(actual, expected, { tolerance: 0, share: 0 });

/** Whether another label, or the picture's side, is within `radius` pixels. Places without a label do not count. */
export function nearBorder(labels, { width, height }, radius) {
  return (x, y) => {
    if (Math.min(x, y, width - 1 - x, height - 1 - y) < radius) return true;
    for (let row = y - radius; row <= y + radius; row++) {
      for (let column = x - radius; column <= x + radius; column++) {
        const label = labels[row * width + column];
        if (label !== undefined && label !== labels[y * width + x]) return true;
      }
    }
    return false;
  };
}
