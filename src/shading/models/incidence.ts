import type { Float, Vec3 } from '../../language/index.ts';
import type { Incoming, Outgoing } from '../lobes/lobe.ts';

/** One light meeting one point of a surface. Directions are unit length and leave the surface. */
export interface Incidence extends Outgoing, Omit<Incoming, 'meanDistribution'> {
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

/**
 * A reflection model. It is recorded once and then runs on both backends, so it computes with `shader`'s functions.
 *
 * @example
 * const { add, mul, square } = shader;
 * const wrapped: ReflectionModel = ({ cosLight }) => ({ diffuse: square(add(mul(cosLight, 0.5), 0.5)), specular: 0 });
 */
export type ReflectionModel = (incidence: Incidence) => Reflection;
