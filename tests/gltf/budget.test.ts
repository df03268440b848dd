// Small files that ask for huge work are refused before it is done.
import { readFileSync } from 'node:fs';
import draco from 'draco3dgltf';
import sharp from 'sharp';
import { describe, expect, test } from 'vitest';
import { readDracoCounts } from '../../src/formats/gltf/draco-header.ts';
import { measure } from '../../src/node/index.ts';
import { GltfFile } from './build.ts';

const MIB = 2 ** 20;

const times = <T>(count: number, make: () => T) => Array.from({ length: count }, make);

/** An accessor without data, which stands for that many zeros. */
function zeros(file: GltfFile, type: string, count: number, componentType = 5126) {
  return file.add('accessors', { type, count, componentType });
}

function addMesh(file: GltfFile, ...primitives: object[]) {
  return file.add('meshes', { primitives });
}

async function grey(width: number, height: number) {
  return sharp({ create: { width, height, channels: 3, background: 'grey' } })
    .png()
    .toBuffer();
}

/** Each writes a file that asks for one thing `copies` times, and is given the words that its refusal has. */
const MULTIPLIERS: Record<string, (file: GltfFile, copies: number) => unknown> = {
  'its morph targets': (file, copies) => {
    const POSITION = zeros(file, 'VEC3', 30_000);
    const mesh = addMesh(file, { attributes: { POSITION }, targets: [{ POSITION }] });
    times(copies, () => file.node({ mesh }));
  },
  'its JSON': (file, copies) => {
    file.node({ mesh: file.mesh() });
    times(1000 * copies, () => file.add('materials', {}));
  },
  'its skin': (file, copies) => {
    const four = zeros(file, 'VEC4', 30_000);
    const mesh = addMesh(file, {
      attributes: { POSITION: zeros(file, 'VEC3', 30_000), JOINTS_0: four, WEIGHTS_0: four },
    });
    const skin = file.add('skins', { joints: [file.node({})] });
    times(copies, () => file.node({ mesh, skin }));
  },
  'primitives[': (file, copies) => {
    const POSITION = zeros(file, 'VEC3', 30_000);
    file.node({ mesh: addMesh(file, ...times(copies, () => ({ attributes: { POSITION } }))) });
  },
  'nodes and instances': (file, copies) => {
    const attributes = { TRANSLATION: zeros(file, 'VEC3', 100 * copies) };
    file.node({ mesh: file.mesh(), extensions: { EXT_mesh_gpu_instancing: { attributes } } });
  },
  'its keyframes': (file, copies) => {
    const node = file.node({ mesh: file.mesh() });
    const samplers = [{ input: zeros(file, 'SCALAR', 30_000), output: zeros(file, 'VEC3', 30_000) }];
    file.add('animations', {
      samplers,
      channels: times(copies, () => ({ sampler: 0, target: { node, path: 'scale' } })),
    });
  },
  'specular and glossiness maps': async (file, copies) => {
    const specularGlossinessTexture = { index: file.texture(await grey(256, 256)) };
    times(copies, () =>
      file.painted({ extensions: { KHR_materials_pbrSpecularGlossiness: { specularGlossinessTexture } } }),
    );
  },
  '256x256 pixels': async (file, copies) => {
    const png = await grey(256, 256);
    times(copies, () => file.painted({ normalTexture: { index: file.texture(png) } }));
  },
};

test.each(Object.entries(MULTIPLIERS))('the budget counts every use of what is shared: %s', async (what, write) => {
  const [few, many] = [new GltfFile(), new GltfFile()];
  await write(few, 1);
  await write(many, 100);
  const budget = { memory: 16 * MIB };
  expect(measure(await few.scene({ budget })).triangles).toBeGreaterThan(0);
  await expect(many.scene({ budget })).rejects.toMatchObject({ code: 'limit', message: expect.stringContaining(what) });
});

describe('the default budget refuses a size that is only declared', () => {
  async function expectRefusal(file: GltfFile, what: string) {
    const error = await file.scene({ strict: false }).catch((thrown) => thrown);
    expect(error).toMatchObject({ code: 'limit', message: expect.stringMatching(/^test\.glb: /) });
    expect(error.message).toContain(what);
  }

  test('by an accessor of zeros', async () => {
    const file = new GltfFile();
    file.node({ mesh: addMesh(file, { attributes: { POSITION: zeros(file, 'VEC3', 1e8) } }) });
    await expectRefusal(file, 'accessors[0] would bring the total to 1145 MiB');
  });

  test('by a meshopt view', async () => {
    const file = new GltfFile();
    file.node({ mesh: file.mesh() });
    const [view] = file.json.bufferViews;
    view.extensions = { EXT_meshopt_compression: { ...view, mode: 'ATTRIBUTES', count: 1e8, byteStride: 12 } };
    await expectRefusal(file, 'unpacking bufferViews[0]');
  });

  test('by a Draco stream, whatever its accessors say', async () => {
    const file = new GltfFile();
    // Version 2.2, a mesh, Edgebreaker and no flags; the standard traversal, 3 vertices and 2^28 triangles.
    const header = [...Buffer.from('DRACO'), 2, 2, 1, 1, 0, 0, 0, 3, 0x80, 0x80, 0x80, 0x80, 1];
    const packed = { bufferView: file.view(Uint8Array.from(header)), attributes: { POSITION: 0 } };
    file.node({ mesh: file.mesh({ extensions: { KHR_draco_mesh_compression: packed } }) });
    await expectRefusal(file, 'its Draco mesh');
  });

  test('by a KTX2 header', async () => {
    const file = new GltfFile();
    const bytes = readFileSync('tests/fixtures/gltf/quadrants-etc1s.ktx2');
    for (const at of [20, 24]) bytes.writeUInt32LE(16_384, at);
    await expectRefusal(file.painted({ normalTexture: { index: file.texture(bytes) } }), '16384x16384 pixels');
  });
});

describe.each(['MESH_EDGEBREAKER_ENCODING', 'MESH_SEQUENTIAL_ENCODING'])("Draco's %s", (method) => {
  test.each([false, true])('has the counts that its encoder was given (metadata: %s)', async (hasMetadata) => {
    const module = await draco.createEncoderModule();
    const [builder, mesh, encoder] = [new module.MeshBuilder(), new module.Mesh(), new module.Encoder()];
    const strip = Array.from({ length: 200 }, (_, i) => (i % 2 ? [i + 1, i, i + 2] : [i, i + 1, i + 2]));
    const points = Array.from({ length: 202 }, (_, i) => [i, i % 2, 0]);
    builder.AddFacesToMesh(mesh, 200, Uint32Array.from(strip.flat()));
    const attribute = builder.AddFloatAttribute(mesh, module.POSITION, 202, 3, Float32Array.from(points.flat()));
    if (hasMetadata) {
      const metadata = new module.Metadata();
      new module.MetadataBuilder().AddStringEntry(metadata, 'note', 'long '.repeat(60));
      builder.AddMetadataToMesh(mesh, metadata);
      builder.SetMetadataForAttribute(mesh, attribute, metadata);
    }
    encoder.SetEncodingMethod(module[method]);
    const encoded = new module.DracoInt8Array();
    const length = encoder.EncodeMeshToDracoBuffer(mesh, encoded);
    const bytes = Uint8Array.from({ length }, (_, i) => encoded.GetValue(i));
    expect(Buffer.from(bytes).includes('long long')).toBe(hasMetadata);
    expect(readDracoCounts(bytes)).toEqual({ triangles: 200, vertices: 202 });
  });
});
