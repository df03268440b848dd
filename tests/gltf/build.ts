// Writes glTF by hand, so that the tests' files owe nothing to the code that reads them.
import sharp from 'sharp';
import { loadModel, loadScene, type Mesh, type Node } from '../../src/node/index.ts';

const COMPONENT_TYPES = new Map<unknown, number>([
  [Int8Array, 5120],
  [Uint8Array, 5121],
  [Int16Array, 5122],
  [Uint16Array, 5123],
  [Uint32Array, 5125],
  [Float32Array, 5126],
]);
const SIZES = { SCALAR: 1, VEC2: 2, VEC3: 3, VEC4: 4, MAT4: 16 };

export const TRIANGLE = [0, 0, 0, 1, 0, 0, 0, 1, 0];

export class GltfFile {
  // biome-ignore lint/suspicious/noExplicitAny: tests write wrong JSON on purpose
  json: any = { asset: { version: '2.0' } };
  binary = Buffer.alloc(0);

  add(list: string, item: object) {
    this.json[list] ??= [];
    return this.json[list].push(item) - 1;
  }

  uses(...names: string[]) {
    this.json.extensionsUsed = [...(this.json.extensionsUsed ?? []), ...names];
    return this;
  }

  view(data: ArrayBufferView, extra = {}) {
    const byteOffset = this.binary.length;
    const bytes = Buffer.from(data.buffer, data.byteOffset, data.byteLength);
    this.binary = Buffer.concat([this.binary, bytes, Buffer.alloc(-bytes.length & 3)]);
    this.json.buffers = [{ byteLength: this.binary.length }];
    return this.add('bufferViews', { buffer: 0, byteOffset, byteLength: bytes.length, ...extra });
  }

  accessor(type: keyof typeof SIZES, values: number[] | (ArrayBufferView & ArrayLike<number>), extra = {}) {
    const array = Array.isArray(values) ? new Float32Array(values) : values;
    const componentType = COMPONENT_TYPES.get(array.constructor);
    const count = array.length / SIZES[type];
    return this.add('accessors', { bufferView: this.view(array), componentType, count, type, ...extra });
  }

  mesh(primitive: { attributes?: object; [key: string]: unknown } = {}, positions = TRIANGLE) {
    const attributes = { POSITION: this.accessor('VEC3', positions), ...primitive.attributes };
    return this.add('meshes', { primitives: [{ ...primitive, attributes }] });
  }

  /** Adds a node at the top of the scene. */
  node(node: object) {
    const index = this.add('nodes', node);
    this.json.scenes ??= [{ nodes: [] }];
    this.json.scenes[0].nodes.push(index);
    return index;
  }

  texture(bytes: Uint8Array, extra = {}) {
    return this.add('textures', { source: this.add('images', { bufferView: this.view(bytes) }), ...extra });
  }

  /** Adds a triangle in that material, with two sets of texture coordinates. */
  painted(material: object, others = {}) {
    const corners = this.accessor('VEC2', [0, 1, 1, 1, 0, 0]);
    const attributes = { TEXCOORD_0: corners, TEXCOORD_1: corners, ...others };
    this.node({ mesh: this.mesh({ material: this.add('materials', material), attributes }) });
    return this;
  }

  glb() {
    const text = Buffer.from(JSON.stringify(this.json));
    const padded = Buffer.concat([text, Buffer.alloc(-text.length & 3, ' ')]);
    const word = (value: number) => Buffer.from(Uint32Array.of(value).buffer);
    const chunks = [word(padded.length), Buffer.from('JSON'), padded];
    if (this.binary.length > 0) chunks.push(word(this.binary.length), Buffer.from('BIN\0'), this.binary);
    const body = Buffer.concat(chunks);
    return Buffer.concat([Buffer.from('glTF'), word(2), word(12 + body.length), body]);
  }

  /** As JSON text, with the buffer embedded unless it is given a file. */
  gltf(uri = `data:application/octet-stream;base64,${this.binary.toString('base64')}`) {
    return Buffer.from(JSON.stringify({ ...this.json, buffers: [{ byteLength: this.binary.length, uri }] }));
  }

  scene(options = {}) {
    return loadScene(this.glb(), { name: 'test.glb', strict: true, ...options });
  }

  /** What loading it warns of, without the file's name. */
  async warnings() {
    const warnings: string[] = [];
    await this.scene({ strict: false, onWarning: (message: string) => warnings.push(message) });
    return warnings.map((message) => message.replace('test.glb: ', ''));
  }

  model() {
    return loadModel(this.glb(), { name: 'test.glb', strict: true });
  }
}

export function drawn(root: Node) {
  return root.descendants().filter((node) => node.mesh) as (Node & Required<{ mesh: Mesh }>)[];
}

/** A picture that is one row of the given RGBA pixels. */
export function row(...pixels: number[][]) {
  return sharp(Buffer.from(pixels.flat()), { raw: { width: pixels.length, height: 1, channels: 4 } });
}

/** For comparing with `toEqual`. */
export function rounded(values: ArrayLike<number> | undefined, digits = 4) {
  return values && Array.from(values, (value) => Number(value.toFixed(digits)) + 0);
}
