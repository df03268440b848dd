/** Files by their paths, as a user dropped or picked them. */
export type Files = Map<string, File>;

/** The kinds of file that can be opened. One that can name others comes before them. */
const MODEL_KINDS = [/\.(gltf|glb)$/i, /\.obj$/i, /\.(stl|ply)$/i];

function pickedFiles(list: FileList): Files {
  return new Map([...list].map((file) => [file.webkitRelativePath || file.name, file]));
}

/** What was dropped, with all that is in its folders. Call it during the event, after which the items are gone. */
export async function droppedFiles(transfer: DataTransfer): Promise<Files> {
  const entries = [...transfer.items].map((item) => item.webkitGetAsEntry()).filter((entry) => entry !== null);
  if (entries.length === 0) return pickedFiles(transfer.files);
  return new Map((await Promise.all(entries.map(filesAt))).flat());
}

async function filesAt(entry: FileSystemEntry): Promise<[string, File][]> {
  if (entry.isFile) {
    const file = await new Promise<File>((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, reject));
    return [[entry.fullPath.slice(1), file]];
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const found: [string, File][] = [];
  // A folder is listed in batches, of which the last is empty.
  for (;;) {
    const batch = await new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject));
    if (batch.length === 0) return found;
    found.push(...(await Promise.all(batch.map(filesAt))).flat());
  }
}

/** The paths that are scenes or models, the likeliest to be meant first. A file on its own is tried whatever its name. */
export async function openablePaths(files: Files): Promise<string[]> {
  const depth = (path: string): number => path.split('/').length;
  const paths = [...files.keys()].sort((a, b) => depth(a) - depth(b) || a.localeCompare(b));
  if (paths.length === 1) return paths;
  const visible = paths.filter((path) => !/(^|\/)\./.test(path));
  const scenes: string[] = [];
  for (const path of visible.filter((name) => /\.json$/i.test(name))) {
    if ((await files.get(path)?.text())?.includes('"nodes"')) scenes.push(path);
  }
  return [...scenes, ...MODEL_KINDS.flatMap((kind) => visible.filter((path) => kind.test(path)))];
}

export function download(blob: Blob, name: string): void {
  const href = URL.createObjectURL(blob);
  Object.assign(document.createElement('a'), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href));
}

/** Asks the user for files, or for a folder. It stays pending if they cancel. */
export function pickFiles(kind: 'files' | 'folder'): Promise<Files> {
  const input = Object.assign(document.createElement('input'), {
    type: 'file',
    multiple: true,
    webkitdirectory: kind === 'folder',
  });
  return new Promise((resolve) => {
    input.addEventListener('change', () => input.files && resolve(pickedFiles(input.files)));
    input.click();
  });
}
