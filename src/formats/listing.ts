// The names in one folder, indexed by the ways in which a model may spell them.
import { bytesOfName } from './name-bytes.ts';

export interface Entry {
  readonly name: string;
  readonly isFolder: boolean;
}

/** Where people move the pictures that a model expects beside it. */
const TEXTURE_FOLDER = /^(tex|textures?|maps?|images?|img|materials?)$/i;
const ANY_LETTER = '\uFFFD';
const BEYOND_ASCII = /[^\0-\x7f]/gu;
/** A letter of Shift JIS, GBK or Big5. Its second byte may look like ASCII. */
const DOUBLE_BYTE_LETTER = /[\x80-\xff][@-\xff]/g;

export function isHidden(name: string): boolean {
  return name.startsWith('.');
}

/** Hidden entries are left out. A look-up takes the same time however many entries there are. */
export class Listing {
  readonly size: number;
  readonly textureFolders: readonly string[];
  readonly #byFoldedName = new Map<string, Entry[]>();
  readonly #byOutline = new Map<string, Entry[]>();

  constructor(entries: readonly Entry[]) {
    const visible = entries.filter(({ name }) => !isHidden(name));
    this.size = visible.length;
    this.textureFolders = visible.filter(({ name, isFolder }) => isFolder && TEXTURE_FOLDER.test(name)).map(nameOf);
    for (const entry of visible) {
      addTo(this.#byFoldedName, folded(entry.name), entry);
      for (const outline of outlinesOf(entry.name)) addTo(this.#byOutline, outline, entry);
    }
  }

  /**
   * The entry of that name, or else one in another letter case. Failing those, bytes that are not UTF-8, on either
   * side, stand for any letters beyond ASCII, and several entries may fit.
   */
  find(name: string): Entry[] {
    const alike = this.#byFoldedName.get(folded(name));
    if (alike) return [alike.find((entry) => entry.name === name) ?? alike[0]];
    const fitting = new Set(outlinesOf(name).flatMap((outline) => this.#byOutline.get(outline) ?? []));
    return [...fitting].filter((entry) => !name.isWellFormed() || !entry.name.isWellFormed());
  }
}

function nameOf({ name }: Entry): string {
  return name;
}

function addTo(index: Map<string, Entry[]>, key: string, entry: Entry): void {
  const entries = index.get(key);
  if (entries) entries.push(entry);
  else index.set(key, [entry]);
}

/** Windows and macOS ignore letter case, and macOS decomposes accents. */
function folded(name: string): string {
  return name.normalize().toLowerCase();
}

/** A name with its letters beyond ASCII blanked out. In an unknown code page, a letter may be one byte or two. */
function outlinesOf(name: string): string[] {
  if (name.search(BEYOND_ASCII) < 0) return [];
  const blanked = (text: string): string => text.replace(BEYOND_ASCII, ANY_LETTER).toLowerCase();
  if (name.isWellFormed()) return [blanked(name.normalize())];
  const bytes = bytesOfName(name);
  return [...new Set([bytes, bytes.replace(DOUBLE_BYTE_LETTER, ANY_LETTER)].map(blanked))];
}
