import type { ModelName } from '../../scene/index.ts';
import { moreShading } from '../optional.ts';
import { blinnPhong, lambert, phong } from './classic.ts';
import type { ReflectionModel } from './reflection.ts';

export const REFLECTION_MODELS: Readonly<Record<ModelName, ReflectionModel>> = {
  'blinn-phong': blinnPhong,
  phong,
  lambert,
  ggx: (incidence) => moreShading.code.ggx(incidence),
  toon: (incidence) => moreShading.code.toon(incidence),
  gooch: (incidence) => moreShading.code.gooch(incidence),
  unlit: () => ({ diffuse: 0, specular: 0 }),
  'shadow-catcher': lambert,
};
