// The hierarchy's traversal in WGSL. It reads the very nodes and leaves that assembly/traverse.ts does, by the same
// tests.
import { RAY, RAY_INSTANCE } from '../shading/paths/records.ts';
import type { WordKinds, WordRecord } from '../shading/paths/words.ts';
import { BvhLeaf, BvhNode, INSTANCE_TAG, LEAF_TAG } from './structs.ts';

/**
 * Three entries for each level. A child that does not fit is dropped, which takes two nearly degenerate hierarchies.
 */
const STACK_ENTRIES = 96;
/**
 * A GPU may fuse an edge's two products differently in its two triangles, so an edge is wider by this share of them.
 */
const EDGE_SLACK = 2 ** -22;

/** A field of a record that is an array of vec4i. */
export function fieldIn<Kinds extends WordKinds>(
  rowAt: (row: number) => string,
  record: WordRecord<Kinds>,
  name: keyof Kinds,
): string {
  const [at, kind] = [record.at[name], record.kinds[name]];
  const words = `${rowAt(at >> 2)}.${'xyzw'.slice(at & 3, (at & 3) + (kind === 'int' ? 1 : kind))}`;
  return kind === 'int' ? words : `bitcast<${kind === 1 ? 'f32' : `vec${kind}f`}>(${words})`;
}

export const ofRay = (name: keyof typeof RAY.kinds): string => fieldIn((row) => `ray[${row}]`, RAY, name);

export const ofInstance = (address: string, name: keyof typeof RAY_INSTANCE.kinds): string =>
  fieldIn((row) => `rowAt(${address}, ${row})`, RAY_INSTANCE, name);

