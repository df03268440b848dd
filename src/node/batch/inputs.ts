import { statSync } from 'node:fs';
import { extname, join, parse, relative, resolve, sep } from 'node:path';
import { type Entry, isHidden } from '../../formats/listing.ts';
import { MODEL_EXTENSIONS } from '../../formats/options.ts';
import { CatchlightError } from '../../scene/errors.ts';
import { fileError } from '../atomic.ts';
import { entriesOf, systemPath } from '../system-paths.ts';

export interface InputFile {
  /** As messages show it. */
  input: string;
  source: string | Uint8Array;
  /** Its path below the folder that was named, or else below the working folder. It never leads upwards. */
  below: string;
  /** Why it cannot be drawn, where listing its folder has shown that already. */
  fault?: CatchlightError;
}

const NAME_OF_BYTES = 'stdin';

/** The extensions of 3D formats that have no reader, by the format's name. Those that other files share are left out. */
const UNREAD_FORMATS: Record<string, readonly string[]> = {
  '3D Studio': ['.3ds', '.ase'],
  '3ds Max': ['.max'],
  '3MF': ['.3mf'],
  Alembic: ['.abc'],
  AMF: ['.amf'],
  AutoCAD: ['.dwg', '.dxf'],
  Blender: ['.blend'],
  'Cinema 4D': ['.c4d'],
  COLLADA: ['.dae', '.zae'],
  DirectX: ['.x'],
  Draco: ['.drc'],
  FBX: ['.fbx'],
  'Gaussian splat': ['.splat', '.ksplat', '.spz'],
  IFC: ['.ifc'],
  IGES: ['.iges', '.igs'],
  LightWave: ['.lwo', '.lws'],
  MagicaVoxel: ['.vox'],
  Maya: ['.ma', '.mb'],
  MikuMikuDance: ['.pmd', '.pmx'],
  OFF: ['.off'],
  'Open CASCADE': ['.brep'],
  'Point cloud': ['.e57', '.las', '.laz', '.pcd', '.pts', '.xyz'],
  Quake: ['.md2', '.md3', '.md5mesh'],
  Rhino: ['.3dm'],
  SketchUp: ['.skp'],
  SolidWorks: ['.sldprt', '.sldasm'],
  STEP: ['.step', '.stp'],
  USD: ['.usd', '.usda', '.usdc', '.usdz'],
  VRML: ['.wrl', '.vrml'],
  VTK: ['.vtk', '.vtp', '.vtu'],
  X3D: ['.x3d', '.x3db', '.x3dv'],
};
const UNREAD_BY_EXTENSION = new Map(
  Object.entries(UNREAD_FORMATS).flatMap(([name, extensions]) => extensions.map((extension) => [extension, name])),
);

/** The files that paths name, each once. A folder stands for the models in and below it, but not for scene files. */
export function listInputs(inputs: readonly (string | Uint8Array)[]): InputFile[] {
  const files = inputs.flatMap((source): InputFile[] => {
    if (typeof source !== 'string') return [{ input: NAME_OF_BYTES, source, below: NAME_OF_BYTES }];
    return isFolder(source) ? modelsIn(source, '') : [{ input: source, source, below: belowWorkingFolder(source) }];
  });
  if (files.length === 0 && inputs.length > 0) {
    throw new CatchlightError('not-found', `${inputs[0]}: this folder has no ${MODEL_EXTENSIONS.join(', ')} files`);
  }
  const keyed = files.map((file) => [typeof file.source === 'string' ? resolve(file.source) : file, file] as const);
  return [...new Map(keyed).values()];
}

export function isFolder(path: string): boolean {
  try {
    return statSync(systemPath(path)).isDirectory();
  } catch {
    // Whoever opens the path reports what is wrong with it.
    return false;
  }
}

/** A folder that cannot be listed, and a model in a format that cannot be read, are inputs with a fault. */
function modelsIn(top: string, below: string): InputFile[] {
  const inputAt = (path: string, fault?: CatchlightError): InputFile[] => [
    { input: join(top, path), source: join(top, path), below: path, fault },
  ];
  let entries: Entry[];
  try {
    // Hidden names include the `._model.obj` files that macOS leaves in archives.
    entries = entriesOf(join(top, below)).filter(({ name }) => !isHidden(name));
  } catch (cause) {
    return inputAt(below, fileError('this folder cannot be listed', cause));
  }
  return entries.flatMap((entry) => {
    const path = join(below, entry.name);
    if (entry.isFolder) return modelsIn(top, path);
    const extension = extname(path).toLowerCase();
    if (MODEL_EXTENSIONS.some((known) => known === extension)) return inputAt(path);
    const cause = whyUnread(extension);
    return cause ? inputAt(path, new CatchlightError('unknown-format', cause)) : [];
  });
}

/** Nothing for a file that is unlikely to hold a model. */
function whyUnread(extension: string): string | undefined {
  if (extension === '.zip') return 'ZIP archives are not supported: unpack it first';
  const format = UNREAD_BY_EXTENSION.get(extension);
  return format && `${format} files are not supported: export the model as glTF, OBJ, STL or PLY`;
}

function belowWorkingFolder(path: string): string {
  const fromHere = relative('', path);
  const whole = fromHere.split(sep)[0] === '..' ? resolve(path) : fromHere;
  return whole.slice(parse(whole).root.length);
}
