// Injected before a page's own scripts, so that every library is waited for in the same way.
const queues = [];
const contexts = [];

function watch(prototype, method, onResult) {
  const original = prototype?.[method];
  if (!original) return;
  prototype[method] = function (...parameters) {
    const result = original.apply(this, parameters);
    onResult(result, ...parameters);
    return result;
  };
}

watch(globalThis.GPUCanvasContext?.prototype, 'configure', (_, { device }) => queues.push(device.queue));
watch(HTMLCanvasElement.prototype, 'getContext', (context, kind) => {
  if (context && kind === 'webgl2') contexts.push(context);
});

/** Settles when the GPU has done all that it was given. Chromium's `gl.finish()` does not wait, and a read does. */
globalThis.gpuFinished = async () => {
  const gl = contexts.at(-1);
  gl?.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(4));
  await queues.at(-1)?.onSubmittedWorkDone();
};

/** A minimal app calls `drawn` straight after its first frame, and gets the time since the page was asked for. */
globalThis.firstFrame = new Promise((resolve) => {
  globalThis.drawn = () => globalThis.gpuFinished().then(() => resolve(performance.now()));
});
