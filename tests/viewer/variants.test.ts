import { expect, test } from 'vitest';
import { shoe } from '../gltf/shoe.ts';
import { describeChromium } from '../support/chromium.ts';
import { PROJECT, workshop } from '../support/command.ts';
import { useChromium, visit, where } from './page.ts';
import { host, view } from './serve.ts';

/** Which of red, green and blue fill a good part of the picture. */
function hues(picture) {
  const isPure = (channel) => (pixel) => [0, 1, 2].every((i) => (i === channel ? pixel[i] > 180 : pixel[i] < 90));
  return ['red', 'green', 'blue'].filter((_, channel) => where(picture, isPure(channel)).count > 200);
}

describeChromium('material variants', () => {
  const browser = useChromium({ webgpu: false });

  test("the component's attribute chooses one, and a wrong name is a warning", async () => {
    const assets = await host(`${PROJECT}/site`, { 'Access-Control-Allow-Origin': '*' });
    const { folder } = workshop({
      'shoe.glb': shoe().glb(),
      'index.html': `<!doctype html><link rel="icon" href="data:,">
        <script type="module" src="${assets}/browser/viewer.js"></script>
        <catchlight-viewer src="shoe.glb" variant="cherry"></catchlight-viewer>`,
    });
    const { viewer, picture } = await visit(browser(), await host(folder), { viewport: { width: 320, height: 300 } });
    const choose = (variant) =>
      viewer.evaluate((element, name) => {
        const warnings = [];
        element.addEventListener('warning', ({ detail }) => warnings.push(detail));
        element.variant = name;
        return warnings;
      }, variant);
    expect(hues(await picture())).toEqual(['red']);
    expect([await choose('lime'), hues(await picture())]).toEqual([[], ['green']]);
    expect(await choose('plum')).toEqual([expect.stringContaining('"cherry"')]);
    expect([await choose(undefined), hues(await picture())]).toEqual([[], []]);
  });

  test("the lab starts with the command's, and its menu chooses another", async () => {
    const { path } = workshop({ 'shoe.glb': shoe().glb() });
    const { page, picture } = await visit(browser(), (await view([path('shoe.glb'), '--variant', 'sea'])).url);
    const choose = (label) => page.getByRole('combobox', { name: 'Variant' }).selectOption({ label });
    expect(hues(await picture())).toEqual(['blue']);
    await choose('cherry');
    expect(hues(await picture())).toEqual(['red']);
    await choose('Default');
    expect(hues(await picture())).toEqual([]);
  });
});
