import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { loadScene, measure, Node } from '../../src/node/index.ts';
import { drawn, GltfFile, rounded, TRIANGLE } from './build.ts';
import { compressed, tetrahedron } from './compress.ts';

async function meshOf(file: GltfFile, mesh = 0) {
  file.node({ mesh });
  return drawn(await file.scene())[0].mesh;
}

describe('primitive modes', () => {
  const fiveVertices = Array.from({ length: 15 }, (_, i) => i);
  // From the table in section 3.7.2.1 of the glTF specification. A fan's corners may start anywhere.
  const cases = [
    [0, 'points', [0, 1, 2, 3, 4]],
    [1, 'lines', [0, 1, 2, 3]],
    [2, 'lines', [0, 1, 1, 2, 2, 3, 3, 4, 4, 0]],
    [3, 'lines', [0, 1, 1, 2, 2, 3, 3, 4]],
    [4, 'triangles', [0, 1, 2]],
    [5, 'triangles', [0, 1, 2, 1, 3, 2, 2, 3, 4]],
    [6, 'triangles', [0, 1, 2, 0, 2, 3, 0, 3, 4]],
  ] as const;

  test.each(cases)('mode %i makes %s, with and without indices', async (mode, topology, corners) => {
    for (const order of [undefined, [4, 3, 2, 1, 0]]) {
      const file = new GltfFile();
      file.mesh({ mode, indices: order && file.accessor('SCALAR', Uint8Array.from(order)) }, fiveVertices);
      const mesh = await meshOf(file);
      expect(mesh.topology).toBe(topology);
      const vertices = Array.from(mesh.indices, (index) => mesh.positions[3 * index] / 3);
      expect(vertices).toEqual(corners.map((corner) => order?.[corner] ?? corner));
    }
  });
});

test('random meshes come back as written, from GLB and from JSON', async () => {
  const vertex = fc.array(fc.float({ noNaN: true, min: -1e6, max: 1e6 }), { minLength: 3, maxLength: 3 });
  const faces = fc.array(fc.tuple(fc.nat(), fc.nat(), fc.nat()), { minLength: 1 });
  const indexType = fc.constantFrom(Uint8Array, Uint16Array, Uint32Array);
  const property = fc.asyncProperty(fc.array(vertex, { minLength: 1 }), faces, indexType, async (points, all, Type) => {
    const corners = all.flat().map((index) => index % points.length);
    const file = new GltfFile();
    file.node({ mesh: file.mesh({ indices: file.accessor('SCALAR', new Type(corners)) }, points.flat()) });
    for (const bytes of [file.glb(), file.gltf()]) {
      const [{ mesh }] = drawn(await loadScene(bytes));
      const read = Array.from(mesh.indices, (index) => [...mesh.positions.subarray(3 * index, 3 * index + 3)]);
      expect(read).toEqual(corners.map((index) => points[index]));
    }
  });
  await fc.assert(property, { seed: 5, numRuns: 60 });
});

test('interleaved attributes are taken apart', async () => {
  const file = new GltfFile();
  const vertices = Float32Array.of(0, 0, 0, 0, 0, 1, 1, 0, 0, 0, 1, 0, 0, 1, 0, 1, 0, 0);
  const bufferView = file.view(vertices, { byteStride: 24 });
  const at = (byteOffset: number) =>
    file.add('accessors', { bufferView, byteOffset, componentType: 5126, count: 3, type: 'VEC3' });
  file.mesh({ attributes: { POSITION: at(0), NORMAL: at(12) } });
  const mesh = await meshOf(file);
  expect([...mesh.positions]).toEqual(TRIANGLE);
  expect([...mesh.normals]).toEqual([0, 0, 1, 0, 1, 0, 1, 0, 0]);
});

