import { expect, test } from 'vitest';
import { describeChromium } from '../support/chromium.ts';
import { apart, brightness, eventually, useChromium, visit, where } from './page.ts';
import { view } from './serve.ts';

/** Levels by which two pictures that should be the same may differ on average, and by which others have to. */
const [SAME, DIFFERENT] = [0.5, 0.5];

describeChromium('without WebGPU', () => testLessons('cpu'));
describeChromium('with WebGPU', () => testLessons('gpu'));

function testLessons(backend) {
  const browser = useChromium({ webgpu: backend === 'gpu' });

  async function lesson(id) {
    const { url } = await view();
    const lab = await visit(browser(), `${url}#scene=${id}${backend === 'gpu' ? '&backend=gpu' : ''}`);
    await eventually(async () => (await lab.frames()).at(-1).backend).toBe(backend);
    return lab;
  }

  /** Where the screen shows a point of the world, and in what colour. */
  async function colorOf(lab, picture, point) {
    const { x, y } = await lab.inScene(`(scene, viewer) => viewer.project([${point}])`);
    return picture.at(Math.floor(x), Math.floor(y));
  }

  test('the sine wave switches each mode on its own', async () => {
    const lab = await lesson('sine-wave');
    const modes = () => lab.page.getByLabel('Current modes').innerText();
    const highlights = (picture) => where(picture, ([red]) => red > 150).count;
    const blinn = await lab.picture();
    expect(highlights(await lab.picture('m'))).toBeLessThan(highlights(blinn) * 0.6);
    expect(await modes()).toMatch(/Highlight\s+Phong/);
    expect(apart(await lab.picture('m', 'l'), blinn)).toBeGreaterThan(DIFFERENT);

    const coarse = await lab.picture('l', ',', ',', ',');
    const perVertex = await lab.picture('h');
    expect(apart(perVertex, coarse)).toBeGreaterThan(DIFFERENT);
    expect(apart(await lab.picture('h'), perVertex)).toBeGreaterThan(DIFFERENT);

    await lab.picture('h', 'f');
    const read = ({ settings, children: [{ material }] }) => [
      material.shading,
      material.model,
      settings.viewer,
      settings.colorSpace,
    ];
    expect(await lab.inScene(read)).toEqual(['vertex', 'blinn-phong', 'infinite', 'none']);
    expect(apart(await lab.picture('f'), coarse)).toBe(0);

    await lab.page.keyboard.press('g');
    if (backend === 'gpu') await eventually(modes).toMatch(/Backend\s+CPU/);
    else await eventually(() => lab.page.locator('.notice').innerText()).toMatch(/WebGPU/);
    expect(apart(await lab.picture(), coarse)).toBeLessThan(SAME);
  });

  test('the capsule steps from a flat colour to a highlight, which a tint makes metal', async () => {
    const lab = await lesson('capsule');
    const shades = (picture) =>
      new Set([-20, -10, 0, 10, 20].map((dx) => String(picture.at((picture.width >> 1) + dx, picture.height >> 1))))
        .size;
    const white = (picture) => where(picture, ([, , blue]) => blue > 170).count;
    expect(shades(await lab.picture('1'))).toBe(1);
    const [diffuse, ambient, full] = [await lab.picture('2'), await lab.picture('3'), await lab.picture('4')];
    expect(shades(diffuse)).toBe(5);
    expect(brightness(ambient)).toBeGreaterThan(brightness(diffuse));
    expect([white(ambient), white(full) > 20]).toEqual([0, true]);

    await lab.type('Shininess value', 200);
    expect(white(await lab.picture())).toBeLessThan(white(full) / 2);
    expect(white(await lab.picture('i'))).toBe(0);
    await lab.page.getByLabel('Colour', { exact: true }).locator('input').fill('#00c000');
    expect(where(await lab.picture(), ([red, green]) => green > red + 60).count).toBeGreaterThan(2000);
    expect(await lab.page.locator('.arrows text').allTextContents()).toEqual(
      expect.arrayContaining(['n', 'l', 'r', 'v']),
    );
  });

  test('the four terms add up, and the light falls off', async () => {
    const lab = await lesson('four-terms');
    await lab.inScene(({ settings }) => void settings.set({ colorSpace: 'none' }));
    const middle = (picture) => picture.at(Math.floor(picture.width * 0.45), Math.floor(picture.height * 0.6))[0];
    const all = await lab.picture();
    let total = 0;
    for (const [alone, inTurn] of ['51', '62', '73', '84']) {
      total += middle(await lab.picture(alone));
      expect(Math.abs(middle(await lab.picture(inTurn)) - total)).toBeLessThanOrEqual(2);
    }

    const multiplied = await lab.picture('x');
    expect(brightness(multiplied)).toBeLessThan(brightness(all));
    expect(apart(await lab.picture('x'), multiplied)).toBeGreaterThan(DIFFERENT);
    expect(await lab.inScene((scene) => scene.find('model').descendants().at(-1).material.mapMix)).toBe(0.3);

    await lab.choose('Unit', 'Lumens');
    expect(await lab.inScene(({ lights }) => lights[0].lumens)).toBeCloseTo(8 * Math.PI);
    expect(apart(await lab.picture('x'), all)).toBeLessThan(0.01);
    expect(middle(await lab.picture('i'))).toBeLessThan(middle(all) / 4);
    expect(await lab.page.locator('figcaption').innerText()).toContain((1 / 54).toPrecision(3));
  });

  test('the deferred scene shows each channel, and the duller cube looks the brighter', async () => {
    const lab = await lesson('deferred-highlights');
    const channels = [];
    for (const key of '12345678') channels.push(await lab.picture(key));
    for (const [i, a] of channels.entries())
      for (const b of channels.slice(0, i)) expect(apart(a, b)).toBeGreaterThan(DIFFERENT);

    const [lit, highlights] = channels;
    const black = { ...highlights, at: () => [0, 0, 0, 255] };
    expect(apart(highlights, black, [0, 0.5, 0.5, 1])).toBeGreaterThan(apart(highlights, black, [0.5, 0.5, 1, 1]));
    expect(apart(await lab.picture('1', 'p'), lit)).toBeLessThan(SAME);
    expect(apart(await lab.picture('p', 'b'), lit)).toBeGreaterThan(0.1);
    expect(apart(await lab.picture('b', 'x'), lit)).toBeGreaterThan(0.1);
  });

  test('in the windmill world the highlights follow the camera, and the pools and the sky do not', async () => {
    const lab = await lesson('windmill');
    // The red light is at (10, 5, 0), so from an eye 5 high its highlight lies on the ground halfway to the eye.
    const lookFrom = async (x, terms) => {
      await lab.inScene(`({ camera, settings }) => {
        camera.set({ position: [${x}, 5, 14], target: [10, 0, 5], fov: 70 });
        settings.terms = ['${terms}'];
      }`);
      const picture = await lab.picture();
      return Promise.all(
        [
          [7, 0, 7],
          [13, 0, 7],
          [10, 0, 0],
        ].map(async (point) => (await colorOf(lab, picture, point))[0]),
      );
    };
    const start = await lab.picture();
    await lab.picture('2', '3', '4');
    const [[left, notRight], [notLeft, right]] = [await lookFrom(4, 'specular'), await lookFrom(16, 'specular')];
    expect([left / 255, right / 255]).toEqual([expect.closeTo(0.8, 1), expect.closeTo(0.8, 1)]);
    expect(Math.max(notLeft, notRight)).toBeLessThan(20);
    const [pool, samePool] = [await lookFrom(4, 'diffuse'), await lookFrom(16, 'diffuse')];
    expect(pool[2] / 255).toBeCloseTo(0.5);
    for (const [i, red] of pool.entries()) expect(Math.abs(red - samePool[i])).toBeLessThanOrEqual(2);

    await lab.inScene(({ settings }) => void settings.set({ terms: undefined }));
    expect(apart(await lab.picture('2', '3', '4', 'Home'), start)).toBe(0);
    await lab.page.keyboard.press('w', { delay: 200 });
    const ahead = await lab.picture();
    expect(apart(ahead, start, [0.7, 0, 1, 0.3])).toBeLessThan(0.05);
    expect(apart(ahead, start, [0, 0.6, 1, 1])).toBeGreaterThan(DIFFERENT);
  });

  test('the blades follow the mill, and view space turns with the camera', async () => {
    const lab = await lesson('windmill');
    const above = async () => {
      const hub = await lab.inScene((scene) => scene.find('blades').worldMatrix.slice(12, 15));
      const ids = await lab.picture();
      return { hub, color: String(await colorOf(lab, ids, hub)) };
    };
    await lab.inScene(({ settings }) => void settings.set({ view: 'id' }));
    const before = await above();
    await lab.type('Move in x value', 12);
    const moved = await above();
    expect(moved.hub[0] - before.hub[0]).toBeCloseTo(12);
    expect(moved.color).toBe(before.color);
    expect(String(await colorOf(lab, await lab.picture(), before.hub))).not.toBe(before.color);
    await lab.type('Position y', 16);
    expect((await above()).hub[1]).toBeCloseTo(16);

    await lab.choose('View', 'View normal');
    await lab.inScene(({ camera }) => void camera.set({ position: [-40, 30, 0.01], target: [-40, 0, 0] }));
    const [red, green, blue] = (await lab.picture()).at(20, 20);
    expect(blue).toBeGreaterThan(Math.max(red, green) + 60);
  });

  test('the night dims without its thousand lights, and the shelf has shadows', async () => {
    const lab = await lesson('night');
    const night = await lab.picture();
    expect(await lab.page.getByRole('textbox', { name: 'Lights value' }).inputValue()).toBe('1000');
    await lab.type('Lights value', 0);
    expect(brightness(await lab.picture())).toBeLessThan(brightness(night) * 0.7);

    await lab.page.getByRole('link', { name: 'Shelf' }).click();
    await lab.page.getByRole('heading', { name: 'Shelf' }).waitFor();
    const shadowed = await lab.picture();
    expect(brightness(await lab.picture('o'))).toBeGreaterThan(brightness(shadowed));
  });
}
