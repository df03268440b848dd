// Draws one picture with the command in the given folder, and keeps the code that V8 compiled for that.
const { mkdtempSync, rmSync, writeFileSync } = require('node:fs');
const { tmpdir } = require('node:os');
const { join, resolve } = require('node:path');

const command = resolve(process.argv[2]);
const folder = mkdtempSync(join(tmpdir(), 'catchlight-'));
const picture = ['-o', join(folder, 'teapot.png'), '--size', '64', '--backend', 'cpu', '--quiet'];
process.argv.splice(2, 1, 'render', 'examples/teapot.obj', ...picture);
const { script } = require(join(command, 'catchlight.cjs'));
process.on('exit', () => {
  writeFileSync(join(command, 'main.cjs.cache'), script.createCachedData());
  rmSync(folder, { recursive: true });
});
