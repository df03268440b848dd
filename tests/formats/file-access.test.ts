import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import fc from 'fast-check';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { openSource as openOnTheWeb } from '../../src/browser/files.ts';
import { openAmong } from '../../src/formats/memory-files.ts';
import { bytesOfName, escapeName, nameFromBytes, unescapeName } from '../../src/formats/name-bytes.ts';
import { openSource } from '../../src/node/files.ts';
import { loadScene, saveScene } from '../../src/node/index.ts';
import { systemPath } from '../../src/node/system-paths.ts';
import { bytesOf, folderWith, pixel, TRIANGLE } from './support.ts';

/** Each file holds its own path, so its text says which was found. */
const contentsOf = (path: string) => bytesOf(escapeName(path));

async function outcomeOf(opening): Promise<string> {
  return opening.then(
    async (file) => unescapeName(new TextDecoder().decode(await file.bytes())),
    (error) => `${error.code}: ${error.message}`,
  );
}

function onDisk(paths: string[]): string {
  const folder = folderWith({});
  for (const path of paths) {
    mkdirSync(systemPath(dirname(join(folder, path))), { recursive: true });
    writeFileSync(systemPath(join(folder, path)), contentsOf(path));
  }
  return folder;
}

const OPENERS = {
  'on a disk': (model: string, paths: string[]) => openSource(join(onDisk([model, ...paths]), model)),
  'in a dropped folder': (model: string, paths: string[]) =>
    openAmong(new Map([model, ...paths].map((path) => [path, contentsOf(path)])), model, {}),
};

describe.each(Object.entries(OPENERS))('%s', (_, open) => {
  const follow = async (reference: string, paths: string[], model = 'a.obj') =>
    outcomeOf((await open(model, paths)).sibling(reference));

  test.each(['.env', '.config/token', 'maps/.secret.png', 'maps/../.env', '.CONFIG\\token'])(
    '%s is refused, whether or not it exists',
    async (reference) => {
      const refusal = await follow(reference, ['.env', '.config/token', 'maps/.secret.png']);
      expect(refusal).toMatch(/^forbidden-path: .* hidden/);
      expect((await follow(reference, [])).split('names')[1]).toBe(refusal.split('names')[1]);
    },
  );

  test.each(['C:/jo/.env', 'C:/jo/.config/token', 'token', '\udce9env'])(
    'no search for %j finds what is hidden',
    async (reference) => {
      expect(await follow(reference, ['.env', '.config/token'])).toMatch(/^(not-found|forbidden-path)/);
    },
  );

  test('a model that lies in a hidden folder reads its neighbours', async () => {
    expect(await follow('maps/a.png', ['.cache/m/maps/a.png'], '.cache/m/.a.obj')).toBe('.cache/m/maps/a.png');
  });

  test.each([
    ['C:/x/passport.png', 'passport.png'],
    ['C:/x/passport.png', 'Textures/passport.png'],
    ['C:/x/passport.png', 'x/passport.png'],
    ['C:/jo/oak/bark/a.png', 'oak/bark/a.png'],
    ['C:/jo/oak/a.png', 'textures/oak/a.png'],
    ['/home/jo/.cache/a.png', 'a.png'],
  ])('%s finds %s', async (reference, path) => {
    expect(await follow(reference, [path])).toBe(path);
  });

  test.each([
    'C:/x/passport.png',
    'C:/private/passport.png',
    '../passport.png',
    'https://example.invalid/passport.png',
  ])("%s does not find another person's file", async (reference) => {
    expect(await follow(reference, ['otheruser/private/passport.png'])).toMatch(/^(not-found|forbidden-path)/);
  });

  test.each([
    ['Windows-1252', 't\xfcr_gr\xfcn.png', 'Tür_grün.png'],
    ['Windows-1252, on macOS', 'caf\xe9.png', 'cafe\u0301.png'],
    ['Windows-1251', '\xe4\xf3\xe1.png', 'дуб.png'],
    ['Shift JIS', '\x83\x65\x83\x4e.png', 'テク.png'],
    ['GBK, where some bytes happen to be UTF-8', '\xc4\xbe\xce\xc6.png', '木纹.png'],
    ['a folder', 'h\xf6lzer\\a.png', 'hölzer/a.png'],
  ])('a name in a code page finds its file: %s', async (_, bytes, path) => {
    expect(await follow(nameFromBytes(bytes), [path, 'tor_gran.png', 'cafe.png', 'oak.png'])).toBe(path);
  });

  test("a file's own name may be in a code page, and the same bytes win", async () => {
    const [umlaut, accent] = [nameFromBytes('t\xfcr.png'), nameFromBytes('t\xe9r.png')];
    expect(await follow('tür.png', [umlaut])).toBe(umlaut);
    expect(await follow(umlaut, [accent, umlaut, 'tür.png'])).toBe(umlaut);
  });

  test('letters are not guessed', async () => {
    expect(await follow('tür.png', ['tör.png'])).toMatch(/^not-found/);
    expect(await follow(nameFromBytes('t\xfcr.png'), ['tür.png', 'tör.png'])).toMatch(/"t\uFFFDr.png".*several/);
  });
});

