import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { findProgram, ROOT, readJson } from './system.js';

/** Reading extra certificates would add tens of milliseconds to each start of Node. */
const ENVIRONMENT = { ...process.env, NODE_EXTRA_CA_CERTS: undefined };

export const catchlight = (...words) => [
  process.execPath,
  join(ROOT, readJson(ROOT, 'package.json').bin.catchlight),
  ...words,
];

/** Runs a command, and gives its output and how long it took. */
export async function execute([program, ...words], variables = {}) {
  const start = performance.now();
  const options = { env: { ...ENVIRONMENT, ...variables } };
  const output = await promisify(execFile)(program, words.map(String), options).catch((cause) => {
    throw new Error(cause.stderr?.trim().split('\n').at(-1) || cause.message, { cause });
  });
  return { ...output, ms: performance.now() - start };
}

/** Also gives the peak resident memory, in megabytes. */
export async function executeWeighed(command, variables) {
  const { ms, stderr } = await execute([findProgram(['gtime', 'time'], 'time'), '-f', '\n%M', ...command], variables);
  const kibibytes = Number(stderr.trim().split('\n').at(-1));
  return { ms, megabytes: (kibibytes * 1024) / 1e6 };
}

/** The variables that give F3D a screen, and `close`. It has the desktop's where there is one, with its GPU. */
export async function openDisplay() {
  if (process.platform !== 'linux' || process.env.DISPLAY) return { label: 'on the desktop', close() {} };
  const words = ['-displayfd', '1', '-screen', '0', '1280x1024x24', '-nolisten', 'tcp'];
  const server = spawn(findProgram(['Xvfb'], 'xvfb'), words, { stdio: ['ignore', 'pipe', 'ignore'] });
  const [number] = await once(server.stdout, 'data', { signal: AbortSignal.timeout(30_000) });
  return { label: 'under Xvfb', variables: { DISPLAY: `:${String(number).trim()}` }, close: () => server.kill() };
}
