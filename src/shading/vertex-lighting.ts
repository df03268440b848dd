// Gouraud shading: the same equation, run for each side of each vertex.

import { add, type Float, saturate, sub, type Vec3, type Vec4 } from '../trace/index.ts';
import { addLight, type Sum, type Tally, unlitColor } from './lighting.ts';
import { keepsApart, type LightFields, type LightKind, type Shader, vertexLightCount } from './shader.ts';
import { type Surface, surface } from './surface.ts';

export interface Vertex {
  /** In frame space. */
  readonly position: Vec3;
  readonly normal: Vec3;
  readonly color: Vec4;
}

export interface VertexLighting {
  /** The front side's sum, then the back's. */
  readonly start: Sum;
  addLight(light: LightFields, kind: LightKind, sum: Sum): Sum;
}

/** One side of a vertex. Maps belong to pixels, and are left out. */
export function vertexSurface(shader: Shader, { position, normal, color }: Vertex, front: boolean): Surface {
  const flat: Vec3 = [0, 0, 0];
  const point = { position: { at: position, dx: flat, dy: flat }, normal, color, front, uvs: [], lit: [], id: 0 };
  const side = surface({ ...shader, features: { ...shader.features, shading: 'pixel', maps: {} } }, point);
  return { ...side, faceNormal: side.normal };
}

export function vertexLighting(shader: Shader, vertex: Vertex): VertexLighting {
  const apart = keepsApart(shader.features);
  const tally: Tally | undefined = apart
    ? (terms) => [...add(terms.ambient, terms.diffuse), ...terms.specular]
    : undefined;
  const sides = (shader.features.doubleSided ? [true, false] : [true]).map((front) =>
    vertexSurface(shader, vertex, front),
  );
  const bothSides = (sums: Sum[]): Sum => [...sums[0], ...sums[sums.length - 1]];
  const perSide = vertexLightCount(shader.features) / 2;
  return {
    start: bothSides(
      sides.map((side) =>
        apart ? [...side.sceneAmbient, ...sub(unlitColor(side), side.sceneAmbient)] : unlitColor(side),
      ),
    ),
    addLight: (light, kind, sum) =>
      bothSides(
        sides.map((side, i) => addLight(shader, side, light, kind, sum.slice(i * perSide, (i + 1) * perSide), tally)),
      ),
  };
}

/** What is interpolated between the vertices. OpenGL clamps it first. */
export function finishVertex(sum: Sum): readonly Float[] {
  return saturate(sum);
}
