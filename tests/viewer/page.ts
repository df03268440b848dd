import type { Browser } from 'playwright-core';
import { afterAll, beforeAll, expect, onTestFinished, vi } from 'vitest';
import { isComplaint, launchChromium } from '../support/chromium.ts';
import { decode } from '../support/command.ts';

/** WebGPU in software is slow, and more so beside other tests. */
const PATIENCE_MS = 60_000;

export const eventually = (read) => expect.poll(read, { timeout: PATIENCE_MS });

/** Gives the tests around it one Chromium. */
export function useChromium(options) {
  vi.setConfig({ testTimeout: 3 * PATIENCE_MS });
  let browser: Browser;
  beforeAll(async () => {
    browser = await launchChromium(options);
  });
  afterAll(() => browser.close());
  return () => browser;
}

/** Runs in the page: keeps every frame that a viewer reports. */
function recordFrames() {
  window.drawn = [];
  document.addEventListener('frame', ({ detail }) => window.drawn.push(detail), true);
}

/** Runs in the page: resolves once the viewer shows its scene at full resolution and has nothing more to draw. */
async function untilStill() {
  const viewer = document.querySelector('catchlight-viewer');
  const isLoading = () => !viewer.shadowRoot.querySelector('progress').hidden;
  for (let quiet = 0, count = -1; quiet < 4; count = window.drawn.length) {
    await new Promise(requestAnimationFrame);
    await viewer.betweenFrames(() => {});
    quiet = !isLoading() && count === window.drawn.length && window.drawn.at(-1)?.scale === 1 ? quiet + 1 : 0;
  }
}

/**
 * Opens a page that holds a viewer, for the length of one test, which fails if the console has not stayed clean.
 * The lab starts paused, because the page asks for reduced motion.
 */
export async function visit(browser, url, { before, ...options } = {}) {
  const context = await browser.newContext({
    viewport: { width: 820, height: 440 },
    reducedMotion: 'reduce',
    ...options,
  });
  context.setDefaultTimeout(PATIENCE_MS);
  const page = await context.newPage();
  const complaints = [];
  const requests = [];
  page.on('console', (message) => isComplaint(message) && complaints.push(message.text()));
  page.on('pageerror', (error) => complaints.push(error.stack));
  page.on('request', (request) => requests.push(request.url()));
  onTestFinished(async () => {
    await context.close();
    expect(complaints).toEqual([]);
  });
  await page.addInitScript(recordFrames);
  if (before) await page.addInitScript(before);
  await page.goto(url);
  const viewer = page.locator('catchlight-viewer');
  const still = () => page.evaluate(untilStill);
  await eventually(() => page.evaluate(() => window.drawn.length)).toBeGreaterThan(0);
  await still();

  const field = (label) => page.getByRole('group', { name: label, exact: true });
  const at = async (x, y) => {
    const box = await viewer.boundingBox();
    return [box.x + x * box.width, box.y + y * box.height];
  };
  return {
    page,
    viewer,
    complaints,
    requests,
    still,
    field,
    at,
    /** Calls a function in the page with the viewer's scene and the viewer. */
    inScene: (read) =>
      page.evaluate(`(${read})(...[document.querySelector('catchlight-viewer')].flatMap((v) => [v.scene, v]))`),
    frames: () => page.evaluate(() => window.drawn),
    tab: (name) => page.getByRole('tab', { name }).click(),
    choose: (label, option) => field(label).getByRole('radio', { name: option, exact: true }).click(),
    async menu(name, item) {
      await page.getByRole('button', { name, exact: true }).click();
      await page.getByRole('button', { name: item }).click();
    },
    async type(label, number) {
      await page.getByRole('textbox', { name: label, exact: true }).fill(String(number));
      await page.keyboard.press('Enter');
      await viewer.focus();
    },
    /** From one place to another, each in shares of the viewer's size. */
    async drag(from, to, button = 'left') {
      await page.mouse.move(...(await at(...from)));
      await page.mouse.down({ button });
      await page.mouse.move(...(await at(...to)), { steps: 3 });
      await page.mouse.up({ button });
    },
    /** What the screen shows of the viewer after these keys, without the lab's overlay. */
    async picture(...keys) {
      for (const key of keys) await page.keyboard.press(key);
      await still();
      const showOverlay = (visibility) =>
        page.evaluate((to) => {
          document.querySelector('.overlay')?.style.setProperty('visibility', to);
          document.querySelector('.stage')?.style.setProperty('border-radius', '0');
        }, visibility);
      await showOverlay('hidden');
      const shot = await page.screenshot({ clip: await viewer.boundingBox() });
      await showOverlay('');
      return decode(shot);
    },
  };
}

const sum = ([r, g, b]) => r + g + b;

/** The mean difference of two pictures in levels, within a box that is given in shares of their size. */
export function apart(a, b, [left, top, right, bottom] = [0, 0, 1, 1]) {
  expect([a.width, a.height]).toEqual([b.width, b.height]);
  let [total, count] = [0, 0];
  for (let y = Math.ceil(top * a.height); y < bottom * a.height; y++) {
    for (let x = Math.ceil(left * a.width); x < right * a.width; x++, count += 3) {
      const other = b.at(x, y);
      total += sum(a.at(x, y).map((level, channel) => Math.abs(level - other[channel])));
    }
  }
  return total / count;
}

/** The pixels whose colour passes a test: how many they are, and their middle. */
export function where(picture, passes) {
  const found = { count: 0, x: 0, y: 0 };
  for (let y = 0; y < picture.height; y++) {
    for (let x = 0; x < picture.width; x++) {
      if (passes(picture.at(x, y))) Object.assign(found, { count: found.count + 1, x: found.x + x, y: found.y + y });
    }
  }
  return { count: found.count, x: found.x / found.count, y: found.y / found.count };
}

export function brightness(picture) {
  return (
    picture.data.reduce((total, level, i) => (i % 4 < 3 ? total + level : total), 0) / (picture.data.length * 0.75)
  );
}