/** `intersect` fills in the hit of the private `ray`. It is true where an instance stopped it. */
export const TRAVERSAL = /* wgsl */ `
fn rowAt(address: i32, row: i32) -> vec4i { return rows[(u32(address) >> 4) + u32(row)]; }
fn floatsAt(address: i32, row: i32) -> vec4f { return bitcast<vec4f>(rowAt(address, row)); }

struct Line { origin: vec3f, direction: vec3f, inverse: vec3f, axes: vec3i, shear: vec2f }

fn lineAlong(origin: vec3f, direction: vec3f) -> Line {
  let size = abs(direction);
  let z = select(select(2, 1, size.y > size.z), 0, size.x > max(size.y, size.z));
  let axes = vec3i((z + 1) % 3, (z + 2) % 3, z);
  let inverse = select(vec3f(1), vec3f(-1), direction < vec3f(0)) / max(size, vec3f(1e-30));
  return Line(origin, direction, inverse, axes, vec2f(direction[axes.x], direction[axes.y]) / direction[z]);
}

fn lineInside(instance: i32) -> Line {
  let inverse = mat3x3f(${(['inverseX', 'inverseY', 'inverseZ'] as const).map((name) => ofInstance('instance', name))});
  return lineAlong(inverse * (${ofRay('origin')} - ${ofInstance('instance', 'origin')}), inverse * ${ofRay('direction')});
}

// Where the line enters each of a node's boxes, with the lane's number in the low bits; all bits set for a miss.
fn entryKeys(node: i32, line: Line, near: f32, far: f32) -> vec4u {
  var enter = vec4f(near);
  var leave = vec4f(far);
  ${[0, 1, 2]
    .map(
      (axis) => `{
    let flip = i32(line.inverse[${axis}] < 0);
    enter = max(enter, (floatsAt(node, ${axis * 2} + flip) - line.origin[${axis}]) * line.inverse[${axis}]);
    leave = min(leave, (floatsAt(node, ${axis * 2 + 1} - flip) - line.origin[${axis}]) * line.inverse[${axis}]);
  }`,
    )
    .join('\n')}
  return select(vec4u(~0u), (bitcast<vec4u>(enter) & vec4u(~3u)) | vec4u(0, 1, 2, 3), enter <= leave * 1.000001);
}

fn sorted(keys: vec4u) -> vec4u {
  let a = vec4u(min(keys.xz, keys.yw), max(keys.xz, keys.yw));
  let b = vec4u(min(a.xz, a.yw), max(a.xz, a.yw));
  return vec4u(b.x, min(b.y, b.z), max(b.y, b.z), b.w);
}

struct Sheared { x: vec4f, y: vec4f }

fn sheared(leaf: i32, corner: i32, line: Line) -> Sheared {
  let z = floatsAt(leaf, corner * 3 + line.axes.z) - line.origin[line.axes.z];
  let x = floatsAt(leaf, corner * 3 + line.axes.x) - line.origin[line.axes.x];
  let y = floatsAt(leaf, corner * 3 + line.axes.y) - line.origin[line.axes.y];
  return Sheared(x - line.shear.x * z, y - line.shear.y * z);
}

fn edge(a: Sheared, b: Sheared) -> vec4f {
  let side = a.x * b.y - a.y * b.x;
  return select(side, vec4f(0), abs(side) < abs(a.x * b.y) * ${EDGE_SLACK});
}

fn cornerAt(leaf: i32, corner: i32, lane: i32) -> vec3f {
  let first = (u32(leaf) >> 2) + u32(corner * 12 + lane);
  return bitcast<vec3f>(vec3i(words[first], words[first + 4], words[first + 8]));
}

fn meetsLeaf(leaf: i32, line: Line, instance: i32, distance: ptr<function, f32>) -> bool {
  let a = sheared(leaf, 0, line);
  let b = sheared(leaf, 1, line);
  let c = sheared(leaf, 2, line);
  let u = edge(b, c);
  let v = edge(c, a);
  let w = edge(a, b);
  let inside = (min(min(u, v), w) >= vec4f(0)) != (max(max(u, v), w) <= vec4f(0));
  var met = false;
  for (var lanes = dot(vec4i(inside), vec4i(1, 2, 4, 8)); lanes != 0; lanes &= lanes - 1) {
    let lane = firstTrailingBit(lanes);
    let first = cornerAt(leaf, 0, lane);
    let normal = cross(cornerAt(leaf, 1, lane) - first, cornerAt(leaf, 2, lane) - first);
    let along = dot(normal, first - line.origin) / dot(normal, line.direction);
    if along > ${ofRay('near')} && along < *distance {
      let weights = vec2f(v[lane], w[lane]) / (u[lane] + v[lane] + w[lane]);
      let triangle = rowAt(leaf, ${BvhLeaf.at.triangles / 16})[lane];
      ray[${RAY.at.weights >> 2}] = vec4i(bitcast<vec2i>(weights), instance, triangle);
      *distance = along;
      met = true;
    }
  }
  return met;
}

fn intersect(root: i32) -> bool {
  var stack: array<i32, ${STACK_ENTRIES}>;
  var top = 0;
  // The height of the stack when the present instance was entered, or -1 outside any.
  var outside = -1;
  var instance = 0;
  var distance = ${ofRay('far')};
  let world = lineAlong(${ofRay('origin')}, ${ofRay('direction')});
  var line = world;
  var child = root;
  var stopped = false;
  ${ofRay('instance')} = 0;
  loop {
    var next = 0;
    if (child & ${LEAF_TAG}) != 0 {
      stopped = meetsLeaf(child - ${LEAF_TAG}, line, instance, &distance) && (${ofInstance('instance', 'stops')} & ${ofRay('kind')}) != 0;
    } else if (child & ${INSTANCE_TAG}) != 0 {
      instance = child - ${INSTANCE_TAG};
      if (${ofInstance('instance', 'metBy')} & ${ofRay('kind')}) != 0 {
        line = lineInside(instance);
        outside = top;
        next = ${ofInstance('instance', 'root')};
      }
    } else {
      let order = sorted(entryKeys(child, line, ${ofRay('near')}, distance));
      let children = rowAt(child, ${BvhNode.at.children / 16});
      ${['w', 'z', 'y'].map((part) => `if order.${part} != ~0u && top < ${STACK_ENTRIES} { stack[top] = children[order.${part} & 3]; top++; }`).join('\n')}
      if order.x != ~0u { next = children[order.x & 3]; }
    }
    if next == 0 {
      if stopped || top == 0 { break; }
      if top == outside {
        line = world;
        outside = -1;
      }
      top--;
      next = stack[top];
    }
    child = next;
  }
  ray[${RAY.at.distance >> 2}][${RAY.at.distance & 3}] = bitcast<i32>(distance);
  return stopped;
}`;
