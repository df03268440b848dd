// Runs a shading function on rows of arguments, in each language that it can be turned into.
import { isExpression, parameter } from '../../src/language/expression.ts';
import { differ } from '../../src/language/index.ts';
import { store, wasmFunction } from '../../src/language/wasm.ts';
import { encodeModule, MAX_PAGES } from '../../src/language/wasm-encoding.ts';
import { loadIndex, loadLanes } from '../../src/language/wasm-memory.ts';
import { WgslBody, wgsl } from '../../src/language/wgsl.ts';

const LANES = 4;
const VECTOR_BYTES = 16;

/** Arguments and results travel as 32-bit words. A mask is all ones or all zeros. */
function toWord(value, type) {
  if (type === 'float') return new Int32Array(Float32Array.of(value).buffer)[0];
  return type === 'mask' ? -value : +value;
}

function fromWord(word, type) {
  if (type === 'float') return new Float32Array(Int32Array.of(word).buffer)[0];
  return type === 'mask' ? word !== 0 : word;
}

/** Four rows run together, one in each lane, so they must agree on their arguments of type `index`. */
export function runWasm({ inputs, output, compute }, rows) {
  const [from, to] = [parameter('index'), parameter('index')];
  const load = (type, i) =>
    type === 'flag'
      ? differ(load('index', i), 0)
      : type === 'index'
        ? loadIndex(from, i * VECTOR_BYTES)
        : loadLanes(type, from, i * VECTOR_BYTES);
  const body = wasmFunction([from, to], [store({ address: to, offset: 0 }, compute(...inputs.map(load)))]);
  const memory = new WebAssembly.Memory({ initial: 1, maximum: MAX_PAGES, shared: true });
  const { exports } = new WebAssembly.Instance(new WebAssembly.Module(encodeModule([body])), { env: { memory } });
  const words = new Int32Array(memory.buffer);
  return rows.map((_, row) => {
    if (row % LANES === 0) {
      for (const [lane, args] of rows.slice(row, row + LANES).entries()) {
        for (const [i, type] of inputs.entries()) words[i * LANES + lane] = toWord(args[i], type);
      }
      exports[0](0, inputs.length * VECTOR_BYTES);
    }
    return fromWord(words[inputs.length * LANES + (row % LANES)], output);
  });
}

const READ = { float: 'bitcast<f32>(@)', mask: '@ != 0', flag: '@ != 0', int: '@', index: '@' };
const WRITE = { float: 'bitcast<i32>', mask: 'i32', int: 'i32' };

export async function runWgsl(device, { inputs, output, compute }, rows) {
  const body = new WgslBody();
  const args = inputs.map((type, i) => wgsl(type, READ[type].replace('@', `words[at + ${i}]`)));
  const result = compute(...args);
  if (!isExpression(result)) throw new Error('the function does not depend on its arguments');
  body.line(`words[at] = ${WRITE[output]}(${body.value(result, output)});`);
  const code = `@group(0) @binding(0) var<storage, read_write> words: array<i32>;
    @compute @workgroup_size(1) fn main(@builtin(global_invocation_id) id: vec3u) {
      let at = id.x * ${inputs.length};
      ${body.text()}
    }`;
  const pipeline = await device.createComputePipelineAsync({
    layout: 'auto',
    compute: { module: device.createShaderModule({ code }) },
  });

  const { globals } = await import('webgpu');
  const { STORAGE, COPY_SRC, COPY_DST, MAP_READ } = globals.GPUBufferUsage;
  const words = Int32Array.from(rows.flatMap((row) => row.map((value, i) => toWord(value, inputs[i]))));
  const buffer = device.createBuffer({ size: words.byteLength, usage: STORAGE | COPY_SRC | COPY_DST });
  const copy = device.createBuffer({ size: words.byteLength, usage: MAP_READ | COPY_DST });
  device.queue.writeBuffer(buffer, 0, words);
  const encoder = device.createCommandEncoder();
  const pass = encoder.beginComputePass();
  pass.setPipeline(pipeline);
  pass.setBindGroup(
    0,
    device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries: [{ binding: 0, resource: { buffer } }] }),
  );
  pass.dispatchWorkgroups(rows.length);
  pass.end();
  encoder.copyBufferToBuffer(buffer, 0, copy, 0, words.byteLength);
  device.queue.submit([encoder.finish()]);
  await copy.mapAsync(globals.GPUMapMode.READ);
  const results = new Int32Array(copy.getMappedRange().slice(0));
  return rows.map((_, row) => fromWord(results[row * inputs.length], output));
}
