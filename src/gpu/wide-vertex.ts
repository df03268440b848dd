import { ATTRIBUTE_SIZES, ATTRIBUTES } from '../scene/mesh.ts';
import type { Shader } from '../shading/shader.ts';
import { WgslBody } from '../trace/wgsl.ts';
import { attributesRead, litNames } from './vertex-stage.ts';

/**
 * A line is a rectangle of six vertices that reaches half its width past each end, and a point is a line of no length.
 * The mesh's buffer starts with the word at which each of its arrays starts, and then come the indices.
 */
export function wideVertex({ features, frame, material }: Shader): string {
  const body = new WgslBody();
  const read = attributesRead(features);
  const fetched = read.map((name) => {
    const size = ATTRIBUTE_SIZES[name];
    const words = Array.from(
      { length: size },
      (_, i) => `mesh[mesh[${ATTRIBUTES.indexOf(name)}] + index * ${size} + ${i}]`,
    );
    return `bitcast<vec${size}f>(vec${size}u(${words}))`;
  });
  const mixed = ['pixel', ...read, ...litNames(features)].map((name) => `mix(a.${name}, b.${name}, t)`);
  const corners = features.topology === 'lines' ? 2 : 1;
  return `
fn corner(at: u32, instance: Instance) -> Varyings {
  let index = mesh[${ATTRIBUTES.length} + at];
  return shadeVertex(Vertex(${fetched}), instance);
}
fn beforeNearPlane(a: Varyings, b: Varyings) -> Varyings {
  let inside = vec2f(a.pixel.w - a.pixel.z, b.pixel.w - b.pixel.z);
  if (inside.x >= 0 || inside.y < 0) { return a; }
  let t = inside.x / (inside.x - inside.y);
  return Varyings(${mixed}, a.id);
}
@vertex fn vertex(@builtin(vertex_index) index: u32, instance: Instance) -> Varyings {
  let first = corner(index / 6 * ${corners}, instance);
  let last = ${corners === 2 ? 'corner(index / 6 * 2 + 1, instance)' : 'first'};
  let start = beforeNearPlane(first, last);
  let end = beforeNearPlane(last, first);
  let size = ${body.vector(frame.size)};
  let width = ${body.value(material.width)} * ${body.value(frame.pixelRatio)};
  let span = (end.pixel.xy / end.pixel.w - start.pixel.xy / start.pixel.w) * size;
  let along = select(vec2f(1, 0), normalize(span), dot(span, span) > 0) * width;
  let side = array(vec2f(-1, -1), vec2f(-1, 1), vec2f(1, 1), vec2f(-1, -1), vec2f(1, 1), vec2f(1, -1))[index % 6];
  var out = start;
  if (side.x > 0) { out = end; }
  let outward = (along * side.x + vec2f(-along.y, along.x) * side.y) / size;
  out.pixel += vec4f(outward * out.pixel.w, ${body.value(frame.lineBias)} * width, 0);
  return out;
}`;
}
