/** Copies the entries that `keys` name, each of `size` numbers, after `kept`. A key that names none gives zeros. */
export function gather(values: Float32Array, size: number, keys: Uint32Array, kept?: Float32Array): Float32Array {
  const count = values.length / size;
  const start = kept?.length ?? 0;
  const gathered = new Float32Array(start + keys.length * size);
  if (kept) gathered.set(kept);
  for (let i = 0; i < keys.length; i++) {
    if (keys[i] >= count) continue;
    for (let part = 0; part < size; part++) gathered[start + i * size + part] = values[keys[i] * size + part];
  }
  return gathered;
}
