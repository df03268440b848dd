// The names of materials and files, as OBJ and MTL files write them.

/** No real statement is longer. Cutting them here keeps the time linear in the file's size. */
export const LONGEST_STATEMENT = 4096;

/** A name as OBJ and MTL files are matched by. A comment may follow it, but 3ds Max's "Material #25" is all name. */
export function nameIn(text: string): string {
  return text.replace(/\s+/g, ' ').replace(/(^| )#( .*)?$/, '');
}

/** A file name, which may hold blanks, without the quotes around it or a comment after it. */
export function pathIn(text: string): string {
  return text
    .slice(0, LONGEST_STATEMENT)
    .split(/\s#(?:\s|[^.]*$)/, 1)[0]
    .trim()
    .replace(/^"(.*)"$/, '$1');
}

/** A blank may be inside a name or between two, so only one after the extension counts as between. */
export function libraryNames(text: string): string[] {
  const names = text.split(/(?<=\.mtl"?)\s+/i).map(pathIn);
  const comment = names.findIndex((name, i) => i > 0 && name.startsWith('#'));
  return names.slice(0, comment < 0 ? undefined : comment).filter(Boolean);
}
