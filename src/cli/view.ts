import { type Command, InvalidArgumentError } from 'commander';
import { addFlags, LOADING } from './flags.ts';

/** The command that opens an address in the user's browser, where it is not `xdg-open`. */
const OPENERS: Partial<Record<NodeJS.Platform, string>> = { darwin: 'open', win32: 'explorer' };
const HIGHEST_PORT = 65_535;

function port(text: string): number {
  if (/^\d+$/.test(text) && Number(text) <= HIGHEST_PORT) return Number(text);
  throw new InvalidArgumentError(`Expected a port from 0 to ${HIGHEST_PORT}.`);
}

async function openInBrowser(url: string): Promise<void> {
  const { spawn } = await import('node:child_process');
  const opener = spawn(OPENERS[process.platform] ?? 'xdg-open', [url], { stdio: 'ignore', detached: true });
  // Where there is no desktop, the address that was printed has to do.
  opener.on('error', () => undefined).unref();
}

export function addViewCommand(program: Command): void {
  const command = program
    .command('view')
    .description('Open the viewer and lighting lab in a browser')
    .argument('[input]', 'a model or a scene file, which is loaded again whenever it changes')
    .option('--port <number>', 'the port on 127.0.0.1; 0 takes any that is free', port)
    .option('--no-open', 'only print the address');
  const loading = addFlags(command, 'Input', LOADING);

  command.action(async (input: string | undefined, flags: { port?: number; open: boolean }) => {
    const [{ serveViewer }, { ViewedFile }] = await Promise.all([import('./view-server.ts'), import('./view-file.ts')]);
    const url = await serveViewer(
      input === undefined ? undefined : await ViewedFile.open(input, loading()),
      flags.port,
    );
    process.stderr.write(`Catchlight is at ${url} (Ctrl+C stops it)\n`);
    if (flags.open && process.stdout.isTTY) await openInBrowser(url);
  });
}
