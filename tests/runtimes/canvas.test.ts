import { beforeEach, describe, expect, it } from 'vitest';
import { expectNear } from '../render/support/pictures.ts';
import { inEachBrowser } from './browsers.ts';

const RED = [255, 0, 0, 255];
const BLUE = [0, 0, 255, 255];

/** Runs in the page: makes the software adapter pass for hardware, and keeps what is asked of WebGPU in `gpu`. */
function watchWebGpu() {
  globalThis.gpu = { requests: [], devices: [], submissions: 0 };
  Object.defineProperty(GPUAdapter.prototype, 'info', { value: { description: 'a graphics card' } });
  intercept(GPU.prototype, 'requestAdapter', (request, options) => {
    gpu.requests.push(options);
    return request(options);
  });
  intercept(GPUAdapter.prototype, 'requestDevice', async (request, descriptor) => {
    gpu.devices.push(await request(descriptor));
    return gpu.devices.at(-1);
  });
  intercept(GPUQueue.prototype, 'submit', (submit, buffers) => {
    gpu.submissions += buffers.length;
    submit(buffers);
  });
}

/**
 * Runs in the page: a scene of eight see-through red layers. They are a speck from `far`, and from `near` they fill the
 * picture, with many times the fragments that a pool has room for at first.
 */
function setUpScene() {
  const { box, Camera, Material, Node, Scene } = library;
  const material = new Material({ model: 'unlit', diffuse: '#ff0000', opacity: 0.75 });
  const mesh = box();
  const children = Array.from({ length: 8 }, (_, i) => new Node({ mesh, material, position: [0, 0, -i / 100] }));
  const from = (distance) => ({ camera: new Camera({ position: [0, 0, distance], target: [0, 0, 0] }) });
  Object.assign(globalThis, {
    material,
    scene: new Scene({ children, background: '#00ff00', settings: { toneMapping: 'none' } }),
    canvas: newCanvas(64, 64),
    far: from(20),
    near: from(1.2),
    /** The different colours of a picture. */
    colorsOf: ({ data }) => [
      ...new Set(Array.from({ length: data.length / 4 }, (_, i) => data.slice(4 * i, 4 * i + 4).join())),
    ],
    isAllRed: (shown) => colorsOf(pictureOn(shown)).join() === '255,0,0,255',
    /** From now on the GPU reports nothing done, until the function that this gives is called. */
    holdReports(prototype, name) {
      const { promise, resolve } = Promise.withResolvers();
      intercept(prototype, name, (ask, ...args) => Promise.all([ask(...args), promise]));
      return resolve;
    },
  });
}