test('a link does not lead to a hidden file, and a root opens a hidden folder', async () => {
  const folder = onDisk(['a.obj', '.config/token']);
  symlinkSync('.config/token', join(folder, 'a.bin'));
  const follow = async (reference: string, root?: string) =>
    outcomeOf((await openSource(join(folder, 'a.obj'), { root })).sibling(reference));
  expect(await follow('a.bin')).toMatch(/^forbidden-path: .*hidden/);
  expect(await follow('.config/token', folder)).toMatch(/^forbidden-path/);
  expect(await follow('.config/token', join(folder, '.config'))).toBe('.config/token');
});

test('any bytes come back from a name, and from its URL', () => {
  fc.assert(
    fc.property(fc.uint8Array(), fc.string({ unit: 'grapheme' }), (junk, text) => {
      const bytes = Buffer.concat([junk, Buffer.from(text)]).toString('latin1');
      expect(bytesOfName(nameFromBytes(bytes))).toBe(bytes);
      expect(unescapeName(escapeName(nameFromBytes(bytes)))).toBe(nameFromBytes(bytes));
      expect(nameFromBytes(Buffer.from(text).toString('latin1'))).toBe(text);
    }),
  );
});

describe('on the web', () => {
  afterEach(() => vi.unstubAllGlobals());

  /** The paths that a model asks its server for, which has none of them. */
  async function requestsFor(reference: string, model = '/m/a.obj'): Promise<string[]> {
    const asked: string[] = [];
    vi.stubGlobal('location', { href: 'https://site.invalid/' });
    vi.stubGlobal(
      'fetch',
      async ({ pathname }: URL) => new Response('v', { status: asked.push(pathname) > 1 ? 404 : 200 }),
    );
    await outcomeOf((await openOnTheWeb(model, {})).sibling(reference));
    return asked.slice(1);
  }

  test.each(['.env', '../.env', '/.env', 'https://site.invalid/%2eenv', 'https://site.invalid/m%2f.env'])(
    '%s is not fetched',
    async (reference) => {
      expect(
        (await requestsFor(reference)).filter((path) => /\/\.env/.test(unescapeName(path)) && !path.includes('%25')),
      ).toEqual([]);
    },
  );

  test('a hidden folder is entered only on the way to the model', async () => {
    expect(await requestsFor('.git/config')).toEqual(['/m/config']);
    expect((await requestsFor('../maps/a.png', '/.cache/m/a.obj'))[0]).toBe('/.cache/maps/a.png');
  });

  test('a name in a code page is asked for by its bytes', async () => {
    expect(await requestsFor(nameFromBytes('t\xfcr.png'))).toEqual(['/m/t%FCr.png']);
  });
});

describe('a saved scene embeds only what loaded', async () => {
  const [SECRET, PICTURE] = ['password=1234\n', await pixel(1, 2, 3)];

  async function embedded(files): Promise<string[]> {
    const folder = folderWith({ ...files, '.env': SECRET, 'notes.txt': SECRET, 'wood.png': PICTURE });
    const scene = await loadScene(join(folder, Object.keys(files)[0]), { onWarning: () => {} });
    return Object.keys(JSON.parse(await saveScene(scene, { embed: true })).files).sort();
  }

  test('from an OBJ file', async () => {
    const files = {
      'a.obj': `mtllib a.mtl\nmtllib notes.txt\nusemtl m\n${TRIANGLE}f 1 2 3\n`,
      'a.mtl': 'newmtl m\nmap_Kd .env\nmap_Ks notes.txt\nmap_Ke wood.png\n',
    };
    expect(await embedded(files)).toEqual(['1/a.mtl', '1/a.obj', '1/wood.png']);
  });

  test('from a glTF file', async () => {
    const gltf = {
      asset: { version: '2.0' },
      scenes: [{ nodes: [0] }],
      nodes: [{ mesh: 0 }],
      meshes: [{ primitives: [{ attributes: { POSITION: 0, TEXCOORD_0: 1 }, material: 0 }] }],
      materials: [
        {
          pbrMetallicRoughness: { baseColorTexture: { index: 0 } },
          emissiveTexture: { index: 1 },
          emissiveFactor: [1, 1, 1],
        },
      ],
      textures: [{ source: 0 }, { source: 1 }],
      images: [{ uri: 'notes.txt' }, { uri: 'wood.png' }],
      accessors: ['VEC3', 'VEC2'].map((type) => ({ bufferView: 0, componentType: 5126, count: 3, type })),
      bufferViews: [{ buffer: 0, byteLength: 36 }],
      buffers: [{ uri: 'a%20b.bin', byteLength: 36 }],
    };
    const files = { 'a.gltf': JSON.stringify(gltf), 'a b.bin': Float32Array.of(0, 0, 0, 1, 0, 0, 0, 1, 0) };
    expect(await embedded(files)).toEqual(['1/a b.bin', '1/a.gltf', '1/wood.png']);
  });
});
