import { describe, expect, test } from 'vitest';
import { type Morph, measure, type Node } from '../../src/node/index.ts';
import { drawn, GltfFile, rounded, row } from './build.ts';

const QUARTER_TURN_ABOUT_Z = [0, 0, Math.SQRT1_2, Math.SQRT1_2];

function animate(file: GltfFile, node: number, path: string, values: number[], interpolation = 'LINEAR', name = '') {
  const type = path === 'weights' ? 'SCALAR' : path === 'rotation' ? 'VEC4' : 'VEC3';
  const sampler = { input: file.accessor('SCALAR', [0, 2]), output: file.accessor(type, values), interpolation };
  file.add('animations', { name, samplers: [sampler], channels: [{ sampler: 0, target: { node, path } }] });
}

test.each([
  ['STEP', [0, 0, 0, 8, 0, 0], 0],
  ['LINEAR', [0, 0, 0, 8, 0, 0], 2],
  // At t = 1/4 of 2 s: 2 (t^3 - 2 t^2 + t) 4 + (3 t^2 - 2 t^3) 8 + 2 (t^3 - t^2) 16.
  ['CUBICSPLINE', [99, 0, 0, 0, 0, 0, 4, 0, 0, 16, 0, 0, 8, 0, 0, 99, 0, 0], 0.875],
])('%s interpolation', async (interpolation, values, x) => {
  const file = new GltfFile();
  animate(file, file.node({ mesh: file.mesh() }), 'translation', values, interpolation);
  const scene = await file.scene();
  scene.time = 0.5;
  expect(measure(scene).bounds?.min[0]).toBeCloseTo(x);
});

test('animations of different nodes play together, and those of one node are alternatives', async () => {
  const file = new GltfFile();
  const [first, second] = [file.node({ mesh: file.mesh() }), file.node({ mesh: 0 })];
  animate(file, first, 'translation', [0, 0, 0, 0, 0, 2], 'LINEAR', 'walk');
  animate(file, first, 'translation', [0, 0, 0, 0, 0, 8], 'LINEAR', 'run');
  animate(file, second, 'scale', [1, 1, 1, 3, 3, 3]);
  for (const [animation, max] of [
    [undefined, [2, 2, 1]],
    ['run', [1, 1, 4]],
  ]) {
    const scene = await file.scene({ animation });
    scene.time = 1;
    expect(measure(scene).bounds?.max).toEqual(max);
  }
});

test('switching to another animation puts back what only the first one moved', async () => {
  const file = new GltfFile();
  const node = file.node({ mesh: file.mesh(), translation: [0, 0, 5] });
  animate(file, node, 'translation', [0, 0, 0, 0, 0, 2], 'LINEAR', 'walk');
  animate(file, node, 'scale', [1, 1, 1, 3, 3, 3], 'LINEAR', 'grow');
  const scene = await file.scene();
  const [walk, grow] = scene.animations;
  for (const [animation, max] of [
    [walk, [1, 1, 1]],
    [grow, [2, 2, 5]],
    [walk, [1, 1, 1]],
  ]) {
    scene.play(animation);
    scene.time = 1;
    expect(measure(scene).bounds?.max).toEqual(max);
  }
});

describe('morph targets', () => {
  function morphing() {
    const file = new GltfFile();
    const targets = [2, 4].map((rise) => ({ POSITION: file.accessor('VEC3', [0, 0, rise, 0, 0, 0, 0, 0, 0]) }));
    file.mesh({ targets });
    file.json.meshes[0].weights = [0.5, 0];
    return file;
  }

  test("each node has its own weights, or else the mesh's", async () => {
    const file = morphing();
    file.node({ mesh: 0 });
    file.node({ mesh: 0, weights: [1, 1] });
    expect(drawn(await file.scene()).map(({ mesh }) => mesh.positions[2])).toEqual([1, 6]);
  });

  test('weights are animated, and a new weight is a change to the scene', async () => {
    const file = morphing();
    animate(file, file.node({ mesh: 0 }), 'weights', [0, 0, 1, 2]);
    const scene = await file.scene();
    scene.time = 1;
    expect(measure(scene).bounds?.max[2]).toBe(5);
    const { revision } = scene;
    (scene.deformers[0] as Morph).weights = [0, 2];
    expect(scene.revision).toBeGreaterThan(revision);
    expect(measure(scene).bounds?.max[2]).toBe(8);
  });
});

