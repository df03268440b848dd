// Each reflection model, as the lobes that it has at a point.
import { mul } from '../../language/index.ts';
import type { ModelName } from '../../scene/index.ts';
import type { Orientation } from '../geometry.ts';
import { blinnLobe } from '../lobes/blinn.ts';
import { goochLobe } from '../lobes/gooch.ts';
import { lambertLobe } from '../lobes/lambert.ts';
import { type Lobe, type Outgoing, WHITE } from '../lobes/lobe.ts';
import { phongLobe } from '../lobes/phong.ts';
import { toonBandsLobe, toonHighlightLobe } from '../lobes/toon.ts';
import type { MaterialFields, PhysicalModel, Shader } from '../shader.ts';
import { recordingOf } from './custom.ts';
import type { ReflectionModel } from './incidence.ts';

type Model = (at: Orientation, parameters: MaterialFields) => Lobe[];

const blinnPhong = (outgoing: Outgoing, { diffuse, specular, shininess }: MaterialFields): Lobe[] => [
  lambertLobe(outgoing, diffuse),
  blinnLobe(outgoing, specular, shininess),
];

/** It has no highlight, but still mirrors the sky by its `reflectivity`. */
const lambert: Model = (outgoing, parameters) => {
  const [matt, glossy] = blinnPhong(outgoing, parameters);
  return [matt, { ...glossy, evaluate: () => 0, albedo: () => mul(WHITE, 0) }];
};

const MODELS: Readonly<Record<Exclude<ModelName, 'ggx'>, Model>> = {
  'blinn-phong': blinnPhong,
  phong: (outgoing, { diffuse, specular, shininess }) => [
    lambertLobe(outgoing, diffuse),
    phongLobe(outgoing, specular, shininess),
  ],
  lambert,
  toon: (outgoing, { diffuse, specular, shininess }) => [
    toonBandsLobe(outgoing, diffuse),
    toonHighlightLobe(outgoing, specular, shininess),
  ],
  gooch: (outgoing, { diffuse, specular, shininess }) => [
    goochLobe(outgoing, diffuse),
    phongLobe(outgoing, specular, shininess),
  ],
  // No light is ever added to it.
  unlit: lambert,
  'shadow-catcher': lambert,
};

/** A user's model gives the values of Blinn-Phong's two lobes, and is sampled as they are. */
function customModel(model: ReflectionModel): Model {
  const recording = recordingOf(model);
  return (outgoing, parameters) =>
    blinnPhong(outgoing, parameters).map((lobe) => ({
      ...lobe,
      evaluate: (incoming) => recording({ ...parameters, ...outgoing, ...incoming })[lobe.term],
    }));
}

export function lobesOf({ features }: Shader, at: Orientation, parameters: MaterialFields): Lobe[] {
  const { model, physical, layers } = features;
  if (model === 'ggx') return (physical as PhysicalModel).lobes(at, parameters, layers);
  return (typeof model === 'function' ? customModel(model) : MODELS[model])(at, parameters);
}
