// Writes meshes as the formats' specifications describe them. A mesh is { points: [x, y, z][], faces: number[][] }.

export function writeObj({ points, faces }, end = '\n') {
  const lines = [
    ...points.map((point) => `v ${point.join(' ')}`),
    ...faces.map((face) => `f ${face.map((i) => i + 1).join(' ')}`),
  ];
  return Buffer.from(lines.join(end) + end);
}

export function writeTextStl({ points, faces }, end = '\n') {
  const vertex = (i) => `vertex ${points[i].map((value) => value.toExponential()).join(' ')}`;
  const facets = faces.flatMap((face) => [
    'facet normal 0 0 0',
    'outer loop',
    ...face.map(vertex),
    'endloop',
    'endfacet',
  ]);
  return Buffer.from(['solid part', ...facets, 'endsolid part'].join(end) + end);
}

export function writeBinaryStl({ points, faces }, { title = '', colors = [] } = {}) {
  const bytes = Buffer.alloc(84 + faces.length * 50);
  bytes.write(title, 'latin1');
  bytes.writeUInt32LE(faces.length, 80);
  for (const [i, face] of faces.entries()) {
    for (const [k, value] of face.flatMap((vertex) => points[vertex]).entries())
      bytes.writeFloatLE(value, 96 + i * 50 + k * 4);
    bytes.writeUInt16LE(colors[i] ?? 0, 132 + i * 50);
  }
  return bytes;
}

const PLY_TYPES = {
  char: Int8Array,
  uchar: Uint8Array,
  short: Int16Array,
  ushort: Uint16Array,
  int: Int32Array,
  uint: Uint32Array,
  float: Float32Array,
  double: Float64Array,
};
export const PLY_ENCODINGS = ['ascii', 'binary_little_endian', 'binary_big_endian'];

/** `elements` has, by name, the properties ("float x", "list uchar int vertex_indices") and the rows. */
export function writePlyElements(encoding, elements, comments = []) {
  const entries = Object.entries(elements);
  const declarations = entries.flatMap(([name, [properties, rows]]) => [
    `element ${name} ${rows.length}`,
    ...properties.map((property) => `property ${property}`),
  ]);
  const header = ['ply', `format ${encoding} 1.0`, ...comments, ...declarations, 'end_header\n'].join('\n');
  const typed = (property, value) => {
    const [first, countType, type] = property.split(' ');
    return first === 'list' ? [[countType, value.length], ...value.map((item) => [type, item])] : [[first, value]];
  };
  const pack = ([type, value]) => {
    const bytes = Buffer.from(PLY_TYPES[type].of(value).buffer);
    return encoding === 'binary_big_endian' ? bytes.reverse() : bytes;
  };
  const body = entries.flatMap(([, [properties, rows]]) =>
    rows.map((row) => {
      const values = row.flatMap((value, i) => typed(properties[i], value));
      return encoding === 'ascii'
        ? Buffer.from(`${values.map(([, value]) => value).join(' ')}\n`)
        : Buffer.concat(values.map(pack));
    }),
  );
  return Buffer.concat([Buffer.from(header), ...body]);
}

export const XYZ = ['float x', 'float y', 'float z'];
export const INDICES = 'list uchar int vertex_indices';

export function writePly({ points, faces }, encoding) {
  return writePlyElements(encoding, { vertex: [XYZ, points], face: [[INDICES], faces.map((face) => [face])] });
}

export const WRITERS = {
  'plain.obj': writeObj,
  'windows.obj': (mesh) => writeObj(mesh, '\r\n'),
  'text.stl': writeTextStl,
  'returns.stl': (mesh) => writeTextStl(mesh, '\r'),
  'binary.stl': writeBinaryStl,
  ...Object.fromEntries(PLY_ENCODINGS.map((encoding) => [`${encoding}.ply`, (mesh) => writePly(mesh, encoding)])),
};

/** A square of `side` by `side` cells in the XY plane, raised by `height(x, y)`. */
export function grid(side, height = () => 0) {
  const points = [];
  const faces = [];
  for (let y = 0; y <= side; y++) {
    for (let x = 0; x <= side; x++) {
      const at = points.push([x, y, height(x, y)]) - 1;
      if (x < side && y < side) faces.push([at, at + 1, at + side + 2], [at, at + side + 2, at + side + 1]);
    }
  }
  return { points, faces };
}
