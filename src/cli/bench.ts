import type { Command } from 'commander';
import { checkJobOptions } from '../node/batch/plan.ts';
import { benchmark, createRenderer, stageScene } from '../node/index.ts';
import { addDrawingFlags } from './flags.ts';
import { print, readStandardInput, warn } from './terminal.ts';
import * as values from './values.ts';

export function addBenchCommand(program: Command): void {
  const command = program
    .command('bench')
    .description('Time steady frames, each drawn in full to pixels in memory')
    .argument('<input>', 'a model, a scene file, or - for standard input')
    .option('--frames <count>', 'how many to time', values.number, 30)
    .option('--json', 'print JSON');
  const drawing = addDrawingFlags(command);

  command.action(async (input: string, { frames, json }: { frames: number; json?: boolean }) => {
    const { backend, threads, supersample, ...options } = drawing();
    checkJobOptions({ ...options, supersample });
    const renderer = await createRenderer({ backend, threads, blocking: true });
    const source = input === '-' ? await readStandardInput() : input;
    const { scene, shots } = await stageScene(source, options, { otherVariants: false, onWarning: warn });
    const result = await benchmark(renderer, scene, {
      camera: shots[0].camera,
      frames,
      supersample,
      budget: options.budget,
    });
    renderer.dispose();
    const milliseconds = (value: number): string => `${value.toFixed(2)} ms`;
    print(json, result, {
      renderer: result.description,
      frames: `${result.frames} of ${result.width}x${result.height}`,
      median: `${milliseconds(result.medianMs)} (${(1000 / result.medianMs).toFixed(1)} a second)`,
      fastest: milliseconds(result.minMs),
      slowest: milliseconds(result.maxMs),
      first: milliseconds(result.firstMs),
    });
  });
}
