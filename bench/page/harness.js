import { CHECKED_FRAME, pose, SCENES } from '../scenes/scenes.js';
import { lowerQuartile, median, steady } from '../support/timing.js';

/** Libraries count frames by this clock, and skip work that they think they have done in the same one. */
const nextFrame = () => new Promise(requestAnimationFrame);

/**
 * Offers `measure` to the bench. `createAdapter(canvas, scene, setup)` gives `draw()` and what `pose` calls.
 * The canvas stays out of the document, so that no compositor competes for the cores.
 */
export function offer(createAdapter) {
  globalThis.measure = async ({ sceneName, size: [width, height], setup, effort, scriptOnly }) => {
    const scene = SCENES[sceneName]();
    const canvas = Object.assign(document.createElement('canvas'), { width, height });
    const adapter = await createAdapter(canvas, scene, setup);
    let frame = 0;

    async function timeFrame() {
      await nextFrame();
      const start = performance.now();
      pose(scene, frame++, adapter);
      await adapter.draw();
      const submitted = performance.now();
      await globalThis.gpuFinished();
      return (scriptOnly ? submitted : performance.now()) - start;
    }

    await timeFrame();
    // A software adapter's threads wake as the work is submitted, and often take the script's core from it.
    const value = await steady(effort, timeFrame, scriptOnly ? lowerQuartile : median);
    await nextFrame();
    pose(scene, CHECKED_FRAME, adapter);
    await adapter.draw();
    return { value, picture: canvas.toDataURL() };
  };
}
