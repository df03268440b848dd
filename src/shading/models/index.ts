import type { ModelName } from '../../scene/index.ts';
import { blinnPhong, lambert, phong } from './classic.ts';
import { ggx } from './ggx.ts';
import { gooch } from './gooch.ts';
import type { ReflectionModel } from './reflection.ts';
import { toon } from './toon.ts';

export const REFLECTION_MODELS: Readonly<Record<ModelName, ReflectionModel>> = {
  'blinn-phong': blinnPhong,
  phong,
  lambert,
  ggx,
  toon,
  gooch,
  unlit: () => ({ diffuse: 0, specular: 0 }),
  'shadow-catcher': lambert,
};
