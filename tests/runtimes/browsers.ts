import { afterAll, afterEach, beforeAll, beforeEach, expect } from 'vitest';
import { describeChromium, isComplaint, launchChromium } from '../support/chromium.ts';
import { describeFirefox, launchFirefox } from '../support/firefox.ts';
import { ISOLATED, serveSite } from '../support/site.ts';

/** Runs in the page: what the tests' own functions there may use, beside `library`. */
function equipPage() {
  globalThis.newCanvas = (width, height) =>
    document.body.appendChild(Object.assign(document.createElement('canvas'), { width, height }));

  /** Puts `replacement(original, ...args)` in the place of a method. `original` is bound to the object. */
  globalThis.intercept = (prototype, name, replacement) => {
    const original = prototype[name];
    prototype[name] = function (...args) {
      return replacement.call(this, original.bind(this), ...args);
    };
  };

  const copyOf = (canvas) => {
    const copy = new OffscreenCanvas(canvas.width, canvas.height).getContext('2d', { willReadFrequently: true });
    copy.drawImage(canvas, 0, 0);
    return copy;
  };
  // On a software adapter, Chromium reads a WebGPU canvas as blank once it has shown it. So it is copied before that.
  const copies = new WeakMap();
  intercept(GPUCanvasContext.prototype, 'getCurrentTexture', function (get) {
    if (this.canvas.isConnected) queueMicrotask(() => copies.set(this.canvas, copyOf(this.canvas)));
    return get();
  });
  globalThis.pictureOn = (canvas) => {
    const { width, height } = canvas;
    const copy = copies.get(canvas) ?? copyOf(canvas);
    return { width, height, data: [...copy.getImageData(0, 0, width, height).data] };
  };

  globalThis.until = async (holds) => {
    const deadline = performance.now() + 30_000;
    while (!holds()) {
      if (performance.now() > deadline) throw new Error(`it never came true: ${holds}`);
      await new Promise((resolve) => setTimeout(resolve, 10));
    }
  };
}

/** Gives each test a fresh page. The object that it returns is the site, once the tests run. */
function useSite(open, headers) {
  const site = {};
  let browser = null;
  beforeAll(async () => {
    Object.assign(site, await serveSite(headers));
    browser = await open(site);
  });
  beforeEach(async () => {
    await site.evaluate(() => new Promise(() => location.reload()));
    await site.evaluate(equipPage);
  });
  afterAll(async () => {
    await browser?.close();
    site.close();
  });
  return site;
}

/** A test here also fails if the console has not stayed clean. */
export function inChromium(body, headers = ISOLATED) {
  describeChromium('in Chromium', () => {
    const complaints = [];
    const open = async ({ url }) => {
      const browser = await launchChromium({ webgpu: true });
      const page = await browser.newPage();
      page.on('console', (message) => isComplaint(message) && complaints.push(message.text()));
      page.on('pageerror', (error) => complaints.push(error.message));
      await page.goto(url);
      return browser;
    };
    afterEach(() => expect(complaints.splice(0)).toEqual([]));
    body(useSite(open, headers));
  });
}

export function inEachBrowser(body) {
  inChromium(body);
  describeFirefox('in Firefox', () => body(useSite(launchFirefox, ISOLATED)));
}
