import type { Float, Vec3 } from '../../trace/index.ts';

/** One light meeting one point of a surface. Directions are unit length and leave the surface. */
export interface Incidence {
  readonly normal: Vec3;
  readonly toLight: Vec3;
  readonly toEye: Vec3;
  /** normal . toLight, which is negative where the light is behind the surface. */
  readonly cosLight: Float;
  /** normal . toEye. */
  readonly cosEye: Float;
  /** toLight . toEye. */
  readonly cosBetween: Float;
  /** The material at this point, after its maps. */
  readonly diffuse: Vec3;
  readonly specular: Vec3;
  readonly shininess: Float;
  readonly roughness: Float;
}

/** How much of a light leaves towards the eye. A single value weighs the material's colour, and a vector replaces it. */
export interface Reflection {
  readonly diffuse: Float | Vec3;
  readonly specular: Float | Vec3;
}

/** A reflection model. It is traced once and then runs on both backends, so it computes with `shader`'s functions. */
export type ReflectionModel = (incidence: Incidence) => Reflection;
