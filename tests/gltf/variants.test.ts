import { describe, expect, test } from 'vitest';
import {
  applySceneChanges,
  loadScene,
  Material,
  type Scene,
  saveScene,
  sceneChanges,
  sceneState,
  selectedVariant,
  selectVariant,
  summarize,
  variantsOf,
} from '../../src/node/index.ts';
import { workshop } from '../support/command.ts';
import { drawn, GltfFile, row } from './build.ts';
import { shoe } from './shoe.ts';

const worn = (scene: Scene) => drawn(scene).map(({ material }) => material?.name);

describe('the library', () => {
  test('a variant is chosen on loading, by name or index', async () => {
    expect(worn(await shoe().scene())).toEqual(['white', 'white']);
    expect(worn(await shoe().scene({ variant: 'cherry' }))).toEqual(['red', 'red']);
    expect(worn(await shoe().scene({ variant: 2 }))).toEqual(['white', 'blue']);
  });

  test('switching gives what a variant does not map its default material again', async () => {
    const scene = await shoe().scene({ variant: 'cherry' });
    selectVariant(scene, 'lime');
    expect([selectedVariant(scene), ...worn(scene)]).toEqual(['lime', 'green', 'white']);
    selectVariant(scene, undefined);
    expect([selectedVariant(scene), ...worn(scene)]).toEqual([undefined, 'white', 'white']);
  });

  test("a material of the user's own stays", async () => {
    const scene = await shoe().scene();
    drawn(scene)[0].material = new Material({ name: 'own' });
    selectVariant(scene, 'cherry');
    expect(worn(scene)).toEqual(['own', 'red']);
  });

  test('names are listed, and made to differ', async () => {
    expect(summarize(await shoe().scene()).variants).toEqual(['cherry', 'lime', 'sea']);
    expect(variantsOf(await shoe(['a', undefined, 'a']).scene())).toEqual(['a', 'variant 1', 'a 2']);
  });

  test('a wrong name is an error that lists the right ones', async () => {
    await expect(shoe().scene({ variant: 'pink' })).rejects.toThrow('one of 0 "cherry", 1 "lime", 2 "sea", not "pink"');
    await expect(new GltfFile().painted({}).scene({ variant: 0 })).rejects.toThrow('there are no material variants');
  });

  test('a mapping to a material that does not exist is refused', async () => {
    const file = shoe();
    file.json.materials.pop();
    await expect(file.scene()).rejects.toThrow('mappings[1].material is 3, which is out of range: materials has 3');
  });

  test("without otherVariants, the others' pictures are not opened", async () => {
    const file = shoe();
    file.json.materials[3].pbrMetallicRoughness.baseColorTexture = { index: file.texture(Buffer.from('damaged')) };
    expect(await file.warnings()).toEqual([expect.stringContaining('images[0]')]);
    const scene = await file.scene({ variant: 'lime', otherVariants: false });
    expect(worn(scene)).toEqual(['green', 'white']);
    expect(() => selectVariant(scene, 'sea')).toThrow('left out on loading');
  });

  test('a mesh has the UV sets of all its variants', async () => {
    const file = shoe();
    const index = file.texture(await row([9, 9, 9, 255]).png().toBuffer());
    for (const [material, texCoord] of [
      [2, 0],
      [3, 5],
    ]) {
      file.json.materials[material].pbrMetallicRoughness.baseColorTexture = { index, texCoord };
      for (const { primitives } of file.json.meshes) {
        primitives[0].attributes[`TEXCOORD_${texCoord}`] = file.accessor('VEC2', [texCoord, 0, 0, 0, 0, 0]);
      }
    }
    const [, { mesh, material }] = drawn(await file.scene({ variant: 'sea' }));
    expect([mesh.uvs, mesh.uvs2][material?.map?.uvSet as number]?.[0]).toBe(5);
  });
});

