// What deferred shading keeps of a sample: four targets of two words, the 32 bytes that WebGPU guarantees.
//
//   0   depth at the pixel's centre     normal, on an octahedron
//   1   diffuse red, green              diffuse blue, gloss
//   2   specular red, green             specular blue, face normal and model
//   3   ambient colour                  the light that comes from no lamp
import {
  add,
  andBits,
  bitsOf,
  type Float,
  floatOf,
  type Int,
  mul,
  orBits,
  shiftLeft,
  shiftRightUnsigned,
  sub,
  toFloat,
  toInt,
  type Vec3,
} from '../language/index.ts';
import { fromOctahedron, toOctahedron } from '../shading/octahedral.ts';
import { packSharedExponent, TEXEL_CODECS, unpackSharedExponent } from '../shading/texel-formats.ts';

export const G_BUFFER_TARGETS = 4;

export interface GBufferSample {
  /** From 1 to 7. */
  readonly model: Int;
  readonly depth: Float;
  readonly normal: Vec3;
  readonly faceNormal: Vec3;
  readonly diffuse: Vec3;
  /** For the physical model, the first part is how metallic it is. */
  readonly specular: Vec3;
  /** The shininess or the roughness. */
  readonly gloss: Float;
  readonly ambient: Vec3;
  readonly unlit: Vec3;
}

/** Where the two values of a direction on the octahedron lie in a word: the lowest bit of each, and how many it has. */
type DirectionBits = readonly (readonly [shift: number, bits: number])[];

// biome-ignore format: a pair for each value
const NORMAL: DirectionBits = [[0, 16], [16, 16]];
// biome-ignore format: a pair for each value
const FACE_NORMAL: DirectionBits = [[16, 7], [23, 6]];
const MODEL_SHIFT = 29;
const HALVES = TEXEL_CODECS.rgba16float;

/** An even number of steps, so that 0 is one of the values. */
const stepsEachWay = (bits: number): number => 2 ** (bits - 1) - 1;

function packDirection(direction: Vec3, layout: DirectionBits): Int {
  const values = toOctahedron(direction);
  return layout
    .map(([shift, bits], i) => shiftLeft(toInt(mul(add(values[i], 1), stepsEachWay(bits))), shift))
    .reduce(orBits);
}

function unpackDirection(word: Int, layout: DirectionBits): Vec3 {
  const [x, y] = layout.map(([shift, bits]) =>
    sub(mul(toFloat(andBits(shiftRightUnsigned(word, shift), 2 ** bits - 1)), 1 / stepsEachWay(bits)), 1),
  );
  return fromOctahedron([x, y]);
}

export function packGBuffer(sample: GBufferSample): Int[][] {
  const [redGreen, blue] = HALVES.pack([...sample.specular, 0]);
  const faceAndModel = orBits(packDirection(sample.faceNormal, FACE_NORMAL), shiftLeft(sample.model, MODEL_SHIFT));
  return [
    [bitsOf(sample.depth), packDirection(sample.normal, NORMAL)],
    HALVES.pack([...sample.diffuse, sample.gloss]),
    [redGreen, orBits(blue, faceAndModel)],
    [packSharedExponent(sample.ambient), packSharedExponent(sample.unlit)],
  ];
}

export function unpackGBuffer([geometry, diffuse, specular, rest]: readonly (readonly Int[])[]): GBufferSample {
  const [red, green, blue, gloss] = HALVES.unpack(diffuse);
  const [specularRed, specularGreen, specularBlue] = HALVES.unpack(specular);
  return {
    model: shiftRightUnsigned(specular[1], MODEL_SHIFT),
    depth: floatOf(geometry[0]),
    normal: unpackDirection(geometry[1], NORMAL),
    faceNormal: unpackDirection(specular[1], FACE_NORMAL),
    diffuse: [red, green, blue],
    specular: [specularRed, specularGreen, specularBlue],
    gloss,
    ambient: unpackSharedExponent(rest[0]),
    unlit: unpackSharedExponent(rest[1]),
  };
}
