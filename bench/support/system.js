import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const BENCH = fileURLToPath(new URL('..', import.meta.url));
export const ROOT = join(BENCH, '..');

/** Something that is not installed. It is reported with the line that installs it, and is no failure. */
export class Missing extends Error {
  constructor(what, install) {
    super(`${what} is not installed: ${install}`);
  }
}

/** The path of the first of these programs that is on the PATH. */
export function findProgram(names, debianPackage) {
  const folders = (process.env.PATH ?? '').split(delimiter);
  const found = names.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
  if (!found) throw new Missing(names[0], `sudo apt-get install ${debianPackage}`);
  return found;
}

export const readJson = (...path) => JSON.parse(readFileSync(join(...path), 'utf8'));

export const PEER_VERSIONS = readJson(BENCH, 'package.json').dependencies;

function isInstalled([name, version]) {
  const manifest = join(BENCH, 'node_modules', name, 'package.json');
  return existsSync(manifest) && readJson(manifest).version === version;
}

export function installPeers() {
  if (Object.entries(PEER_VERSIONS).every(isInstalled)) return;
  console.error('Installing the peers under bench/');
  const options = {
    cwd: BENCH,
    stdio: ['ignore', process.stderr, process.stderr],
    shell: process.platform === 'win32',
  };
  execFileSync('npm', ['ci', '--ignore-scripts', '--no-audit', '--no-fund'], options);
}

/** Does the work for each key once. */
export function remembered(work) {
  const results = new Map();
  return (...key) => {
    const text = JSON.stringify(key);
    if (!results.has(text)) results.set(text, work(...key));
    return results.get(text);
  };
}
