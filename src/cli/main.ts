import { Command, CommanderError } from 'commander';
import { version } from '../../package.json';
import { CatchlightError } from '../node/index.ts';
import { addBenchCommand } from './bench.ts';
import { addInfoCommand } from './info.ts';
import { addRenderCommand } from './render.ts';
import { complain, STATUS } from './terminal.ts';
import { addViewCommand } from './view.ts';

const EXAMPLES = `
Examples:
  catchlight render teapot.obj -o teapot.png
  catchlight render models -o 'thumbs/{name}.png' --size 256
  catchlight info teapot.obj
  catchlight render --help`;

const program = new Command('catchlight')
  .description('Draws 3D models and scenes, on any CPU or on WebGPU')
  .version(version)
  .addHelpText('after', EXAMPLES)
  .configureOutput({ outputError: (text, write) => write(text.replace(/^error:/, 'catchlight:')) })
  .exitOverride();
addRenderCommand(program);
addInfoCommand(program);
addBenchCommand(program);
addViewCommand(program);

function fail(error: Error): void {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? 0 : STATUS.wrongCall;
    return;
  }
  complain(error.message);
  const wrongCall = error instanceof CatchlightError && error.code === 'invalid-argument';
  process.exitCode = wrongCall ? STATUS.wrongCall : STATUS.cannotDraw;
}

// Such as standard output being closed by whatever reads it.
process.on('uncaughtException', (error) => {
  fail(error);
  process.exit();
});
program.parseAsync().catch(fail);
