// The classic models in the form that users' own take, so that those can build on them.
import { blinnLobe } from '../lobes/blinn.ts';
import { lambertLobe } from '../lobes/lambert.ts';
import { phongLobe } from '../lobes/phong.ts';
import type { Incidence, Reflection } from './incidence.ts';

/** A matt surface, with no highlight. */
export function lambert(incidence: Incidence): Reflection {
  return { diffuse: lambertLobe(incidence, incidence.diffuse).evaluate(incidence), specular: 0 };
}

/** Lambert's term, and the highlight (r . v)^shininess, where r is the light's mirror direction. */
export function phong(incidence: Incidence): Reflection {
  const { specular, shininess } = incidence;
  return { ...lambert(incidence), specular: phongLobe(incidence, specular, shininess).evaluate(incidence) };
}

/** Lambert's term, and the highlight (n . h)^shininess, where h is halfway between the light and the eye. */
export function blinnPhong(incidence: Incidence): Reflection {
  const { specular, shininess } = incidence;
  return { ...lambert(incidence), specular: blinnLobe(incidence, specular, shininess).evaluate(incidence) };
}