describe('skins', () => {
  /** An arm along X with its elbow at 1. The vertices follow the shoulder, both joints, and the elbow. */
  function arm(primitive: (file: GltfFile) => object = () => ({})) {
    const file = new GltfFile();
    const elbow = file.add('nodes', { name: 'elbow', translation: [1, 0, 0] });
    const shoulder = file.node({ children: [elbow] });
    const back = (x: number) => [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, -x, 0, 0, 1];
    const inverseBindMatrices = file.accessor('MAT4', [...back(0), ...back(1)]);
    const attributes = {
      NORMAL: file.accessor('VEC3', [0, 1, 0, 0, 1, 0, 0, 1, 0]),
      JOINTS_0: file.accessor('VEC4', Uint8Array.of(0, 0, 0, 0, 0, 0, 0, 0, 1, 77, 0, 0)),
      WEIGHTS_0: file.accessor('VEC4', [1, 0, 0, 0, 0.3, 0, 0, 0, 1, 0, 0, 0]),
      JOINTS_1: file.accessor('VEC4', Uint8Array.of(0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0)),
      WEIGHTS_1: file.accessor('VEC4', [0, 0, 0, 0, 0.3, 0, 0, 0, 0, 0, 0, 0]),
    };
    const mesh = file.mesh({ attributes, ...primitive(file) }, [0, 0, 0, 2, 0, 0, 3, 0, 0]);
    file.node({ mesh, skin: file.add('skins', { joints: [shoulder, elbow], inverseBindMatrices }) });
    animate(file, elbow, 'rotation', [0, 0, 0, 1, ...QUARTER_TURN_ABOUT_Z]);
    return file;
  }

  async function bent(file: GltfFile) {
    const scene = await file.scene();
    scene.time = 2;
    scene.deform();
    return { scene, mesh: drawn(scene)[0].mesh };
  }

  test('positions and normals follow the joints, by weights that are made to add up to 1', async () => {
    const { mesh } = await bent(arm());
    expect(rounded(mesh.positions)).toEqual([0, 0, 0, 1.5, 0.5, 0, 1, 2, 0]);
    expect(rounded(mesh.normals?.subarray(6))).toEqual([-1, 0, 0]);
  });

  /** The arm's unit normals in the world, which are its own through the inverse transpose of its node's scale. */
  function worldNormals(node: ReturnType<typeof drawn>[0]) {
    const normals = node.mesh.normals as Float32Array;
    return [0, 3, 6].flatMap((at) => {
      const normal = [0, 1, 2].map((axis) => normals[at + axis] / node.worldMatrix[5 * axis]);
      return rounded(normal.map((part) => part / Math.hypot(...normal)));
    });
  }
  const BENT_NORMALS = rounded([0, 1, 0, -Math.SQRT1_2, Math.SQRT1_2, 0, -1, 0, 0]);

  test.each([[[3, 3, 3]], [[1, 4, 1]], [[0, 0, 0]], [[-1, 1, 1]]])(
    "the skinned node's own scale of %j has no effect, stored or animated",
    async (scale) => {
      const file = arm();
      Object.assign(file.json.nodes[2], { translation: [50, 0, 0], scale });
      animate(file, 2, 'scale', [...scale, ...scale]);
      const { scene } = await bent(file);
      expect(rounded(measure(scene).bounds?.max)).toEqual([1.5, 2, 0]);
      expect(drawn(scene)[0].scale).toEqual([1, 1, 1]);
      expect(worldNormals(drawn(scene)[0])).toEqual(BENT_NORMALS);
    },
  );

  test('an uneven scale above the skinned node leaves its normals as the joints turn them', async () => {
    const file = arm();
    file.node({ children: [file.json.scenes[0].nodes.pop()], scale: [1, 4, 1] });
    expect(worldNormals(drawn((await bent(file)).scene)[0])).toEqual(BENT_NORMALS);
  });

  test("the skinned node's transform still moves its children, which may be its joints", async () => {
    const file = arm();
    Object.assign(file.json.nodes[2], { name: 'arm', translation: [50, 0, 0], children: [1] });
    const { scene, mesh } = await bent(file);
    expect(rounded(measure(scene).bounds?.max)).toEqual([51.5, 2, 0]);
    expect(scene.find('arm')?.mesh).toBe(mesh);
  });

  test('morphing comes before skinning', async () => {
    const file = arm((it) => ({ targets: [{ POSITION: it.accessor('VEC3', [0, 0, 0, 0, 0, 0, 4, 0, 0]) }] }));
    file.json.meshes[0].weights = [1];
    expect(rounded((await bent(file)).mesh.positions.subarray(6))).toEqual([1, 6, 0]);
  });

  test('tangents are morphed and skinned, and keep their handedness', async () => {
    const file = arm((it) => ({ targets: [{ TANGENT: it.accessor('VEC3', [0, 0, 0, 0, 0, 0, 0, 0, 2]) }] }));
    const normalTexture = { index: file.texture(await row([128, 128, 255, 255]).png().toBuffer()) };
    const [primitive] = file.json.meshes[0].primitives;
    primitive.material = file.add('materials', { normalTexture });
    primitive.attributes.TEXCOORD_0 = file.accessor('VEC2', new Float32Array(6));
    primitive.attributes.TANGENT = file.accessor('VEC4', [1, 0, 0, 1, 1, 0, 0, 1, 1, 0, 0, -1]);
    file.json.meshes[0].weights = [0.5];
    expect(rounded((await bent(file)).mesh.tangents)).toEqual([1, 0, 0, 1, 0.5, 0.5, 0, 1, 0, 1, 1, -1]);
  });

  test('the mesh is rewritten only when a joint moves against it', async () => {
    const { scene, mesh } = await bent(arm());
    const { version } = mesh;
    scene.children[0].set({ position: [1, 2, 3], rotation: [10, 20, 30] });
    scene.deform();
    expect(mesh.version).toBe(version);
    (scene.find('elbow') as Node).position = [2, 0, 0];
    scene.deform();
    expect(rounded(mesh.positions.subarray(6))).toEqual([2, 2, 0]);
  });

  test('a joint that the skin lacks is an error', async () => {
    const file = arm();
    file.json.skins[0].joints.pop();
    await expect(file.scene()).rejects.toThrow('test.glb: nodes[2]: a joint of vertex 1 must be below 1, not 1');
  });
});

test('a model keeps its stored pose until it is given a time', async () => {
  const file = new GltfFile();
  animate(file, file.node({ mesh: file.mesh(), translation: [5, 0, 0] }), 'translation', [1, 0, 0, 2, 0, 0]);
  const scene = await file.scene();
  expect(measure(scene).bounds?.min[0]).toBe(5);
  scene.time = 0;
  expect(measure(scene).bounds?.min[0]).toBe(1);
});
