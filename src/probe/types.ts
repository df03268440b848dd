import type { Light, Material, Node, Term, Vector2, Vector3 } from '../scene/index.ts';

/** What one light does at a point. Vectors are unit length, in world space, and leave the surface. */
export interface ProbedLight {
  /** For a light of the rig, a stand-in that is not in the scene. */
  light: Light;
  toLight: Vector3;
  reflection: Vector3;
  halfway: Vector3;
  /** Infinite for a directional light. */
  distance: number;
  /** In degrees. */
  angles: { normalToLight: number; normalToHalfway: number; reflectionToEye: number };
  falloff: number;
  window: number;
  /** For a rectangle, the cosine of the angle off its axis. */
  cone: number;
  /** falloff * window * cone. */
  attenuation: number;
  /** E in the equation: intensity * attenuation, in lux on a surface that faces the light. */
  illuminance: number;
  /** 1 in full light, and 0 in full shadow. */
  shadow: number;
  /** The same for red, green and blue, which differ behind tinted glass. */
  shadowColor: Vector3;
  ambient: Vector3;
  diffuse: Vector3;
  specular: Vector3;
}

/** The lighting equation, worked out for the nearest surface at the centre of one pixel. */
export interface Probe {
  node: Node;
  /** The index of the triangle in the node's mesh. */
  triangle: number;
  material: Material;
  position: Vector3;
  normal: Vector3;
  toEye: Vector3;
  uv: Vector2 | undefined;
  /** The material at this point, after its maps and the vertex colours. */
  surface: { ambient: Vector3; diffuse: Vector3; specular: Vector3; shininess: number; opacity: number };
  /** What does not come from a light: the emissive term, the scene's ambient term, and the sky's light with what shows through glass. */
  emissive: Vector3;
  ambient: Vector3;
  environment: Vector3;
  /** The share of the background colour that shows through glass. It is added after tone mapping. */
  background: Vector3;
  lights: ProbedLight[];
  /** Each term over all lights. The sky's light counts as ambient and specular. */
  terms: Record<Term, Vector3>;
  /** The colour before exposure and tone mapping. */
  color: Vector3;
  /** The luminance that leaves towards the eye, in candela per square metre. */
  luminance: number;
  /** The diffuse and specular light of `lights[index]` that would leave in a direction: the reflection lobe. */
  lobe(index: number, toEye: Vector3): { diffuse: Vector3; specular: Vector3 };
}
