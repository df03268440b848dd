import { afterAll, describe, expect, it } from 'vitest';
import { createRenderer, PIPELINES } from '../../../src/node/index.ts';
import { describeGpu } from '../../support/gpu.ts';
import { colorsIn, expectPicture } from './pictures.ts';
import { rayCaster } from './ray-caster.ts';

/** The share of a small picture that a GPU's coarser snapping of vertices may touch. */
const SNAPPED_EDGES = 0.06;

// A file's tests share their renderers, so each one also shows that nothing is left over from the last scene.
const renderers = {};

afterAll(async () => {
  for (const renderer of Object.values(renderers)) (await renderer).dispose();
});

function backend(name, pipeline) {
  const call = (method) => async (scene, options) => {
    renderers[name] ??= createRenderer({ backend: name, threads: 2 });
    return (await renderers[name])[method](scene, { pipeline, ...options });
  };
  return {
    name,
    edges: name === 'gpu' ? SNAPPED_EDGES : 0,
    render: call('render'),
    renderData: call('renderData'),
    renderHdr: call('renderHdr'),
  };
}

export const cpu = backend('cpu', 'forward');

function onGpu(body) {
  for (const pipeline of PIPELINES) describeGpu(`gpu ${pipeline}`, () => body(backend('gpu', pipeline)));
}

export function onEachBackend(body) {
  describe('cpu', () => body(cpu));
  onGpu(body);
}

/** With anti-aliasing on, both of the GPU's pipelines draw what the CPU draws. */
export function backendsAgree(name, build, limits = {}) {
  onGpu((gpu) =>
    it(`${name}: agrees with the CPU when anti-aliased`, async () => {
      const scene = build();
      const expected = await cpu.render(scene, { antialias: true });
      expect(colorsIn(expected).length).toBeGreaterThan(1);
      await expectPicture(await gpu.render(scene, { antialias: true }), expected, {
        tolerance: 3,
        edges: gpu.edges,
        ...limits,
      });
    }),
  );
}

/** Each backend draws the scene as the ray caster does, and they agree with each other when anti-aliased. */
export function drawsAsRayCast(name, build, { model, sky, ...limits } = {}) {
  let expected = null;
  onEachBackend(({ render, edges }) =>
    it(`${name}: is drawn as it is ray-cast`, async () => {
      expected ??= rayCaster(build(), { model, sky }).picture();
      expect(colorsIn(expected).length).toBeGreaterThan(1);
      await expectPicture(await render(build()), expected, { edges, ...limits });
    }),
  );
  backendsAgree(name, build);
}
