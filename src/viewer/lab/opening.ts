import { type Scene, type SceneState, sceneState } from '../../browser/index.ts';
import type { OpenOptions } from '../index.ts';
import { litMaterials } from '../materials.ts';
import { type Files, openablePaths } from './files.ts';
import type { Lab, Opened, ServedFile } from './lab.ts';
import { LESSONS, lessonFor } from './lessons/index.ts';

export const SERVED = 'file';

export function servedFile(): ServedFile | undefined {
  const told = document.querySelector<HTMLMetaElement>('meta[name=catchlight-file]')?.content;
  return told ? JSON.parse(decodeURIComponent(told)) : undefined;
}

/** Gives undefined where the file could not be loaded, which the viewer then says itself. */
async function open(
  lab: Lab,
  opened: Omit<Opened, 'original'>,
  source: string,
  options: OpenOptions,
): Promise<Scene | undefined> {
  const warnings: string[] = [];
  const onWarning = (message: string): unknown => warnings.push(message);
  let original: SceneState | undefined;
  const prepare = async (loaded: Scene): Promise<void> => {
    // Bare meshes get their material first, so that a link can record changes to it.
    litMaterials(loaded);
    original = sceneState(loaded);
    await options.prepare?.(loaded);
  };
  const scene = await lab.viewer.open(source, { ...options, onWarning, prepare }).catch(() => undefined);
  if (!scene || !original) return undefined;
  lab.opened = { ...opened, original };
  lab.warnings = warnings;
  lab.adopt(lessonFor(scene));
  document.title = `${lab.lesson?.title ?? opened.name} · Catchlight`;
  if (warnings.length > 0 && lab.tab !== 'guide') lab.tell(warnings[0]);
  return scene;
}

/** Starts afresh with a scene, at its guide. */
function introduce(lab: Lab): void {
  const { viewer, lesson } = lab;
  lab.tab = 'guide';
  viewer.comparison = undefined;
  viewer.controls = lesson?.camera ?? 'orbit';
  const place = lesson?.probeAt && viewer.project(lesson.probeAt);
  if (place) lab.attempt(async () => lab.prober.pin(await viewer.probe(place.x, place.y)));
}

/** Opens an example or the served file. Any other id stands for the served file, or else the first example. */
export async function openById(
  lab: Lab,
  wanted: string | null,
  prepare?: OpenOptions['prepare'],
): Promise<Scene | undefined> {
  const { served } = lab;
  const lesson = LESSONS.find(({ id }) => id === wanted);
  const { id } = lesson ?? LESSONS[0];
  const scene =
    served && !lesson
      ? await open(lab, { id: SERVED, name: served.options.name }, served.url, { ...served.options, prepare })
      : await open(lab, { id, name: `${id}.json` }, `examples/${id}.json`, { prepare });
  if (scene) introduce(lab);
  return scene;
}

export function stepExample(lab: Lab, step: number): void {
  const index = LESSONS.findIndex(({ id }) => id === lab.opened?.id);
  const next = index < 0 ? LESSONS[0] : LESSONS[(index + step + LESSONS.length) % LESSONS.length];
  location.hash = `scene=${next.id}`;
}

/** Opens one of the user's files, with the others for it to name. Without a path, the likeliest is opened. */
export async function openFiles(lab: Lab, files: Files, wanted?: string): Promise<void> {
  const paths = await openablePaths(files);
  const path = wanted ?? paths.at(0);
  if (!path) throw new Error('None of these files is a scene file or an OBJ, STL, PLY or glTF model.');
  const name = path.slice(path.lastIndexOf('/') + 1);
  if (!(await open(lab, { name, folder: { files, paths, path } }, path, { files }))) return;
  introduce(lab);
  history.replaceState(null, '', location.pathname);
}

/** Loads the served file again whenever the server says that it has changed. A camera that the user moved stays. */
export function followServedFile(lab: Lab, { url, options }: ServedFile): void {
  const reload = async (): Promise<void> => {
    const { opened, scene: old } = lab;
    if (opened && opened.id !== SERVED) return;
    const moved = lab.viewer.cameraMoved ? old?.camera : undefined;
    const scene = await open(lab, { id: SERVED, name: options.name }, url, options);
    if (!moved) return;
    const { position, target, up, projection, fov, height, near, far } = moved;
    scene?.camera?.set({ position, target, up, projection, fov, height, near, far });
  };
  const changes = new EventSource('changes');
  changes.addEventListener('message', () => lab.attempt(reload));
  changes.addEventListener('error', () => {
    // The next server on this port may be showing another file.
    changes.close();
    lab.tell('The server has stopped, so changes to the file are no longer followed.');
  });
}
