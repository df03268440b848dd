import { writeFileSync } from 'node:fs';
import sharp from 'sharp';
import { expect, test } from 'vitest';
import { describeChromium } from '../support/chromium.ts';
import { boxFile, decode, workshop } from '../support/command.ts';
import { apart, brightness, eventually, useChromium, visit, where } from './page.ts';
import { view } from './serve.ts';

const middleOf = (picture) => picture.at(picture.width >> 1, picture.height >> 1);
const eyeOf = ({ camera }) => camera.position;
const distance = (a, b = [0, 0, 0]) => Math.hypot(...a.map((part, i) => part - b[i]));

/** A square that faces +Z, under a point light, seen from straight ahead. */
const WALL = JSON.stringify({
  camera: { position: [0, 0, 4], target: [0, 0, 0] },
  background: [0, 0, 0],
  lights: [{ name: 'lamp', type: 'point', position: [0.75, 0, 1], intensity: 2 }],
  materials: { paint: { model: 'phong', diffuse: [0.5, 0.5, 0.5], specular: [1, 1, 1], shininess: 4 } },
  nodes: [
    {
      name: '<img src=x onerror=alert(1)>',
      mesh: { shape: 'plane', size: 3 },
      rotation: [90, 0, 0],
      material: 'paint',
    },
  ],
  render: { toneMapping: 'none', shadows: false },
});

async function save(lab, item, path) {
  const [download] = await Promise.all([lab.page.waitForEvent('download'), lab.menu('Save', item)]);
  await download.saveAs(path);
}