test('quantised data is scaled back, and V is flipped', async () => {
  const file = new GltfFile().uses('KHR_mesh_quantization');
  const normalized = { normalized: true };
  const attributes = {
    POSITION: file.accessor('VEC3', Int16Array.of(0, 0, 0, 300, 0, 0, 0, -300, 0)),
    NORMAL: file.accessor('VEC3', Int8Array.of(127, 0, 0, 0, -127, 0, 0, 0, -128), normalized),
    TEXCOORD_0: file.accessor('VEC2', Uint16Array.of(0, 0, 65535, 13107, 0, 65535), normalized),
    COLOR_0: file.accessor('VEC3', Uint8Array.of(255, 0, 0, 0, 51, 0, 0, 0, 255), normalized),
  };
  const mesh = await meshOf(file, file.mesh({ attributes }));
  expect([...mesh.positions]).toEqual([0, 0, 0, 300, 0, 0, 0, -300, 0]);
  expect(rounded(mesh.normals)).toEqual([1, 0, 0, 0, -1, 0, 0, 0, -1]);
  expect(rounded(mesh.uvs)).toEqual([0, 1, 1, 0.8, 0, 0]);
  expect(rounded(mesh.colors)).toEqual([1, 0, 0, 1, 0, 0.2, 0, 1, 0, 0, 1, 1]);
});

test('sparse values replace stored ones, or zeros, and leave other accessors of the same bytes alone', async () => {
  const file = new GltfFile();
  const sparse = {
    count: 1,
    indices: { bufferView: file.view(Uint8Array.of(1)), componentType: 5121 },
    values: { bufferView: file.view(Float32Array.of(7, 8, 9)) },
  };
  const zeros = { componentType: 5126, count: 3, type: 'VEC3' };
  const stored = { ...zeros, bufferView: file.view(Float32Array.of(5, ...TRIANGLE)), byteOffset: 4 };
  for (const accessor of [{ ...stored, sparse }, { ...zeros, sparse }, stored]) {
    file.node({ mesh: file.mesh({ attributes: { POSITION: file.add('accessors', accessor) } }) });
  }
  const positions = drawn(await file.scene()).map(({ mesh }) => [...mesh.positions]);
  expect(positions).toEqual([[0, 0, 0, 7, 8, 9, 0, 1, 0], [0, 0, 0, 7, 8, 9, 0, 0, 0], TRIANGLE]);
});

test('a primitive keeps only the vertices that it uses of a large shared set', async () => {
  const file = new GltfFile();
  const positions = Array.from({ length: 300 }, (_, i) => i);
  const mesh = await meshOf(file, file.mesh({ indices: file.accessor('SCALAR', Uint8Array.of(9, 0, 50)) }, positions));
  expect([...mesh.positions]).toEqual([27, 28, 29, 0, 1, 2, 150, 151, 152]);
});

test('the scene does not change when the bytes that it came from do', async () => {
  const bytes = tetrahedron().glb();
  const scene = await loadScene(bytes);
  bytes.fill(0);
  expect(measure(scene).bounds?.max).toEqual([2, 3, 4]);
});

describe('compression', () => {
  async function expectTetrahedron(bytes: Uint8Array) {
    const { triangles, bounds } = measure(await loadScene(bytes));
    expect(triangles).toBe(4);
    expect(rounded(bounds?.max, 2)).toEqual([2, 3, 4]);
  }

  test.each(['draco', 'meshopt'] as const)('%s is unpacked', async (method) => {
    await expectTetrahedron(await compressed(method));
  });

  test('Draco meshes are moved by an animation that meshopt has packed', async () => {
    const file = tetrahedron();
    const samplers = [{ input: file.accessor('SCALAR', [0, 2]), output: file.accessor('VEC3', [0, 0, 0, 10, 0, 0]) }];
    file.add('animations', { samplers, channels: [{ sampler: 0, target: { node: 0, path: 'translation' } }] });
    const scene = await loadScene(await compressed(['draco', 'meshopt'], file));
    scene.time = 1;
    expect(rounded(measure(scene).bounds?.max, 2)).toEqual([7, 3, 4]);
  });

  test('meshopt is also known by its Khronos name', async () => {
    const text = (await compressed('meshopt')).toString('latin1');
    await expectTetrahedron(Buffer.from(text.replaceAll('EXT_meshopt', 'KHR_meshopt'), 'latin1'));
  });
});

