// Makes the models and pictures in examples/. They are committed, so run this only to change them:
//
//   npm install --no-save three @pmndrs/assets && npm run build && node scripts/examples/make.mjs
import { writeFile } from 'node:fs/promises';
import { bladeObj, suzannePly, teapotObj } from './models.mjs';
import { PICTURES, paint } from './pictures.mjs';

await writeFile('examples/teapot.obj', teapotObj());
await writeFile('examples/suzanne.ply', await suzannePly());
await writeFile('examples/assets/blade.obj', bladeObj());
for (const [name, picture] of Object.entries(PICTURES)) await paint(picture, `examples/assets/${name}`);
