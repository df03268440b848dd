import { describe, expect, it } from 'vitest';
import { measure } from '../../src/node/index.ts';
import { corners, expectNear, failure, loadFiles, pixel, signedAreas, TRIANGLE } from './support.ts';

const obj = (text, options) => loadFiles({ 'a.obj': text }, options);
const SQUARE = 'v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\n';

describe('OBJ geometry', () => {
  it.each([
    ['upper case and tabs', 'V\t0 0 0\nV\t1 0 0\n  v 0 1 0\nF\t1\t2\t3\n'],
    ['returns alone', 'v 0 0 0\rv 1 0 0\rv 0 1 0\rf 1 2 3\r'],
    ['a byte-order mark and no last line end', `\uFEFF${TRIANGLE}f 1 2 3`],
    ['comments', '# C:\\models\\\nv 0 0 0 # one\nv 1 0 0# two\n\nv 0 1 0\nf 1 2 3 #3\n'],
    ['continued lines', 'v 0 0 \\\r\n 0\nv 1\\ \n0 0\nv 0 1 0\nf 1 \\\n\\\n2 3\\\n'],
    ['other spellings of numbers', 'v -0 +0. .0\nv 0.1E+1 0e0 0D0\nv 0,000 1,0 0,0\nf 1 2 3\n'],
    ['weights', 'v 0 0 0 1\nv 1 0 0 1\nv 0 1 0 1\nf 1 2 3\n'],
    ['faces before their vertices', `f 1 2 3\n${TRIANGLE}`],
    ['indices of values that were dropped', `${TRIANGLE}f 1/1/1 2/2/2 3/3/3\n`],
    ['empty and zero indices', `${TRIANGLE}f 1// 2/0/0 3/\n`],
    ['an end-of-file mark', `${TRIANGLE}f 1 2 3\n\x1a`],
    ['an unused vertex far away', `${TRIANGLE}v 1e9 0 0\nf 1 2 3\n`],
  ])('reads %s', async (_, text) => {
    const { mesh, warnings } = await obj(text);
    expectNear(corners(mesh), [0, 0, 0, 1, 0, 0, 0, 1, 0]);
    expect([warnings, mesh.vertexCount]).toEqual([[], 3]);
  });

  it('cuts a concave polygon within its outline, from any corner and either way round, with its UVs', async () => {
    const outline = [
      [0, 0],
      [3, 0],
      [3, 3],
      [2, 3],
      [2, 1],
      [1, 1],
      [1, 3],
      [0, 3],
    ];
    const values =
      outline.map(([x, y]) => `v ${x} ${y} 0\n`).join('') +
      outline
        .map(([x, y]) => `vt ${x} ${y}\n`)
        .reverse()
        .join('');
    for (const sense of [1, -1]) {
      for (let start = 0; start < 8; start++) {
        const order = outline.map((_, i) => ((start + sense * i + 8) % 8) + 1);
        const { mesh } = await obj(`${values}f ${order.map((i) => `${i}/${9 - i}`).join(' ')}\n`);
        const areas = signedAreas(mesh).map((area) => area * sense);
        expect([areas.length, areas.every((area) => area >= 0), areas.reduce((a, b) => a + b)]).toEqual([6, true, 14]);
        expect(corners(mesh, 'uvs')).toEqual(corners(mesh).map(([x, y]) => [x, y]));
      }
    }
  });

  it('fills in the normals and UVs that faces leave out', async () => {
    const { mesh } = await obj(`${SQUARE}vn 2 0 0\nvn 0 0 0\nvt .5 .25\nf 1 2/1 3//1\nf 1//2 3 4/1/1\nf 1 2 3\n`);
    expectNear(
      corners(mesh, 'normals').map(([x]) => x),
      [0, 0, 1, 0, 0, 1, 0, 0, 0],
    );
    expectNear(
      corners(mesh, 'normals').map(([, , z]) => z),
      [1, 1, 0, 1, 1, 0, 1, 1, 1],
    );
    expectNear(
      corners(mesh, 'uvs').map(([u]) => u),
      [0, 0.5, 0, 0, 0, 0.5, 0, 0, 0],
    );
  });

  it('follows indices that start in step with the positions and then part from them', async () => {
    const { mesh } = await obj(
      `${TRIANGLE}vt 1\nvt 2\nvt 3\nf 1/1 2/2 3/3\nf 1 2 3\nf 1/3 2/2 3/1\nv 9 9 9\nf -1/-1 1/1 2/2\n`,
    );
    expect(corners(mesh, 'uvs').map(([u]) => u)).toEqual([1, 2, 3, 0, 0, 0, 3, 2, 1, 3, 1, 2]);
  });

  it.each([
    ['1 0.5 0', 0.21404],
    ['255 128 0', 0.21586],
  ])('takes the vertex colour %s as sRGB, under a white material', async (color, green) => {
    const { mesh, material } = await obj(`v 0 0 0\nv 1 0 0 ${color}\nv 0 1 0\nf 1 2 3\n`);
    expectNear(corners(mesh, 'colors'), [1, 1, 1, 1, 1, green, 0, 1, 1, 1, 1, 1]);
    expect(material.diffuse).toEqual([1, 1, 1]);
  });

  it('reads lines and points, and vertices alone as a cloud', async () => {
    const { nodes } = await obj(`${SQUARE}l 1 2 -1\np 3 4\n`);
    expect(nodes.map(({ mesh }) => [mesh.topology, corners(mesh).map(([x, y]) => `${x}${y}`)])).toEqual([
      ['lines', ['00', '10', '10', '01']],
      ['points', ['11', '01']],
    ]);
    expect(measure((await obj(SQUARE)).root)).toMatchObject({ points: 4, triangles: 0 });
  });

  it('makes a node of each object and group', async () => {
    const { nodes } = await obj(`${SQUARE}o left wing\nf 1 2 3\ng 7\nf 1 3 4\ng tail # end\nf 1 2 4\ng 7\nf 2 3 4\n`);
    expect(nodes.map(({ name, mesh }) => `${name}: ${mesh.primitiveCount}`)).toEqual([
      'left wing: 1',
      '7: 2',
      'tail: 1',
    ]);
  });

  it('keeps millimetres at map coordinates, and the normals of a model a nanometre across', async () => {
    const far = await obj('v 0 0 0\nv 5000000.001 7 0\nv 5000000.002 7 0\nv 5000000.001 7.001 0\nf 2 3 4\n');
    expectNear(
      corners(far.mesh).map(([x]) => x),
      [5000000.001, 5000000.002, 5000000.001],
      1e-8,
    );
    const tiny = await obj('v 0 0 0\nv 1e-9 0 0\nv 0 1e-9 0\nf 1 2 3\n');
    expectNear(corners(tiny.mesh, 'normals')[0], [0, 0, 1]);
  });

  it('reads a line that is longer than a block, and counts lines across blocks', async () => {
    const padding = '# padding\r\n'.repeat(200_000);
    expect((await obj(`${TRIANGLE}p${' 1'.repeat(600_000)}\n`)).mesh.primitiveCount).toBe(600_000);
    expect(await failure(obj(`${TRIANGLE}${padding}f 1 2 9\n`))).toContain('line 200004: vertex 9');
  });

  it.each([
    ['', 'a.obj: the file is empty'],
    ['# nothing\n', 'a.obj: the file has no vertices'],
    [`${TRIANGLE}f 1 2 3\nf 1 2 4\n`, 'a.obj, line 5: vertex 4 is out of range: the file has 3'],
    [`${TRIANGLE}f 0 1 2\n`, 'a.obj, line 4: vertex 0 is out of range: indices start at 1'],
    [`${TRIANGLE}f -4 1 2\n`, 'a.obj, line 4: vertex -4 is out of range: the file has 3 so far'],
    [`${TRIANGLE}vn 0 0 1\nf 1//2 2//1 3//1\n`, 'a.obj, line 5: normal 2 is out of range: the file has 1'],
    [`${TRIANGLE}f 1 2 2.5\n`, 'a.obj, line 4: an index must be a whole number, not 2.5'],
    [`${TRIANGLE}f 1 2`, "a.obj, line 4: the file is cut short where the rest of a face's corners should be"],
    [`${TRIANGLE}v 1 2`, 'a.obj, line 4: the file is cut short where a number should be'],
    [`${TRIANGLE}vt 0 0\n`, 'a.obj: the file ends before its first face'],
    [`${TRIANGLE}v 1 2\nf 1 2 3\n`, 'a.obj, line 4: expected 3 numbers, but found 2'],
    [`${TRIANGLE}v 1 2x 3\n`, 'a.obj, line 4: expected a number, but found "2x"'],
    [`${TRIANGLE}v 1 nan 3\n`, 'a.obj, line 4: a coordinate is too large or not a number'],
    [`${TRIANGLE}f 1 2 3\n\0\0\0\0`, 'a.obj, line 5: there is binary data where text should be'],
  ])('refuses %j', async (text, message) => {
    expect(await failure(obj(text))).toBe(`invalid-file: ${message}`);
  });

  it('warns once of what it leaves out', async () => {
    const text = `${TRIANGLE}f 1 2\ncstype bezier\nf 1 3\ndeg 3\nf 1 2 3\n`;
    expect((await obj(text)).warnings).toEqual([
      'a.obj, line 4: a face has fewer than three corners and is left out',
      'a.obj, line 5: free-form curves and surfaces are not drawn',
    ]);
    expect(await failure(obj(text, { strict: true }))).toContain('line 4');
  });
});

