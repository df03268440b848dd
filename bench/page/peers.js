// What the peers' adapters share.

/** Catchlight chooses 960 at 720p, and may draw several such maps. */
export const SHADOW_MAP_SIZE = 1024;
/** Half the side of a box around everything that casts or takes a shadow. */
export const SHADOW_REACH = 14;

/** Writes a turn about Y and a place into an instance buffer, with no matrix library in between. */
export function packInstance(matrices, index, x, y, z, radians) {
  const at = index * 16;
  matrices[at] = matrices[at + 10] = Math.cos(radians);
  matrices[at + 8] = Math.sin(radians);
  matrices[at + 2] = -matrices[at + 8];
  matrices[at + 5] = matrices[at + 15] = 1;
  matrices[at + 12] = x;
  matrices[at + 13] = y;
  matrices[at + 14] = z;
}

export function packInstances(places) {
  const matrices = new Float32Array(places.length * 16);
  for (const [index, place] of places.entries()) packInstance(matrices, index, ...place, 0);
  return matrices;
}

/** Makes one thing for each key. */
export function once(make) {
  const made = new Map();
  return (key) => made.get(key) ?? made.set(key, make(key)).get(key);
}