describeChromium('the lab', () => {
  const browser = useChromium();
  const lesson = async (id, options) => visit(browser(), `${(await view()).url}#scene=${id}`, options);

  async function viewFiles(files, input, options) {
    const shop = workshop(files);
    return { ...shop, ...(await visit(browser(), (await view([input], shop.folder)).url, options)) };
  }

  test('the mouse and the keys orbit, zoom and pan, and Home goes back', async () => {
    const lab = await lesson('capsule');
    const home = await lab.inScene(eyeOf);
    await lab.drag([0.8, 0.8], [0.6, 0.8]);
    const orbited = await lab.inScene(eyeOf);
    expect(orbited[0]).toBeGreaterThan(1);
    expect([orbited[1], distance(orbited)]).toEqual([expect.closeTo(home[1]), expect.closeTo(distance(home))]);
    await lab.page.mouse.wheel(0, -300);
    await eventually(async () => distance(await lab.inScene(eyeOf))).toBeLessThan(distance(home) * 0.8);

    await lab.picture('Home', 'ArrowUp');
    expect((await lab.inScene(eyeOf))[1]).toBeGreaterThan(home[1]);
    await lab.picture('Home');
    await lab.drag([0.5, 0.5], [0.75, 0.5], 'right');
    const origin = await lab.inScene((_, viewer) => viewer.project([0, 0, 0]).x / viewer.clientWidth);
    expect(origin).toBeCloseTo(0.75);
  });

  test('on a phone the whole subject shows, one finger orbits and two zoom', async () => {
    const lab = await lesson('deferred-highlights', {
      viewport: { width: 320, height: 640 },
      hasTouch: true,
      isMobile: true,
    });
    expect(await lab.page.evaluate(() => document.documentElement.scrollWidth)).toBe(320);
    expect(await lab.inScene((_, viewer) => viewer.project([-1.75, 0, -3.5]).x)).toBeGreaterThan(0);
    const screen = await lab.page.context().newCDPSession(lab.page);
    const touch = async (...moments) => {
      for (const [i, places] of moments.entries()) {
        const touchPoints = await Promise.all(places.map((share) => lab.at(share, 0.9).then(([x, y]) => ({ x, y }))));
        await screen.send('Input.dispatchTouchEvent', { type: i === 0 ? 'touchStart' : 'touchMove', touchPoints });
      }
      await screen.send('Input.dispatchTouchEvent', { type: 'touchEnd', touchPoints: [] });
      await lab.still();
    };
    const reach = () => lab.inScene(({ camera }) => [camera.position, camera.target]).then((ends) => distance(...ends));
    const before = await reach();
    await touch([0.4, 0.6], [0.35, 0.65], [0.3, 0.7]);
    expect(await reach()).toBeCloseTo(before / 2, 0);
    await touch([0.6], [0.5], [0.4]);
    expect((await lab.inScene(eyeOf))[0]).toBeGreaterThan(1);
  });

  test('the served file is loaded again when it changes, and a broken one is an error over the last picture', async () => {
    const paint = (rgb) => `newmtl paint\nKd ${rgb}\n`;
    const lab = await viewFiles(
      { 'a b#.obj': `mtllib a.mtl\nusemtl paint\n${boxFile()}`, 'a.mtl': paint('1 0 0') },
      'a b#.obj',
    );
    expect(middleOf(await lab.picture('ArrowLeft'))[0]).toBeGreaterThan(120);
    const eye = await lab.inScene(eyeOf);
    writeFileSync(lab.path('a.mtl'), paint('0 0 1'));
    await eventually(async () => middleOf(await lab.picture())[2]).toBeGreaterThan(120);
    expect(await lab.inScene(eyeOf)).toEqual(eye);

    writeFileSync(lab.path('a b#.obj'), 'v 0 0 0\nf 1 2 3\n');
    expect(await lab.page.getByRole('alert').innerText()).toContain('a b#.obj');
    expect(await lab.inScene(eyeOf)).toEqual(eye);
    expect(lab.requests.filter((url) => !/^(blob:)?http:\/\/127\.0\.0\.1/.test(url))).toEqual([]);
  });

  test('a picked folder brings its textures, and a dropped file its warnings', async () => {
    const green = await sharp({ create: { width: 2, height: 2, channels: 3, background: '#00ff00' } })
      .png()
      .toBuffer();
    const { path } = workshop({
      'box/box.obj': `mtllib box.mtl\nusemtl paint\nvt 0 0\n${boxFile().replace(/^f.*/gm, (face) => face.replace(/\d/g, '$&/1'))}`,
      'box/box.mtl': 'newmtl paint\nKd 1 1 1\nmap_Kd textures/green.png\n',
      'box/textures/green.png': green,
      'box/notes.json': '{}',
    });
    const lab = await lesson('capsule');
    const [chooser] = await Promise.all([lab.page.waitForEvent('filechooser'), lab.menu('Open', 'Open a folder')]);
    await chooser.setFiles(path('box'));
    await lab.page.getByRole('heading', { name: 'box.obj' }).waitFor();
    const [red, greenLevel] = middleOf(await lab.picture());
    expect(greenLevel).toBeGreaterThan(red + 80);

    const browserInput = await lab.page.context().newCDPSession(lab.page);
    const data = { items: [], files: [path('box/box.obj')], dragOperationsMask: 1 };
    for (const type of ['dragEnter', 'dragOver', 'drop'])
      await browserInput.send('Input.dispatchDragEvent', { type, x: 200, y: 200, data });
    expect(await lab.page.getByLabel('Warnings').innerText()).toContain('box.mtl');
    data.files = [path('box')];
    for (const type of ['dragEnter', 'dragOver', 'drop'])
      await browserInput.send('Input.dispatchDragEvent', { type, x: 200, y: 200, data });
    await lab.page.getByLabel('Warnings').waitFor({ state: 'detached' });
    expect(middleOf(await lab.picture())[1]).toBe(greenLevel);
  });

  test('`catchlight render` draws the saved scene as the saved picture', async () => {
    const lab = await lesson('four-terms');
    await lab.inScene((scene) => void scene.set({ time: 2 }));
    await lab.drag([0.2, 0.2], [0.3, 0.3]);
    const shown = await lab.picture('x', 'o');
    const shop = workshop();
    await save(lab, 'Save the picture', shop.path('saved.png'));
    await save(lab, 'Save the scene file', shop.path('saved.json'));
    expect(await shop.catchlight('render saved.json -o drawn.png')).toMatchObject({ status: 0, stderr: '' });
    expect(apart(await shop.picture('saved.png'), shown)).toBeLessThan(0.05);
    expect(apart(await decode(shop.path('drawn.png')), shown)).toBeLessThan(0.05);
  });

  test('a link restores the settings, the lights and the camera, and a damaged one says so', async () => {
    const lab = await lesson('sine-wave', { permissions: ['clipboard-read', 'clipboard-write'] });
    await lab.drag([0.8, 0.8], [0.7, 0.7]);
    await lab.tab('Scene');
    await lab.page.getByRole('button', { name: 'Add a spot light' }).click();
    const shown = await lab.picture('m', ',', 'h', 't');
    await lab.menu('Save', 'Copy a link');
    await lab.page.getByText('The link is copied').waitFor();
    const link = await lab.page.evaluate(() => navigator.clipboard.readText());
    expect(apart(await (await visit(browser(), link)).picture(), shown)).toBeLessThan(0.01);

    const damaged = await visit(browser(), link.slice(0, -20));
    await damaged.page.getByText('could not be used').waitFor();
  });

  test('the probe gives the numbers of the equation, and the lobe follows the sliders', async () => {
    const lab = await viewFiles({ 'wall.json': WALL }, 'wall.json');
    await lab.page.keyboard.press('Enter');
    const numberOf = async (name) =>
      Number.parseFloat(await lab.page.getByLabel(name, { exact: true }).first().innerText());
    // The lamp is 1.25 away, and n.l = r.v = 0.8.
    const illuminance = 2 / 1.25 ** 2;
    expect(await numberOf('Illuminance E')).toBeCloseTo(illuminance);
    expect(await numberOf('Diffuse')).toBeCloseTo(illuminance * 0.5 * 0.8);
    expect(await numberOf('Specular')).toBeCloseTo(illuminance * 0.8 ** 4);
    expect(await numberOf('= Colour')).toBeCloseTo(illuminance * (0.4 + 0.8 ** 4));

    const lobeWidth = () => lab.page.locator('polygon.total').evaluate((lobe) => lobe.getBBox().width);
    const wide = await lobeWidth();
    await lab.type('Shininess value', 100);
    await eventually(() => numberOf('Specular')).toBe(0);
    expect(await lobeWidth()).toBeLessThan(wide);
    await lab.page.keyboard.press('Escape');
    await lab.page.locator('.arrows').waitFor({ state: 'detached' });
  });

  test('a light is dragged by its marker, and lights come and go; names stay text', async () => {
    const lab = await viewFiles({ 'wall.json': WALL }, 'wall.json');
    const pool = async () => where(await lab.picture(), ([red]) => red > 250);
    const before = await pool();
    await lab.page
      .getByRole('button', { name: 'Move lamp' })
      .dragTo(lab.viewer, { targetPosition: { x: 170, y: 150 } });
    expect((await pool()).x).toBeLessThan(before.x - 80);
    expect(await lab.inScene(({ lights }) => lights[0].position[2])).toBeCloseTo(1);

    await lab.tab('Scene');
    const one = brightness(await lab.picture());
    await lab.page.getByRole('button', { name: 'Add a directional light' }).click();
    expect(brightness(await lab.picture())).toBeGreaterThan(one + 5);
    await lab.page.getByRole('button', { name: 'Remove this light' }).click();
    expect(brightness(await lab.picture())).toBe(one);

    await lab.page.getByRole('button', { name: '<img src=x onerror=alert(1)>', exact: true }).click();
    expect(await lab.page.locator('aside img').count()).toBe(0);
    await lab.type('Position x', 50);
    expect(brightness(await lab.picture())).toBe(0);
  });

  test('the inspector offers the parameters of the model, with unused layers folded away', async () => {
    const material = { model: 'ggx', clearcoat: 1 };
    const lab = await viewFiles(
      { 'a.json': JSON.stringify({ nodes: [{ name: 'ball', mesh: { shape: 'sphere' }, material }] }) },
      'a.json',
    );
    const shown = (...labels) => Promise.all(labels.map((label) => lab.field(label).isVisible()));
    await lab.tab('Scene');
    await lab.page.getByRole('button', { name: 'ball', exact: true }).click();
    await eventually(() => shown('Roughness', 'Clearcoat roughness')).toEqual([true, true]);
    expect(await shown('Shininess', 'Bump scale', 'Transmission')).toEqual([false, false, false]);

    await lab.type('Clearcoat value', 0);
    await lab.page.getByText('Glass', { exact: true }).click();
    await lab.type('Transmission value', 0.5);
    await lab.page.getByRole('switch', { name: 'Use attenuation distance' }).click();
    await lab.type('Attenuation distance value', 2);
    expect(await lab.inScene((scene) => scene.find('ball').material.values)).toMatchObject({
      clearcoat: 0,
      transmission: 0.5,
      attenuationDistance: 2,
    });
    expect(await shown('Clearcoat', 'Transmission')).toEqual([true, true]);

    await lab.field('Model').getByRole('combobox').selectOption('Phong');
    await eventually(() => shown('Shininess', 'Roughness', 'Clearcoat')).toEqual([true, false, false]);
  });

  test('the render panel sets the tone curve, bloom and the light of the sky', async () => {
    const lab = await viewFiles({ 'wall.json': WALL }, 'wall.json');
    await lab.tab('Render');
    await lab.page.getByRole('switch', { name: 'Tone mapping' }).click();
    await lab.field('Tone curve').getByRole('combobox').selectOption('AgX');
    await lab.type('Bloom value', 0.25);
    await lab.page.getByRole('switch', { name: 'Sky', exact: true }).click();
    await lab.page.getByRole('switch', { name: 'Sky lights classic materials' }).click();
    const chosen = await lab.inScene(({ settings, sky }) => [settings.toneMapping, settings.bloom, sky.lightsClassic]);
    expect(chosen).toEqual(['agx', 0.25, true]);
  });

  test('a comparison shows each setting on its side of the divider, or their difference', async () => {
    const lab = await lesson('sine-wave');
    const [blinn, phong] = [await lab.picture(), await lab.picture('m')];
    await lab.tab('Compare');
    await lab.choose('Compare by', 'Highlight');
    await lab.drag([0.5, 0.5], [0.4, 0.5]);
    const split = await lab.picture();
    expect([apart(split, blinn, [0, 0.2, 0.35, 1]), apart(split, phong, [0.45, 0.2, 1, 1])]).toEqual([0, 0]);
    expect(apart(split, blinn, [0.45, 0.2, 0.5, 1])).toBeGreaterThan(0.5);

    await lab.choose('Show', 'Difference');
    await lab.type('Gain value', 1);
    const black = { ...blinn, at: () => [0, 0, 0, 255] };
    expect(apart(await lab.picture(), black)).toBeCloseTo(apart(blinn, phong), 1);
    await lab.choose('Compare by', 'Nothing');
    expect(apart(await lab.picture(), phong)).toBe(0);
  });

  test('the list of keys opens and closes by keyboard, and the tabs take the arrows', async () => {
    const { page } = await lesson('sine-wave');
    await page.keyboard.press('?');
    expect(await page.getByRole('dialog').innerText()).toMatch(/Fixed function\s+F/);
    await page.keyboard.press('Escape');
    await page.getByRole('dialog').waitFor({ state: 'detached' });
    await page.getByRole('tab', { name: 'Guide' }).press('ArrowRight');
    await page.getByRole('navigation', { name: 'Scene tree' }).waitFor();
    await page.keyboard.press(']');
    await page.getByRole('heading', { name: 'Capsule' }).waitFor();
  });
});