describe('scene files', () => {
  const open = (json: object | string, options = {}) =>
    loadScene(Buffer.from(typeof json === 'string' ? json : JSON.stringify(json)), {
      name: 'scene.json',
      files: new Map([['shoe.glb', shoe().glb()]]),
      ...options,
    });
  const pair = { nodes: [{ mesh: 'shoe.glb', variant: 'lime' }, { mesh: 'shoe.glb' }] };

  test('each use of a model has its own variant, which the load option overrides', async () => {
    expect(worn(await open(pair))).toEqual(['green', 'white', 'white', 'white']);
    expect(worn(await open(pair, { variant: 'sea' }))).toEqual(['white', 'blue', 'white', 'blue']);
  });

  test('a wrong variant is an error with its place', async () => {
    await expect(open({ nodes: [{ mesh: 'shoe.glb', variant: 'pink' }] })).rejects.toThrow('nodes[0].variant: ');
  });

  test("saving keeps the choice by name, with edits to the variant's materials", async () => {
    const { path } = workshop({ 'shoe.glb': shoe().glb() });
    const scene = await loadScene(path('shoe.glb'), { variant: 'lime' });
    (drawn(scene)[0].material as Material).opacity = 0.5;
    const text = await saveScene(scene, { folder: path('.') });
    expect(JSON.parse(text).nodes).toEqual([
      { mesh: 'shoe.glb', variant: 'lime', changes: { materials: { green: { opacity: 0.5 } } } },
    ]);
    const again = await open(text);
    expect([selectedVariant(again), drawn(again)[0].material?.opacity]).toEqual(['lime', 0.5]);
  });

  test.each(['sea', undefined])('the changes for a link carry the choice of %s, and no material', async (variant) => {
    const [scene, other] = [await open(pair), await open(pair)];
    const before = sceneState(scene);
    selectVariant(scene, variant);
    const changes = await sceneChanges(before);
    expect(changes.materials).toBeUndefined();
    await applySceneChanges(other, changes);
    expect([selectedVariant(other), ...worn(other)]).toEqual([variant, ...worn(scene)]);
  });
});

describe('the command', () => {
  const VIEW = ['--view', 'front', '--size', '16', '--background', 'black'];
  const UPPER = [3, 12] as const;

  test('info lists the variants, and --variant draws one', async () => {
    const { catchlight, picture } = workshop({ 'shoe.glb': shoe().glb() });
    expect((await catchlight('info shoe.glb')).stdout).toMatch(/^variants +0: cherry, 1: lime, 2: sea$/m);
    await catchlight(['render', 'shoe.glb', '-o', '{variant}.png', '--variant', 'lime', ...VIEW]);
    const [red, green] = (await picture('lime.png')).at(...UPPER);
    expect(green - red).toBeGreaterThan(200);
  });

  test('--variant all draws each, and a file that has none once', async () => {
    const plain = new GltfFile().painted({}).glb();
    const { catchlight, picture, list } = workshop({ 'in/shoe.glb': shoe().glb(), 'in/plain.glb': plain });
    const call = ['render', 'in', '-o', 'out/', '--variant', 'all', '--report', '-', ...VIEW];
    expect((await catchlight(call)).status).toBe(0);
    expect(list('out')).toEqual(['plain-default.png', 'shoe-cherry.png', 'shoe-lime.png', 'shoe-sea.png']);
    const strongest = async (name: string) => {
      const color = (await picture(`out/shoe-${name}.png`)).at(...UPPER).slice(0, 3);
      return color.indexOf(Math.max(...color));
    };
    expect([await strongest('cherry'), await strongest('lime')]).toEqual([0, 1]);
    const { stdout } = await catchlight([...call, '--skip-existing']);
    expect(stdout.match(/"skipped"/g)).toHaveLength(2);
  });

  test("a variant's name cannot leave the folder, or take another's file", async () => {
    const { catchlight, list } = workshop({ 'shoe.glb': shoe(['../up', 'Rot {name}', 'rot {name}', 'CON']).glb() });
    await catchlight(['render', 'shoe.glb', '-o', 'out/{variant}.png', '--variant', 'all', ...VIEW]);
    const names = ['CON_', 'Rot {name}', '_._up', 'rot {name}-2'];
    expect(list()).toEqual([...names.map((name) => `out/${name}.png`), 'shoe.glb']);
  });
});
