// The CPU backend in browsers that share no memory, or less of it than Chromium does.
import { expect, it } from 'vitest';
import { inChromium } from './browsers.ts';
import { examplePath, expectAsInNode, OPTIONS } from './examples.ts';

const EXAMPLE = 'windmill.json';

/** Gives the renderer's description, once it has drawn an example as Node does. */
async function drawExample(site, rendererOptions) {
  const { picture, description } = await site.evaluate(
    async (url, rendererOptions, options) => {
      globalThis.renderer = await library.createRenderer({ backend: 'cpu', threads: 2, ...rendererOptions });
      const { width, height, data } = await renderer.render(await library.loadScene(url), options);
      return { picture: { width, height, data: [...data] }, description: renderer.description };
    },
    `/examples/${EXAMPLE}`,
    rendererOptions,
    OPTIONS,
  );
  await expectAsInNode(picture, 'cpu', examplePath(EXAMPLE));
  return description;
}

/** Runs in the page. */
function actAsWebKit() {
  delete globalThis.SharedArrayBuffer;
  intercept(Worker.prototype, 'postMessage', (post, message, transfer) => {
    if (message.setup?.memory) throw new DOMException('The object can not be cloned.', 'DataCloneError');
    post(message, transfer);
  });
}

/** Runs in the page. */
function grantAtMost(bytes) {
  const { Memory } = WebAssembly;
  WebAssembly.Memory = class extends Memory {
    constructor(descriptor) {
      if (descriptor.maximum * 65_536 > bytes) throw new RangeError('Out of memory');
      super(descriptor);
    }
  };
}

inChromium((site) => {
  it.each([false, true])('an isolated page without SharedArrayBuffer draws, with blocking %s', async (blocking) => {
    await site.evaluate(actAsWebKit);
    expect(await site.evaluate(() => crossOriginIsolated)).toBe(true);
    expect(await drawExample(site, { blocking })).toBe('CPU, 1 thread');
  });

  it('threads draw in a smaller memory where 4 GB is refused, and a frame that outgrows it is an error', async () => {
    await site.evaluate(grantAtMost, 300 * 2 ** 20);
    expect(await drawExample(site)).toBe('CPU, 2 threads');
    const outcomes = await site.evaluate(async () => {
      const { box, Material, Node, Scene, Texture } = library;
      const withMapOf = async (side) => {
        const map = new Texture({ width: side, height: side, data: new Uint8Array(4 * side * side) });
        const scene = new Scene({ children: [new Node({ mesh: box(), material: new Material({ map }) })] });
        return (await renderer.render(scene, { size: [8, 8] })).width;
      };
      return [await withMapOf(8192).catch((error) => error.code), await withMapOf(4)];
    });
    expect(outcomes).toEqual(['limit', 8]);
  });
});

inChromium((site) => {
  it('a page that is not isolated draws with one worker', async () => {
    expect(await drawExample(site)).toBe('CPU, 1 thread');
  });
}, {});
