// A link keeps everything after its `#`, so it works on any static host and reaches no server.
import { applySceneChanges, type Scene, sceneChanges } from '../../browser/index.ts';
import { compare, compared } from './comparisons.ts';
import { BACKEND_NAMES } from './controls/common.ts';
import type { Lab } from './lab.ts';
import { openById } from './opening.ts';

export async function copyLink(lab: Lab): Promise<void> {
  const { viewer, opened } = lab;
  if (!opened?.id) throw new Error('A link cannot carry a file from your computer. Save the scene file instead.');
  const comparison = compared(lab);
  const fields = new URLSearchParams({
    scene: opened.id,
    camera: viewer.controls,
    ...(viewer.paused && { paused: 'true' }),
    ...(viewer.backend !== 'auto' && { backend: viewer.backend }),
    ...(comparison && { compare: JSON.stringify(comparison) }),
    changes: JSON.stringify(await viewer.betweenFrames(() => sceneChanges(opened.original))),
  });
  history.replaceState(null, '', `#${fields}`);
  try {
    await navigator.clipboard.writeText(location.href);
    lab.tell('The link is copied.');
  } catch {
    lab.tell('The link is in the address bar.');
  }
}

/** Shows what the page's address asks for. */
export async function followLink(lab: Lab): Promise<void> {
  const fields = new URLSearchParams(location.hash.slice(1));
  const [id, changes, comparison] = ['scene', 'changes', 'compare'].map((name) => fields.get(name));
  let refusal: Error | undefined;
  const restore = async (scene: Scene): Promise<void> => {
    try {
      if (changes) await applySceneChanges(scene, JSON.parse(changes));
    } catch (error) {
      refusal = error as Error;
    }
  };
  if (fields.has('paused')) lab.viewer.paused = true;
  const backend = BACKEND_NAMES.find((name) => name === fields.get('backend'));
  if (backend) await lab.attempt(() => lab.useBackend(backend));
  if (!(await openById(lab, id, restore))) return;
  if (refusal) {
    // Some of the changes may have been made.
    await openById(lab, id);
    throw new Error(`The settings in this link could not be used: ${refusal.message}`);
  }

  const camera = fields.get('camera');
  if (camera === 'orbit' || camera === 'fly') lab.viewer.controls = camera;
  if (comparison) await compare(lab, JSON.parse(comparison));
}
