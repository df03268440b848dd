import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { expectPicture } from '../render/support/pictures.ts';
import { boxFile, workshop } from '../support/command.ts';

const BOX = { 'box.obj': boxFile() };

test.each(['studio', 'dramatic'])(
  'with --data, the %s lights stay where they are for the default view',
  async (preset) => {
    const shop = workshop(BOX);
    const topSeenFrom = async (flags: string) => {
      await shop.catchlight(`render box.obj -o a.png -s 64 --model lambert --lighting ${preset} ${flags}`.trim());
      return (await shop.picture('a.png')).at(32, 12);
    };
    const usual = await topSeenFrom('');
    expect(await topSeenFrom('--elevation 60 --azimuth 200')).not.toEqual(usual);
    for (const view of ['', '--elevation 60 --azimuth 200', '--view top']) {
      expect(await topSeenFrom(`--data depth ${view}`)).toEqual(usual);
    }
  },
);

test('with --data, a ggx model is as bright as without', async () => {
  const shop = workshop(BOX);
  await shop.catchlight('render box.obj -o plain.png -s 64 --model ggx');
  await shop.catchlight('render box.obj -o set.png -s 64 --model ggx --data depth');
  await expectPicture(await shop.picture('set.png'), await shop.picture('plain.png'), { tolerance: 1, share: 0 });
});

test('edges and the grid are in the pictures, and not in the data', async () => {
  const shop = workshop({
    ...BOX,
    'a.json': JSON.stringify({ nodes: [{ mesh: 'box.obj' }, { mesh: 'box.obj', position: [3, 0, 0] }] }),
  });
  await shop.catchlight('render a.json -o plain/{frame}.png -s 48 --turntable 2 --data all');
  await shop.catchlight('render a.json -o lined/{frame}.png -s 48 --turntable 2 --data all --edges --grid');
  const differs = (name: string) =>
    !readFileSync(shop.path(`plain/${name}`)).equals(readFileSync(shop.path(`lined/${name}`)));
  expect(shop.list('plain')).toHaveLength(20);
  expect(shop.list('plain').filter(differs)).toEqual(['0000.png', '0001.png']);
});
