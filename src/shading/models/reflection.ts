import { CatchlightError } from '../../scene/errors.ts';
import { isTraced } from '../../trace/graph.ts';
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

const isFloat = (value: unknown): boolean => Number.isFinite(value) || isTraced(value);
const isTerm = (term: unknown): boolean => isFloat(term) || (Array.isArray(term) && term.filter(isFloat).length === 3);

/** Names a mistake in a user's model, which would otherwise be a black surface or a shader that does not compile. */
export function runCustomModel(model: ReflectionModel, incidence: Incidence): Reflection {
  try {
    const reflection = model(incidence);
    if (isTerm(reflection?.diffuse) && isTerm(reflection.specular)) return reflection;
    throw new TypeError('it must return { diffuse, specular }, each one value or three');
  } catch (cause) {
    throw new CatchlightError('invalid-argument', `a material's model failed: ${(cause as Error).message}`, { cause });
  }
}
