// A line is drawn as a rectangle that reaches half its width past each end, and a point as a line of no length.
import {
  add,
  and,
  atLeast,
  div,
  dot,
  type Float,
  greater,
  inverseSqrt,
  less,
  mix,
  mul,
  negate,
  sub,
  type Vec2,
  type Vec4,
  where,
} from '../language/index.ts';
import { materialOf } from './parameters.ts';
import type { Shader } from './shader.ts';

/** The rectangle's corners in order around it: at the start (-1) or the end (1), and on which side. */
export const RECTANGLE: readonly Vec2[] = [
  [-1, -1],
  [-1, 1],
  [1, 1],
  [1, -1],
];

export interface WideCorner {
  /** In clip space. */
  readonly position: Vec4;
  /** How far along the line its other varyings are taken, from 0 to 1. */
  readonly along: Float;
}

/**
 * A line's ends are in clip space, where a unit of x / w and of y / w is `pixelsPerUnit` wide. Gives a function from a
 * corner of RECTANGLE to its place.
 */
export function widenLine(shader: Shader, start: Vec4, end: Vec4, pixelsPerUnit: Vec2): (corner: Vec2) => WideCorner {
  const { features, frame } = shader;
  const { pointSize, lineWidth } = materialOf(shader);
  const isPoint = features.topology === 'points';
  const width = mul(isPoint ? pointSize : lineWidth, frame.pixelRatio);
  const [fromStart, fromEnd] = isPoint ? [0, 0] : [nearClip(start, end), nearClip(end, start)];
  const [first, last] = [mix(start, end, fromStart), isPoint ? start : mix(end, start, fromEnd)];
  const direction: Vec2 = isPoint ? [1, 0] : directionOnScreen(first, last, pixelsPerUnit);
  const [x, y] = mul(direction, mul(width, 0.5));
  return ([endwise, sideways]) => {
    const atEnd = greater(endwise, 0);
    const center = where(atEnd, last, first);
    const outward = div(add(mul([x, y], endwise), mul([negate(y), x], sideways)), pixelsPerUnit);
    const position = add(center, [...mul(outward, center[3]), mul(frame.lineBias, width), 0]);
    return { position, along: where(atEnd, sub(1, fromEnd), fromStart) };
  };
}

/** The share of the way to the other end at which an end comes out from behind the near plane. */
function nearClip(own: Vec4, other: Vec4): Float {
  const [ownInside, otherInside] = [sub(own[3], own[2]), sub(other[3], other[2])];
  return where(and(less(ownInside, 0), atLeast(otherInside, 0)), div(ownInside, sub(ownInside, otherInside)), 0);
}

function directionOnScreen(start: Vec4, end: Vec4, pixelsPerUnit: Vec2): Vec2 {
  const onScreen = ([x, y, , w]: Vec4): Vec2 => div([x, y], w);
  const span = mul(sub(onScreen(end), onScreen(start)), pixelsPerUnit);
  const lengthSquared = dot(span, span);
  return where(greater(lengthSquared, 0), mul(span, inverseSqrt(lengthSquared)), [1, 0]);
}
