import { afterAll } from 'vitest';
import { createRenderer, Sky } from '../../src/node/index.ts';
import { HEAD_ON, stage } from '../render/support/scenes.ts';

export const BLACK = [0, 0, 0];
export const WHITE = [1, 1, 1];

const renderers = {};

afterAll(async () => {
  for (const renderer of Object.values(renderers)) (await renderer).dispose();
});

export function rendererOf(backend = 'cpu') {
  renderers[backend] ??= createRenderer({ backend, threads: 1, blocking: true });
  return renderers[backend];
}

/** A scene without any light but what is given, seen head on. */
export const darkStage = (children, options = {}) =>
  stage(children, { camera: HEAD_ON, background: BLACK, ambient: BLACK, ...options });

/** A sky whose radiance is a function of the direction's height. */
export function skyOf(radianceAt, options = {}) {
  const [width, height] = [256, 128];
  const data = new Float32Array(width * height * 4).map((_, i) =>
    radianceAt(Math.cos(((Math.floor(i / 4 / width) + 0.5) / height) * Math.PI)),
  );
  return new Sky({ picture: { width, height, data }, ...options });
}

/** Linear light, with its noise. */
export async function trace(scene, { size = [8, 8], backend, ...pathTrace } = {}) {
  const options = { size, pathTrace: { samples: 64, denoise: false, tolerance: 0, ...pathTrace } };
  return (await rendererOf(backend)).renderHdr(scene, options);
}

export const channelOf = ({ data }, channel = 0) => [...data].filter((_, i) => i % 4 === channel);

export const mean = (values) => values.reduce((a, b) => a + b) / values.length;

export const meanLight = async (scene, options = {}, channel = 0) =>
  mean(channelOf(await trace(scene, options), channel));

export const at = ({ width, data }, x, y) => [...data.subarray((y * width + x) * 4, (y * width + x + 1) * 4)];