describe('MTL', async () => {
  const pictures = {
    'grey.png': await pixel(90, 90, 90),
    'flat normals.png': await pixel(128, 128, 255),
    'leaf.png': await pixel(0, 99, 0, 99),
  };
  const model = (name = 'm', library = 'a.mtl') =>
    `mtllib ${library}\n${TRIANGLE}vt 0 0\nusemtl ${name}\nf 1/1 2/1 3/1\n`;
  const mtl = (text) => loadFiles({ 'a.obj': model(), 'a.mtl': `newmtl m\n${text}\n`, ...pictures });

  it.each([
    ['KD .5 .25 0\nKa 0.5', { diffuse: [0.5, 0.25, 0], ambient: [0.25, 0.125, 0] }],
    ['Kd 0,5 0,5 0,5 # grey\nKa 0 0 0', { diffuse: [0.5, 0.5, 0.5], ambient: undefined }],
    ['Tr 1\nd 0.5', { opacity: 0.5 }],
    ['Tr 0.25', { opacity: 0.75 }],
    ['Tr 1', { opacity: 1 }],
    ['illum 0', { model: 'unlit' }],
    ['illum 1', { model: 'lambert' }],
    ['illum 7\nTf 0 0 0', { model: 'blinn-phong', opacity: 1 }],
    ['Ks 1\nNs 0', { specular: [0, 0, 0] }],
    ['Ks 1\nNs \\\n 250\nKe 2', { specular: [1, 1, 1], shininess: 250, emissive: [2, 2, 2] }],
    ['Kd 0 0 0\nmap_Kd grey.png\nmap_Ke grey.png', { diffuse: [1, 1, 1], emissive: [1, 1, 1] }],
    ['map_Kd -o .5 -s 2 3 1 grey.png -clamp on', { map: { offset: [0.5, 0], scale: [2, 3], wrapU: 'clamp' } }],
    ['map_Kd "flat normals.png" # blue', { map: { name: 'flat normals.png' } }],
    ['map_Kd C:\\Users\\Jo\\GREY.png', { map: { picture: { data: Uint8Array.of(90, 90, 90, 255) } } }],
    ['map_Bump -bm 0.5 flat normals.png', { normalMap: {}, normalScale: 0.5, bumpMap: undefined }],
    ['bump grey.png -bm 2', { bumpMap: {}, bumpScale: 2, normalMap: undefined }],
    ['map_Kd leaf.png\nmap_d leaf.png', { map: {}, opacityMap: undefined }],
    ['map_Kd grey.png\nmap_d grey.png', { map: {}, opacityMap: undefined }],
    ['map_d grey.png\nd 0', { opacityMap: {}, opacity: 1 }],
  ])('reads %j', async (text, expected) => {
    const { material, warnings } = await mtl(text);
    expect(Object.fromEntries(Object.keys(expected).map((key) => [key, material[key]]))).toMatchObject(expected);
    expect(warnings).toEqual([]);
  });

  it('tells apart names with blanks and hashes, in several libraries', async () => {
    const files = {
      'a.obj': model('Material  #26', 'my first.mtl lib/b.mtl # two'),
      'my first.mtl': 'newmtl Material #25\nKd 1 0 0\n',
      'lib/b.mtl': '\uFEFFnewmtl Material #26\r\nKd 0 1 0\r\nmap_Kd a.png\r\n',
      'a.png': pictures['leaf.png'],
      'lib/a.png': pictures['grey.png'],
    };
    const { material, warnings } = await loadFiles(files);
    expect([material.diffuse, material.map.picture.data[0], warnings]).toEqual([[0, 1, 0], 90, []]);
  });

  it('falls back on the library that is named as the model is', async () => {
    const { material, warnings } = await loadFiles({ 'a.obj': model('m', 'untitled.mtl'), 'a.mtl': 'newmtl m\nKd 1' });
    expect([material.diffuse, warnings]).toEqual([[1, 1, 1], ['a.obj names "untitled.mtl", which was not found']]);
  });

  it('tells apart names that are not UTF-8 by their bytes', async () => {
    const latin = (text) => Buffer.from(text, 'latin1');
    const library = latin('newmtl é\nKd 1 0 0\nnewmtl ü\nKd 0 1 0');
    const { material, warnings } = await loadFiles({ 'a.obj': latin(model('é')), 'a.mtl': library });
    expect([material.diffuse, material.name, warnings]).toEqual([[1, 0, 0], '\uFFFD', []]);
  });

  it('takes Pr and Pm for a physical material, and packs their maps', async () => {
    const { material } = await mtl('Kd 0.9 0.6 0.2\nPr 0.3\nPm 1');
    expect(material).toMatchObject({ model: 'ggx', roughness: 0.3, metallic: 1, diffuse: [0.9, 0.6, 0.2] });
    const pictures = { 'r.png': await pixel(51, 0, 0), 'm.png': await pixel(0, 0, 204) };
    const library = 'newmtl m\nPr 0\nmap_Pr r.png\nmap_Pm -imfchan b m.png';
    const mapped = (await loadFiles({ 'a.obj': model('m'), 'a.mtl': library, ...pictures })).material;
    expect([mapped.roughness, mapped.metallic]).toEqual([1, 1]);
    expect([...mapped.metallicRoughnessMap.picture.data.subarray(1, 3)]).toEqual([51, 204]);
  });

  it('takes sheen, clearcoat, anisotropy and the index of refraction', async () => {
    const { material } = await mtl('Pr 0.3\nPs 0.25\nPc 1\nPcr 0.03\naniso 0.8\nanisor 0.25\nNi 1.45\nTf 1 1 1');
    expect(material).toMatchObject({ sheenColor: [0.25, 0.25, 0.25], clearcoat: 1, clearcoatRoughness: 0.03 });
    expect(material).toMatchObject({ anisotropy: 0.8, anisotropyRotation: 90, ior: 1.45, transmission: 0 });
    expect((await mtl('Pc 1\nNi 1')).material).toMatchObject({ model: 'ggx', ior: 1.5, sheenColor: [0, 0, 0] });
    const glass = await loadFiles({ 'a.obj': model('m'), 'a.mtl': '# Blender 4.1.0\nnewmtl m\nPr 0\nTf 0.9 0.9 0.9' });
    expect(glass.material.transmission).toBe(0.9);
  });

  it("puts each layer's map into the channel that the material reads", async () => {
    const texelsOf = async (...keywords) => {
      const library = `newmtl m\n${keywords.map((keyword) => `${keyword} grey.png`).join('\n')}`;
      const { material } = await loadFiles({
        'a.obj': model('m'),
        'a.mtl': library,
        'grey.png': await pixel(64, 64, 64),
      });
      return (slot) => [...material[slot].picture.data.subarray(0, 3)];
    };
    const texel = await texelsOf('map_Ps', 'map_Pc', 'map_Pcr', 'map_aniso', 'map_anisor');
    // A quarter is 137 in sRGB, and a quarter turn points along the bitangent.
    expect([texel('sheenColorMap'), texel('clearcoatMap')[0], texel('clearcoatRoughnessMap')[1]]).toEqual([
      [137, 137, 137],
      64,
      64,
    ]);
    expectNear(texel('anisotropyMap'), [127, 255, 64], 1);
    expectNear((await texelsOf('map_aniso'))('anisotropyMap'), [255, 128, 64], 1);
  });

  it("takes Blender's map_Ns for roughness, and anyone else's for shininess", async () => {
    const shininessUnder = async (title) => {
      const library = `${title}\nnewmtl m\nKs 0.5\nNs 100\nmap_Ns r.png`;
      const { material } = await loadFiles({ 'a.obj': model('m'), 'a.mtl': library, 'r.png': await pixel(51, 51, 51) });
      return (material.shininess * material.shininessMap.picture.data[0]) / 255;
    };
    expectNear([await shininessUnder("# Blender 4.1.0 MTL File: 'None'"), await shininessUnder('# Max')], [640, 20], 2);
  });

  it("shows a scan's texture without its vertex colours", async () => {
    const scan =
      'mtllib a.mtl\nv 0 0 0 1 0 0\nv 1 0 0 1 0 0\nv 0 1 0 1 0 0\nusemtl m\nf 1 2 3\nusemtl plain\nf 1 2 3\n';
    const library = 'newmtl m\nmap_Kd t.png\nnewmtl plain';
    const { nodes } = await loadFiles({ 'a.obj': scan, 'a.mtl': library, 't.png': await pixel(9, 9, 9) });
    expect(nodes.map(({ material }) => material.vertexColors)).toEqual([false, true]);
  });

  it('decodes a picture once', async () => {
    const { material } = await mtl('map_Kd grey.png\nmap_Ks .\\Grey.PNG');
    expect(material.specularMap.picture).toBe(material.map.picture);
  });

  it.each([
    [{}, 'a.obj names "a.mtl", which was not found'],
    [{ 'a.mtl': 'newmtl other' }, 'a.obj: the material "m" is not in its material library'],
    [{ 'a.mtl': 'newmtl m\nKd red' }, 'a.mtl, line 2: the value "red" cannot be read and is ignored'],
    [{ 'a.mtl': 'newmtl m\nmap_Kd gone.png' }, 'a.mtl names "gone.png", which was not found'],
    [{ 'a.mtl': 'newmtl m\nmap_Kd b.png', 'b.png': '' }, 'b.png: the file is empty'],
  ])('warns of %j, or fails when strict', async (others, message) => {
    const files = { 'a.obj': model(), ...others };
    expect((await loadFiles(files)).warnings).toEqual([message]);
    expect(await failure(loadFiles(files, { strict: true }))).toContain(message);
  });
});
