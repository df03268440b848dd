// Collects the licences of the libraries that are bundled into dist/.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';

const BUNDLED = [
  'commander',
  'earcut',
  'gl-matrix',
  'jsonc-parser',
  'leven',
  'meshoptimizer',
  'mikktspace',
  'preact',
  'three',
  'valibot',
];

/** Their packages hold no licence file of their own. */
const APACHE = ['Draco, copyright The Draco Authors', 'Basis Universal, copyright Binomial LLC'];

/** It comes inside three.js, which holds only a link to its licence. */
const FFLATE = 'Copyright (c) Arjun Barrett. MIT License, in the same words as three.js above.';

function licenseOf(name) {
  const file = readdirSync(`node_modules/${name}`).find((entry) => /^licen[cs]e/i.test(entry));
  return readFileSync(`node_modules/${name}/${file}`, 'utf8').trim();
}

export function writeLicenses(path) {
  const sections = [
    ...BUNDLED.map((name) => `## ${name}\n\n${licenseOf(name)}`),
    `## fflate\n\n${FFLATE}`,
    // TypeScript is under the same licence, whose text names no holder.
    `## ${APACHE.join('; ')}\n\n${licenseOf('typescript')}`,
  ];
  writeFileSync(path, `# Bundled libraries\n\n${sections.join('\n\n')}\n`);
}
