import { expect, it } from 'vitest';
import type { LoadContext, SourceFile } from '../../src/formats/context.ts';
import { memoryFile } from '../../src/formats/memory-files.ts';
import { readModelOrScene } from '../../src/formats/read.ts';
import { CatchlightError } from '../../src/node/index.ts';
import { LoadBudget } from '../../src/scene/budget.ts';
import { bytesOf, TRIANGLE } from './support.ts';
import { writePlyElements, XYZ } from './writers.ts';

/** What the first of the files, and those that it opens, say that they name. */
async function mentionsIn(files: Record<string, string | Uint8Array>): Promise<string[]> {
  const mentioned: string[] = [];
  const open = async (name: string): Promise<SourceFile> => {
    if (!files[name]) throw new CatchlightError('not-found', name);
    return {
      ...memoryFile(bytesOf(files[name]), { name, key: name, sibling: open }),
      mentions: (path) => mentioned.push(path),
    };
  };
  const context = { budget: new LoadBudget(), warn: () => {}, pause: async () => {} } as unknown as LoadContext;
  await readModelOrScene(await open(Object.keys(files)[0]), context);
  return mentioned.sort();
}

it('a material library mentions the files of skipped, overruled and unused statements', async () => {
  const library =
    'newmtl m\nKd 1 1 1\ndisp -mm 0 1 a.png\nrefl -type cube_top b.png\nrefl -type cube_left c d.png\nnewmtl unused\nmap_Kd e%20f.png';
  const mentioned = await mentionsIn({
    'a.obj': `mtllib a.mtl gone.mtl\nusemtl m\n${TRIANGLE}f 1 2 3\n`,
    'a.mtl': library,
  });
  expect(mentioned).toEqual(['a.mtl', 'a.png', 'b.png', 'c d.png', 'e f.png', 'e%20f.png', 'gone.mtl']);
});

it('a PLY file mentions a texture that it has no coordinates for', async () => {
  const ply = writePlyElements('ascii', { vertex: [XYZ, [[0, 0, 0]]] }, ['comment TextureFile a.png']);
  expect(await mentionsIn({ 'a.ply': ply })).toEqual(['a.png']);
});

it('a scene file mentions the files of a node without copies', async () => {
  const node = { mesh: 'a.obj', material: { map: 'b.png', normalMap: { picture: 'c.png' } }, repeat: { count: 0 } };
  const scene = JSON.stringify({ title: 'no path', textures: { t: 'd.png' }, nodes: [node] });
  expect(await mentionsIn({ 's.json': scene })).toEqual(['a.obj', 'b.png', 'c.png', 'd.png']);
});