inEachBrowser((site) => {
  beforeEach(async () => {
    await site.evaluate(watchWebGpu);
    await site.evaluate(setUpScene);
  });
  const open = (backend) =>
    site.evaluate(async (backend) => {
      globalThis.renderer = await library.createRenderer({ backend, threads: 1 });
      return renderer.backend;
    }, backend);

  describe.each(['gpu', 'auto'])('a canvas under %s', (backend) => {
    beforeEach(async () => expect(await open(backend)).toBe('gpu'));

    it('does not wait for its own frame, and never gets further ahead', async () => {
      const log = await site.evaluate(async () => {
        await renderer.draw(scene, canvas, far);
        const release = holdReports(GPUBuffer.prototype, 'mapAsync');
        const log = [];
        const draws = [1, 2, 3].map(async (frame) => {
          await renderer.draw(scene, canvas, { ...far, exposure: frame });
          log.push(`frame ${frame}`);
        });
        await draws[0];
        for (let turn = 0; turn < 5; turn++) await gpu.devices[0].queue.onSubmittedWorkDone();
        log.push('counted');
        release();
        await Promise.all(draws);
        return log;
      });
      expect(log).toEqual(['frame 1', 'counted', 'frame 2', 'frame 3']);
    });

    it("needs no timer of the browser's to learn that a frame is done", async () => {
      const drawn = await site.evaluate(async () => {
        // This is Firefox with its 100 ms timer stopped: finished work is noticed only when more is submitted.
        let submitted = Promise.withResolvers();
        intercept(GPUQueue.prototype, 'submit', (submit, buffers) => {
          submit(buffers);
          submitted.resolve();
          submitted = Promise.withResolvers();
        });
        const untilSubmission = (ask, ...args) => ask(...args).then(() => submitted.promise);
        intercept(GPUBuffer.prototype, 'mapAsync', untilSubmission);
        intercept(GPUQueue.prototype, 'onSubmittedWorkDone', untilSubmission);
        for (const exposure of [1, 2, 3]) await renderer.draw(scene, canvas, { ...near, exposure });
        return colorsOf(await renderer.render(scene, { ...near, size: [8, 8] }));
      });
      expect(drawn).toEqual([RED.join()]);
    });

    it('is whole at once in its first frame', async () => {
      expect(await site.evaluate(() => renderer.draw(scene, canvas, near).then(() => isAllRed(canvas)))).toBe(true);
    });

    it('mends by itself a frame that outgrew the fragment pool', async () => {
      const wholeAtFirst = await site.evaluate(async () => {
        await renderer.draw(scene, canvas, far);
        const release = holdReports(GPUBuffer.prototype, 'mapAsync');
        await renderer.draw(scene, canvas, near);
        const wholeAtFirst = isAllRed(canvas);
        release();
        await until(() => isAllRed(canvas));
        return wholeAtFirst;
      });
      expect(wholeAtFirst).toBe(false);
    });

    it('mends it as it was, although the scene has since been changed for another canvas', async () => {
      const colors = await site.evaluate(async () => {
        const other = newCanvas(64, 64);
        await renderer.draw(scene, canvas, far);
        await renderer.draw(scene, canvas, near);
        material.diffuse = '#0000ff';
        await renderer.draw(scene, other, near);
        return [canvas, other].map((shown) => colorsOf(pictureOn(shown)));
      });
      expect(colors).toEqual([[RED.join()], [BLUE.join()]]);
    });

    it('is drawn again only after a change, or after it was cleared', async () => {
      const afterChange = (change) =>
        site.evaluate(`async () => {
          ${change};
          gpu.submissions = 0;
          await renderer.draw(scene, canvas, near);
          return [gpu.submissions > 0, ...colorsOf(pictureOn(canvas))];
        }`);
      expect(await afterChange('')).toEqual([true, RED.join()]);
      expect(await afterChange('')).toEqual([false, RED.join()]);
      expect(await afterChange('canvas.width += 0')).toEqual([true, RED.join()]);
      expect(await afterChange("canvas.dispatchEvent(new Event('contextrestored'))")).toEqual([true, RED.join()]);
      expect(await afterChange("material.diffuse = '#0000ff'")).toEqual([true, BLUE.join()]);
    });

    it('keeps alpha, and nothing of the frame before', async () => {
      const color = await site.evaluate(async () => {
        await renderer.draw(scene, canvas, near);
        for (const layer of scene.children.slice(1)) layer.visible = false;
        material.doubleSided = false;
        await renderer.draw(scene, canvas, { ...near, background: 'transparent' });
        return pictureOn(canvas).data.slice(0, 4);
      });
      expectNear(color, [255, 0, 0, 0.75 * 255], 2);
    });
  });

  /** Each runs in the page, and makes the GPU fail from then on. */
  const FAULTS = {
    'loses its device': () => gpu.devices[0].destroy(),
    'refuses a pipeline': () =>
      intercept(GPUDevice.prototype, 'createRenderPipelineAsync', () => Promise.reject(new Error('too long'))),
    'refuses the commands': () =>
      intercept(GPURenderPassEncoder.prototype, 'end', function (end) {
        this.setScissorRect(0, 0, 1000, 1000);
        end();
      }),
    'has too little room for the fragments': () =>
      Object.defineProperty(gpu.devices[0].limits, 'maxStorageBufferBindingSize', { value: 100_000 }),
  };

  describe('auto', () => {
    it('asks for the high-performance adapter', async () => {
      await open('auto');
      expect(await site.evaluate(() => gpu.requests)).toEqual([{ powerPreference: 'high-performance' }]);
    });

    it("asks for all the room for fragments that the adapter has, since WebGPU's default ends at three layers of 1080p", async () => {
      await open('auto');
      const [granted, offered] = await site.evaluate(async () =>
        [gpu.devices[0], await navigator.gpu.requestAdapter()].map(({ limits }) => [
          limits.maxStorageBufferBindingSize,
          limits.maxBufferSize,
        ]),
      );
      expect(granted).toEqual(offered);
    });

    it('takes the CPU where the adapter gives no device', async () => {
      await site.evaluate(() => intercept(GPUAdapter.prototype, 'requestDevice', () => Promise.reject(new Error())));
      expect(await open('auto')).toBe('cpu');
      expect(await site.evaluate(() => renderer.draw(scene, canvas, near).then(() => isAllRed(canvas)))).toBe(true);
    });

    describe.each(Object.keys(FAULTS))('when the GPU %s', (fault) => {
      beforeEach(async () => {
        await open('auto');
        await site.evaluate(() => renderer.draw(scene, canvas, { ...far, antialias: false }));
        await site.evaluate(FAULTS[fault]);
      });

      it('draws on the same canvas with the CPU', async () => {
        const backend = await site.evaluate(async () => {
          await renderer.draw(scene, canvas, near);
          await until(() => isAllRed(canvas));
          return renderer.backend;
        });
        expect(backend).toBe('cpu');
      });

      it('renders with the CPU', async () => {
        const outcome = await site.evaluate(async () => [
          ...colorsOf(await renderer.render(scene, { ...near, size: [64, 64] })),
          renderer.backend,
        ]);
        expect(outcome).toEqual([RED.join(), 'cpu']);
      });
    });

    it.each([0, 300])('mends a frame that was dropped, when the device is lost %d ms later', async (delay) => {
      await open('auto');
      const backend = await site.evaluate(async (delay) => {
        material.opacity = 1;
        await renderer.draw(scene, canvas, far);
        intercept(GPUQueue.prototype, 'submit', () => setTimeout(() => gpu.devices[0].destroy(), delay));
        await renderer.draw(scene, canvas, near);
        await until(() => isAllRed(canvas));
        return renderer.backend;
      }, delay);
      expect(backend).toBe('cpu');
    });

    it('mends a frame whose first mending was dropped too, before the loss of the device was told', async () => {
      await open('auto');
      const backend = await site.evaluate(async () => {
        material.opacity = 1;
        await renderer.draw(scene, canvas, far);
        let reports = 0;
        intercept(GPUQueue.prototype, 'submit', () => {});
        intercept(GPUQueue.prototype, 'onSubmittedWorkDone', async () => {
          if (++reports === 2) setTimeout(() => gpu.devices[0].destroy(), 300);
          throw new Error('no word');
        });
        await renderer.draw(scene, canvas, near);
        await until(() => isAllRed(canvas));
        return renderer.backend;
      });
      expect(backend).toBe('cpu');
    });

    it('returns to the GPU for a frame that it takes', async () => {
      await open('auto');
      await site.evaluate(FAULTS['has too little room for the fragments']);
      const backends = await site.evaluate(async () => {
        await renderer.draw(scene, canvas, near);
        const first = renderer.backend;
        material.opacity = 1;
        await renderer.draw(scene, canvas, near);
        return [first, renderer.backend, isAllRed(canvas)];
      });
      expect(backends).toEqual(['cpu', 'gpu', true]);
    });
  });

  it("under 'gpu', a canvas may be resized while its first frame is compiled", async () => {
    await open('gpu');
    const isWhole = await site.evaluate(async () => {
      intercept(GPUDevice.prototype, 'createRenderPipelineAsync', (create, descriptor) => {
        if (canvas.width !== 80) canvas.width = 80;
        return create(descriptor);
      });
      material.opacity = 1;
      await renderer.draw(scene, canvas, far);
      const resized = pictureOn(canvas);
      await renderer.draw(scene, canvas, { ...far, exposure: 1 });
      return colorsOf(resized).length > 1 && `${resized.data}` === `${pictureOn(canvas).data}`;
    });
    expect(isWhole).toBe(true);
  });

  it("under 'gpu', a refused frame is an error", async () => {
    await open('gpu');
    await site.evaluate(FAULTS['refuses the commands']);
    const code = await site.evaluate(() => {
      material.opacity = 1;
      return renderer.draw(scene, canvas, near).catch((error) => error.code);
    });
    expect(code).toBe('unsupported');
  });
});
