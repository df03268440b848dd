import type { Command } from 'commander';
import { loadScene, summarize, type Vector3 } from '../node/index.ts';
import { addBudgetFlags, addFlags, READING } from './flags.ts';
import { print, readStandardInput, warn } from './terminal.ts';

const SIGNIFICANT_DIGITS = 7;

export function addInfoCommand(program: Command): void {
  const command = program
    .command('info')
    .description('Count and measure what a file holds, in its own units and axes')
    .argument('<input>', 'a model, a scene file, or - for standard input')
    .option('--json', 'print JSON');
  const reading = addFlags(command, 'Input', READING);
  const budget = addBudgetFlags(command);

  command.action(async (input: string, { json }: { json?: boolean }) => {
    const source = input === '-' ? await readStandardInput() : input;
    // Calling +Y up leaves the model unturned.
    const options = { ...reading(), budget: budget(), up: 'y', otherVariants: false, onWarning: warn } as const;
    const summary = summarize(await loadScene(source, options));
    const { min, max, cameras, animations, variants, ...counts } = summary;
    const extent = min && max && ([max[0] - min[0], max[1] - min[1], max[2] - min[2]] as const);
    print(json, summary, {
      ...counts,
      min: coordinates(min),
      max: coordinates(max),
      size: coordinates(extent),
      cameras: numbered(cameras),
      animations: numbered(animations.map(({ name, duration }) => `${name} (${rounded(duration)} s)`)),
      variants: numbered(variants),
    });
  });
}

function rounded(value: number): number {
  return Number(value.toPrecision(SIGNIFICANT_DIGITS));
}

function coordinates(vector: Vector3 | null): string {
  return vector?.map(rounded).join(', ') ?? 'none';
}

function numbered(names: readonly string[]): string {
  return names.map((name, index) => `${index}: ${name.trim() || 'unnamed'}`).join(', ') || 'none';
}
