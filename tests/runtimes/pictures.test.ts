import sharp from 'sharp';
import { describe, expect, it } from 'vitest';
import { expectNear } from '../render/support/pictures.ts';
import { inEachBrowser } from './browsers.ts';
import { EXAMPLES, examplePath, expectAsInNode, OPTIONS } from './examples.ts';

/** Runs in the page. */
async function drawOnCanvas(url, backend, { size, ...options }) {
  const renderer = await library.createRenderer({ backend, threads: 2 });
  const canvas = newCanvas(...size);
  await renderer.draw(await library.loadScene(url, { strict: true }), canvas, options);
  return pictureOn(canvas);
}

inEachBrowser((site) => {
  describe.each(['cpu', 'gpu'])('on the %s', (backend) => {
    it.each(EXAMPLES)(
      '%s is drawn as in Node',
      async (name) => {
        const picture = await site.evaluate(drawOnCanvas, `/examples/${name}`, backend, OPTIONS);
        await expectAsInNode(picture, backend, examplePath(name));
      },
      180_000,
    );
  });

  it('a JPEG whose first segment is EXIF, as cameras write them, is read', async () => {
    const create = { width: 16, height: 8, channels: 3, background: '#c86432' };
    const jpeg = await sharp({ create }).withMetadata({ orientation: 6 }).jpeg().toBuffer();
    expect(jpeg.toString('hex', 0, 4)).toBe('ffd8ffe1');
    site.files['/photo.jpg'] = jpeg;
    const { size, color } = await site.evaluate(async () => {
      const { width, height, data } = await library.loadPicture('/photo.jpg');
      return { size: [width, height], color: [...data.subarray(0, 4)] };
    });
    expect(size).toEqual([16, 8]);
    expectNear(color, [200, 100, 50, 255], 3);
  });
});