describe('nodes', () => {
  test('transforms nest, from matrices and from their parts', async () => {
    const file = new GltfFile();
    const mirrorAndMove = [-2, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 5, 1];
    const child = file.add('nodes', { mesh: file.mesh(), matrix: mirrorAndMove });
    file.node({ children: [child], translation: [10, 0, 0], rotation: [0, 0, Math.SQRT1_2, Math.SQRT1_2] });
    const { bounds } = measure(await file.scene());
    expect([rounded(bounds?.min), rounded(bounds?.max)]).toEqual([
      [9, -2, 5],
      [10, 0, 5],
    ]);
  });

  test('any matrix T R S comes back, also with mirrored axes and with axes of no length', async () => {
    const angle = fc.oneof(fc.integer({ min: -180, max: 180 }), fc.constantFrom(0, 90, 180));
    const size = fc.constantFrom(0, 0, 1, -1, 0.25, 3);
    const parts = fc.record({ rotation: fc.tuple(angle, angle, angle), scale: fc.tuple(size, size, size) });
    const property = fc.asyncProperty(parts, async (transform) => {
      const matrix = [...new Node({ position: [1, 2, 3], ...transform }).worldMatrix];
      const file = new GltfFile();
      file.node({ mesh: file.mesh(), matrix });
      expect(rounded(drawn(await file.scene())[0].worldMatrix, 6)).toEqual(rounded(matrix, 6));
    });
    await fc.assert(property, { seed: 3, numRuns: 300 });
  });

  test('a quaternion that is not of unit length stretches as it does in other viewers', async () => {
    const file = new GltfFile();
    file.node({ mesh: file.mesh(), rotation: [0, 0, 0.5, 0.5] });
    // X goes to (1 - 2 z z, 2 z w) and Y to (-2 z w, 1 - 2 z z).
    expect(rounded(measure(await file.scene()).bounds?.max)).toEqual([0.5, 0.5, 0]);
  });

  test('nodes and instances share one mesh', async () => {
    const file = new GltfFile().uses('EXT_mesh_gpu_instancing');
    const attributes = {
      TRANSLATION: file.accessor('VEC3', [0, 0, 1, 0, 0, 2]),
      SCALE: file.accessor('VEC3', [1, 1, 1, 3, 3, 3]),
    };
    const mesh = file.mesh();
    file.node({ mesh });
    file.node({ mesh, translation: [10, 0, 0], extensions: { EXT_mesh_gpu_instancing: { attributes } } });
    const scene = await file.scene();
    expect(new Set(drawn(scene).map((node) => node.mesh)).size).toBe(1);
    expect(measure(scene)).toMatchObject({ triangles: 3, bounds: { max: [13, 3, 2] } });
  });

  test('only the default scene is drawn, without its hidden nodes', async () => {
    const file = new GltfFile().uses('KHR_node_visibility');
    file.node({ mesh: file.mesh() });
    const unset = { KHR_node_visibility: { visible: null } };
    const shown = file.add('nodes', { mesh: 0, translation: [0, 0, 7], extensions: unset });
    const hidden = file.add('nodes', { mesh: 0, extensions: { KHR_node_visibility: { visible: false } } });
    file.json.scene = file.add('scenes', { nodes: [shown, hidden] });
    expect(measure(await file.scene())).toMatchObject({ triangles: 1, bounds: { min: [0, 0, 7] } });
  });

  test('a file without scenes or nodes still shows its meshes', async () => {
    const file = new GltfFile();
    file.mesh();
    expect(measure(await file.scene()).triangles).toBe(1);
  });

  test('a child that the scene also lists stays under its parent', async () => {
    const file = new GltfFile();
    file.node({ children: [file.node({ mesh: file.mesh() })], translation: [0, 0, 3] });
    expect(measure(await file.scene())).toMatchObject({ triangles: 1, bounds: { min: [0, 0, 3] } });
  });
});
