import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, readdirSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, relative } from 'node:path';
import { buffer, text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import sharp from 'sharp';
import { onTestFinished } from 'vitest';

export const PROJECT = fileURLToPath(new URL('../..', import.meta.url));
export const COMMAND = join(PROJECT, 'dist/cli/catchlight.cjs');

/** Runs a program to its end. */
export async function run(program, args, { input = '', ...options } = {}) {
  const child = spawn(program, args, options);
  child.stdin.on('error', () => {}).end(input);
  const [bytes, stderr, [status]] = await Promise.all([buffer(child.stdout), text(child.stderr), once(child, 'close')]);
  return { status, bytes, stdout: bytes.toString(), stderr };
}

/** A folder that holds `files` and lasts for one test, in which the built command can be run. */
export function workshop(files = {}) {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'catchlight-')));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  const path = (name) => join(folder, name);
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(path(name)), { recursive: true });
    writeFileSync(path(name), content);
  }
  return {
    folder,
    path,
    /** The arguments are a list, or a line to split at spaces. */
    catchlight: (args, options) =>
      run(process.execPath, [COMMAND, ...(Array.isArray(args) ? args : args.split(' '))], { cwd: folder, ...options }),
    picture: (name) => decode(path(name)),
    list: (name = '.') =>
      readdirSync(path(name), { recursive: true, withFileTypes: true })
        .filter((entry) => entry.isFile())
        .map((entry) => relative(path(name), join(entry.parentPath, entry.name)))
        .sort(),
  };
}

export async function decode(source) {
  const { data, info } = await sharp(source).ensureAlpha().raw().toBuffer({ resolveWithObject: true });
  const { width, height } = info;
  return { width, height, data, at: (x, y) => [...data.subarray((y * width + x) * 4, (y * width + x + 1) * 4)] };
}

/** The box around the pixels with at least that alpha. */
export function coverage({ width, data }, alpha = 128) {
  const box = { left: Infinity, right: -Infinity, top: Infinity, bottom: -Infinity };
  for (let i = 0; i < data.length / 4; i++) {
    if (data[i * 4 + 3] < alpha) continue;
    box.left = Math.min(box.left, i % width);
    box.right = Math.max(box.right, (i % width) + 1);
    box.top = Math.min(box.top, Math.floor(i / width));
    box.bottom = Math.floor(i / width) + 1;
  }
  return { ...box, width: box.right - box.left, height: box.bottom - box.top };
}

const BOX_FACES = [
  [0, 4, 6, 2],
  [1, 3, 7, 5],
  [0, 1, 5, 4],
  [2, 6, 7, 3],
  [0, 2, 3, 1],
  [4, 5, 7, 6],
];

/** A box of that size around the origin, as the text of an OBJ, PLY or STL file. */
export function boxFile(format = 'obj', size = [2, 2, 2]) {
  const corners = Array.from({ length: 8 }, (_, i) =>
    size.map((side, axis) => (((i >> axis) & 1) - 0.5) * side).join(' '),
  );
  const triangles = BOX_FACES.flatMap(([a, b, c, d]) => [
    [a, b, c],
    [a, c, d],
  ]);
  const facet = (triangle) =>
    `facet normal 0 0 0\nouter loop\n${triangle.map((i) => `vertex ${corners[i]}\n`).join('')}endloop\nendfacet`;
  const lines = {
    obj: [...corners.map((xyz) => `v ${xyz}`), ...BOX_FACES.map((face) => `f ${face.map((i) => i + 1).join(' ')}`)],
    stl: ['solid box', ...triangles.map(facet), 'endsolid box'],
    ply: [
      'ply\nformat ascii 1.0\nelement vertex 8\nproperty float x\nproperty float y\nproperty float z',
      'element face 6\nproperty list uchar int vertex_indices\nend_header',
      ...corners,
      ...BOX_FACES.map((face) => `4 ${face.join(' ')}`),
    ],
  };
  return `${lines[format].join('\n')}\n`;
}
