// gl-matrix declares only its barrel, which bundlers cannot shake. Its modules can be imported one by one.
declare module 'gl-matrix/esm/mat4.js' {
  type Matrix = number[];
  type Numbers = readonly number[];
  export function multiply(out: Matrix, a: Numbers, b: Numbers): Matrix;
  export function invert(out: Matrix, a: Numbers): Matrix | null;
}

declare module 'gl-matrix/esm/quat.js' {
  type Numbers = readonly number[];
  export function multiply(out: number[], a: Numbers, b: Numbers): number[];
  export function setAxisAngle(out: number[], axis: Numbers, radians: number): number[];
  export function slerp(out: number[], from: Numbers, to: Numbers, share: number): number[];
}
