/** Copies the entries that `keys` name, each of `size` numbers, after `kept`. A key that names none gives zeros. */
export function gather(values: Float32Array, size: number, keys: Uint32Array, kept?: Float32Array): Float32Array {
  const count = values.length / size;
  const start = kept?.length ?? 0;
  const gathered = new Float32Array(start + keys.length * size);
  if (kept) gathered.set(kept);
  for (let i = 0, to = start; i < keys.length; i++, to += size) {
    if (keys[i] >= count) continue;
    const from = keys[i] * size;
    for (let part = 0; part < size; part++) gathered[to + part] = values[from + part];
  }
  return gathered;
}
