import { saveScene } from '../../browser/index.ts';
import { download } from './files.ts';
import type { Lab } from './lab.ts';

function stem({ opened }: Lab): string {
  return opened?.name.replace(/\.\w+$/, '') || 'scene';
}

export async function savePicture(lab: Lab): Promise<void> {
  const png = await lab.viewer.toPng();
  if (png) download(png, `${stem(lab)}.png`);
}

/** The file holds its models and pictures, since there is no telling where a download lands. */
export async function saveSceneFile(lab: Lab): Promise<void> {
  const { viewer, scene } = lab;
  if (!scene) return;
  const text = await viewer.betweenFrames(() => saveScene(scene, { embed: true }));
  download(new Blob([text], { type: 'application/json' }), `${stem(lab)}.json`);
}
