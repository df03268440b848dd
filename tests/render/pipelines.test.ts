import { expect, it, onTestFinished, vi } from 'vitest';
import { MOST_PIPELINES, PipelineCache } from '../../src/gpu/pipelines.ts';
import { createRenderer } from '../../src/node/index.ts';
import { describeGpu } from '../support/gpu.ts';
import { lamp, stage, stillLife, sun } from './support/scenes.ts';

describeGpu('pipelines', () => {
  async function watched() {
    const renderer = await createRenderer({ backend: 'gpu' });
    const { prototype } = (await import('webgpu')).globals.GPUDevice;
    const [created, blocking] = ['createRenderPipelineAsync', 'createRenderPipeline'].map((name) =>
      vi.spyOn(prototype, name),
    );
    onTestFinished(() => {
      renderer.dispose();
      vi.restoreAllMocks();
    });
    const madeBy = async (scene) => {
      created.mockClear();
      await renderer.render(scene);
      expect(blocking).not.toHaveBeenCalled();
      return created.mock.calls.map(([{ fragment }]) => (fragment ? 'colour' : 'depth'));
    };
    return madeBy;
  }

  it('are made in the background, and again only for what a new light changes', async () => {
    const madeBy = await watched();
    const scene = stage([...stillLife(), sun()], { settings: { shadows: true, antialias: true, colorSpace: 'srgb' } });
    // Two materials' features in the picture and in the guide, the average of the samples, and one for all casters.
    expect((await madeBy(scene)).sort()).toEqual([...Array(5).fill('colour'), 'depth']);
    scene.add(sun({ direction: [1, -1, 0] }));
    expect(await madeBy(scene)).toEqual([]);
    scene.add(lamp());
    expect(await madeBy(scene)).toEqual(['colour', 'colour']);
  });
});

it('forgets the pipelines that were asked for longest ago', async () => {
  const createComputePipelineAsync = vi.fn(async () => ({}));
  const cache = new PipelineCache({ createShaderModule() {}, createPipelineLayout() {}, createComputePipelineAsync });
  const ask = (number) => cache.compute(`${number}`, () => ({ groups: [], code: `// ${number}` }));
  for (let number = 0; number <= MOST_PIPELINES; number++) await ask(number);
  createComputePipelineAsync.mockClear();
  await ask(MOST_PIPELINES);
  expect(createComputePipelineAsync).not.toHaveBeenCalled();
  await ask(0);
  expect(createComputePipelineAsync).toHaveBeenCalledOnce();
});
