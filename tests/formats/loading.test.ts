import { execFileSync } from 'node:child_process';
import { createReadStream, openAsBlob, symlinkSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { gzipSync } from 'node:zlib';
import { describe, expect, it } from 'vitest';
import { LIMITS, loadModel, loadScene, measure } from '../../src/node/index.ts';
import { failure, folderWith, loadFiles, matches, pixel, TRIANGLE } from './support.ts';
import { grid, WRITERS, writeBinaryStl, writeObj } from './writers.ts';

const SQUARE = writeObj(grid(1));
const LARGE = writeObj(grid(300));

describe('sources', () => {
  it.each([
    ['a path', (path) => path],
    ['a file URL', (path) => pathToFileURL(path)],
    ['an ArrayBuffer', () => Uint8Array.from(SQUARE).buffer],
    ['part of a buffer', () => Buffer.concat([Buffer.alloc(3), SQUARE]).subarray(3)],
    ['a Blob', (path) => openAsBlob(path)],
    ['a Node stream', (path) => createReadStream(path, { highWaterMark: 7 })],
    ['a web stream', () => new Blob([SQUARE]).stream()],
  ])('loads %s', async (_, sourceOf) => {
    const path = join(folderWith({ 'a #1 é.obj': SQUARE }), 'a #1 é.obj');
    expect(measure(await loadScene(await sourceOf(path))).triangles).toBe(2);
  });

  /** Fills one array again and again. */
  async function* inPieces(bytes: Uint8Array) {
    const piece = new Uint8Array(100_003);
    for (let at = 0; at < bytes.length; at += piece.length) {
      const part = bytes.subarray(at, at + piece.length);
      piece.set(part);
      yield piece.subarray(0, part.length);
    }
  }

  it.each([
    ['a Blob', (bytes: Uint8Array<ArrayBuffer>) => new Blob([bytes])],
    ['a stream', inPieces],
  ])('keeps the bytes of a long file in order, from %s', async (_, sourceOf) => {
    const shape = grid(270, (x, y) => Math.fround(Math.sin(x * y)));
    const bytes = new Uint8Array(writeBinaryStl(shape));
    expect(bytes.length).toBeGreaterThan(6 * 2 ** 20);
    expect(matches((await loadModel(sourceOf(bytes))).root.mesh, shape)).toBe(true);
  });

  it('loads a File among the others that were picked', async () => {
    const files = [new File([`mtllib A.mtl\nusemtl m\n${SQUARE}`], 'a.obj'), new File(['newmtl m\nKd 1 0 0'], 'a.mtl')];
    expect((await loadModel(files[0], { files })).root.children[0].material.diffuse).toEqual([1, 0, 0]);
  });

  it.each([
    [gzipSync(SQUARE), 'unpack it'],
    [Buffer.from(`\uFEFF${SQUARE}`, 'utf16le'), 'UTF-16'],
    ['version https://git-lfs.github.com/spec/v1\n', 'Git LFS pointer'],
    ['<!DOCTYPE html><title>404</title>', 'a web page'],
    ['PK\x03\x04', 'ZIP archive'],
  ])('names the mistake in wrong file %#', async (contents, cause) => {
    expect(await failure(loadFiles({ 'a.obj': contents }))).toMatch(new RegExp(`^unknown-format: a.obj: .*${cause}`));
  });

  it('refuses what is missing, no file, too large or no source', async () => {
    const folder = folderWith({ 'huge.stl': '', 'notes.txt': 'hello' });
    truncateSync(join(folder, 'huge.stl'), LIMITS.inputBytes + 1);
    expect(await failure(loadScene(join(folder, 'gone.obj')))).toMatch(/^not-found: .*gone.obj/);
    expect(await failure(loadScene(folder))).toMatch(/^io: .*a folder/);
    expect(await failure(loadScene(join(folder, 'huge.stl')))).toMatch(/^limit: the size of .*huge.stl/);
    expect(await failure(loadScene(join(folder, 'notes.txt')))).toMatch(/^unknown-format/);
    expect(await failure(loadScene(42))).toMatch(/^invalid-argument/);
    expect(await failure(loadScene('file://host/%'))).toMatch(/^invalid-argument/);
  });

  it('reports a stream that fails', async () => {
    expect(await failure(loadScene(createReadStream(join(folderWith({}), 'gone'))))).toMatch(/^io: the input: ENOENT/);
  });
});

describe('options', () => {
  it.each([
    [undefined, 2],
    ['z', 2],
    ['y', 1],
    ['x', 0],
    ['-x', 0],
    ['-y', 1],
    ['-z', 2],
  ])('turns an STL model with up %s', async (up, axis) => {
    const points = [
      [1, 2, 3],
      [1, 2, 3],
      [1, 2, 3],
    ];
    const { bounds } = measure(await loadScene(writeBinaryStl({ points, faces: [[0, 1, 2]] }), { up }));
    expect(bounds.max[1]).toBeCloseTo((axis + 1) * (up?.startsWith('-') ? -1 : 1));
  });

  it('says when there is no such camera', async () => {
    expect(await failure(loadScene(SQUARE, { name: 'a.obj', camera: 0 }))).toContain('a.obj has none');
  });

  it('reports progress in order, up to the whole', async () => {
    const calls = [];
    await loadScene(LARGE, { onProgress: (loaded) => calls.push(loaded) });
    expect(calls.length).toBeGreaterThan(3);
    expect([calls.toSorted((a, b) => a - b), calls.at(-1)]).toEqual([calls, LARGE.length]);
  });

  it('stops reading when it is aborted', async () => {
    const controller = new AbortController();
    let furthest = 0;
    const onProgress = (loaded) => {
      furthest = loaded;
      if (loaded > 1e6) controller.abort();
    };
    await expect(loadScene(LARGE, { signal: controller.signal, onProgress })).rejects.toMatchObject({
      name: 'AbortError',
    });
    await loadScene(LARGE);
    expect(furthest).toBeLessThan(LARGE.length / 2);
  });

  it('is aborted while a stream is silent', async () => {
    const loading = loadScene(new ReadableStream(), { signal: AbortSignal.timeout(1) });
    await expect(loading).rejects.toMatchObject({ name: 'TimeoutError' });
  });

  it('keeps loads that run at once apart', async () => {
    const shape = (i) => grid(20, (x, y) => ((x * y) % 3) * i);
    const files = [...Object.entries(WRITERS), ...Object.entries(WRITERS)].map(([name, write], i) => ({
      [name]: write(shape(i)),
    }));
    for (const [i, { mesh }] of (await Promise.all(files.map((file) => loadFiles(file)))).entries()) {
      expect(matches(mesh, shape(i))).toBe(true);
    }
  });
});

describe('the files that a model names', async () => {
  const [INSIDE, OUTSIDE] = [await pixel(1, 0, 0), await pixel(2, 0, 0)];
  const MODEL = `mtllib a.mtl\nusemtl m\n${TRIANGLE}f 1 2 3\n`;

  /** The red of the texture that `reference` leads to, or else the warning. */
  async function follow(reference, files = {}, { prepare, root } = {}) {
    const folder = folderWith({
      'model/a.obj': MODEL,
      'private/secret.png': OUTSIDE,
      'model-2/secret.png': OUTSIDE,
      ...files,
    });
    writeFileSync(join(folder, 'model/a.mtl'), `newmtl m\nmap_Kd ${reference.replace('$TOP', folder)}`);
    prepare?.(folder);
    const warnings = [];
    const options = { root: root && join(folder, root), onWarning: (message) => warnings.push(message) };
    const model = await loadModel(join(folder, 'model/a.obj'), options);
    return model.root.children[0].material.map?.picture.data[0] ?? warnings.join();
  }

  it.each([
    ['maps\\..\\Maps\\É.PNG', 'model/maps/e\u0301.png'],
    ['wood.png', 'model/Textures/wood.png'],
    ['old/wood.png', 'model/wood.png'],
    ['D:\\work\\deep\\down\\wood.png', 'model/deep/down/wood.png'],
    ['../elsewhere/wood.png', 'model/wood.png'],
    ['$TOP/model/wood.png', 'model/wood.png'],
    ['$TOP/private/secret.png', 'model/secret.png'],
    ['https://example.invalid/wood.png', 'model/wood.png'],
  ])('finds %s at %s', async (reference, path) => {
    expect(await follow(reference, { [path]: INSIDE })).toBe(1);
  });

  it('picks the namesake whose path ends alike, and does not guess between equals', async () => {
    const files = { 'model/oak/wood.png': INSIDE, 'model/elm/wood.png': OUTSIDE };
    expect(await follow('C:/jo/oak/wood.png', files)).toBe(1);
    const equals = { 'model/maps/wood.png': INSIDE, 'model/images/wood.png': OUTSIDE };
    expect(await follow('C:/jo/wood.png', equals)).toContain('several other files have that name');
    expect(await follow('wood.png', { 'model/other model/wood.png': OUTSIDE })).toContain('was not found');
  });

  it.each([
    '../private/secret.png',
    '..\\model-2\\secret.png',
    '$TOP/private/secret.png',
    'a/../../private/secret.png',
  ])('refuses %s until the root is widened', async (reference) => {
    expect(await follow(reference)).toMatch(/outside the model's folder.*--root DIR/);
    expect(await follow(reference, {}, { root: '.' })).toBe(2);
  });

  it('follows links within the folder, and not out of it', async () => {
    const link = (target, name) => ({ prepare: (folder) => symlinkSync(target, join(folder, 'model', name)) });
    expect(await follow('link.png', { 'model/wood.png': INSIDE }, link('wood.png', 'link.png'))).toBe(1);
    expect(await follow('link.png', {}, link('../private/secret.png', 'link.png'))).toContain('--root DIR');
    expect(await follow('maps/secret.png', {}, link('../private', 'maps'))).toContain('--root DIR');
    expect(await follow('maps/SECRET.png', {}, link('../private', 'maps'))).toContain('not found');
    expect(await follow('loop.png', {}, link('loop.png', 'loop.png'))).toContain('not found');
  });

  it('does not wait on a pipe', async () => {
    const prepare = (folder) => execFileSync('mkfifo', [join(folder, 'model/pipe.png')]);
    expect(await follow('pipe.png', {}, { prepare })).toContain('a pipe');
  });

  it('gives bytes no folder but the root, whatever they are called', async () => {
    const folder = folderWith({ 'a.mtl': 'newmtl m\nKd 1 0 0' });
    const name = join(folder, 'a.obj');
    expect(await failure(loadModel(Buffer.from(MODEL), { name, strict: true }))).toContain('--root DIR');
    const opened = [];
    await loadModel(Buffer.from(MODEL), { root: folder, strict: true, onFile: (path) => opened.push(path) });
    expect(opened).toEqual([join(folder, 'a.mtl')]);
  });
});
