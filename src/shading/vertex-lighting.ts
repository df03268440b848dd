// Gouraud shading: the same equation, run for each side of each vertex.

import { add, type Float, saturate, sub, type Vec3, type Vec4 } from '../language/index.ts';
import { addLight, type Sum, type Tally, unlitColor } from './lighting.ts';
import { directionToEye } from './raster-point.ts';
import { keepsApart, type LightFields, type LightKind, type Shader, vertexLightCount } from './shader.ts';
import { type Surface, surfaceAt } from './surface.ts';
import type { Vertex } from './vertex.ts';

export interface VertexLighting {
  /** The front side's sum, then the back's. */
  readonly start: Sum;
  addLight(light: LightFields, kind: LightKind, sum: Sum): Sum;
}

/** One side of a vertex. Maps belong to pixels, and are left out. */
export function vertexSurface(
  shader: Shader,
  { positions: position, normals, colors }: Vertex,
  front: boolean,
): Surface {
  const toEye = directionToEye(shader, position);
  const point = {
    position,
    toEye,
    front,
    normal: normals as Vec3,
    color: colors as Vec4 | undefined,
    uvs: [],
    id: 0,
    scale: 1,
  };
  // Occlusion is found for pixels too.
  const pass = { ...shader.pass, surroundings: undefined };
  return surfaceAt({ ...shader, pass, features: { ...shader.features, shading: 'pixel', maps: {} } }, point);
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
      sides.map((side) => {
        const mapped = add(side.sceneAmbient, side.environment.diffuse);
        return apart ? [...mapped, ...sub(unlitColor(side), mapped)] : unlitColor(side);
      }),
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
