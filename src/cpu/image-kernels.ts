// This backend's way to run any image kernel: over a span of texels, four at a time.
import { type ImagePass, MOST_UNIFORMS } from '../frame/images.ts';
import { parameter, variable } from '../language/expression.ts';
import {
  add,
  addIndex,
  addInt,
  div,
  type Float,
  floor,
  fromIndex,
  type Index,
  min,
  mul,
  shiftLeft,
  sub,
  type Vec2,
} from '../language/index.ts';
import { forEach, store, wasmFunction } from '../language/wasm.ts';
import type { FunctionBody } from '../language/wasm-encoding.ts';
import { gather, laneNumbers, loadIndex, loadUniform, mulIndex } from '../language/wasm-memory.ts';
import { texelBytes } from '../shading/texel-formats.ts';
import { shadowDepthsAt, uniformsAt } from './fetches.ts';
import { LANES, VECTOR_BYTES } from './struct.ts';
import { ImageArguments, ImageSpan, MipLevel } from './structs.ts';
import { packLanes, readerAt } from './texels.ts';

export function imageKernelKey({ kernel, inputs, output }: ImagePass): string {
  return `${kernel.key} ${[...inputs, output].map(({ image }) => image.format)}`;
}

/** A function whose second parameter is the address of an ImageSpan. */
export function compileImageKernel({ kernel, inputs, output }: ImagePass): FunctionBody {
  const [unused, span, texel] = [parameter('index'), parameter('index'), variable('index')];
  const args = loadIndex(span, ImageSpan.at.arguments);
  const float = (offset: number): Float => loadUniform('float', args, offset);
  const size: Vec2 = [float(ImageArguments.at.width), float(ImageArguments.at.height)];
  const buffer = loadUniform('int', args, ImageArguments.at.buffer);
  const color = kernel.run({
    pixel: pixelOf(span, texel, size[0]),
    size,
    images: inputs.map(({ image }, i) => readerAt(args, ImageArguments.at.inputs + i * MipLevel.bytes, image.format)),
    uniforms: Array.from({ length: MOST_UNIFORMS }, (_, i) => float(ImageArguments.at.uniforms + i * 4)),
    word: (index) => gather('int', addInt(buffer, shiftLeft(index, 2))),
    shadowDepths: (side, layer, corner) =>
      shadowDepthsAt(loadUniform('int', args, ImageArguments.at.shadowMaps), side, layer, corner),
    record: (layout, index) =>
      uniformsAt(layout, addIndex(loadIndex(args, ImageArguments.at.buffer), mulIndex(index, layout.floats * 4))),
  });
  const { format } = output.image;
  const address = addIndex(loadIndex(span, ImageSpan.at.target), mulIndex(texel, texelBytes(format)));
  const statements = packLanes(format, color).map((vector, i) => store({ address, offset: i * VECTOR_BYTES }, vector));
  const sweep = { address: texel, start: 0, end: loadIndex(span, ImageSpan.at.count), step: LANES };
  return wasmFunction([unused, span], [forEach(sweep, { stored: new Map(), statements })]);
}

/** A span runs on from one row into the next. Lanes past its end repeat its last texel. */
function pixelOf(span: Index, texel: Index, width: Float): Vec2 {
  const last = sub(fromIndex(loadIndex(span, ImageSpan.at.count)), 1);
  const along = add(min(add(fromIndex(texel), laneNumbers()), last), loadUniform('float', span, ImageSpan.at.column));
  const rowsDown = floor(mul(add(along, 0.5), div(1, width)));
  return [sub(along, mul(rowsDown, width)), add(rowsDown, loadUniform('float', span, ImageSpan.at.row))];
}
