// The controls that appear in more than one place, each with the same key everywhere.
import {
  type BackendName,
  type Light,
  type Material,
  type ModelName,
  PIPELINES,
  type Scene,
  SHADINGS,
  VIEWS,
  type View,
} from '../../../browser/index.ts';
import type { Variant } from '../../index.ts';
import type { Lab } from '../lab.ts';
import { bind, bindAll, bindPart, type Choice, type Control, choice, type Slider, slider, toggle } from './control.ts';

export const BACKEND_NAMES: readonly BackendName[] = ['cpu', 'gpu'];
export const CLASSIC_MODELS: readonly ModelName[] = ['blinn-phong', 'phong'];
export const VIEWERS = ['local', 'infinite'] as const;

export function isClassic({ model }: Material): boolean {
  return CLASSIC_MODELS.some((name) => name === model);
}

/** A control's key. While a comparison decides a setting, the setting's own control is switched off. */
function keyed(lab: Lab, setting: keyof Variant, key: string): Pick<Control, 'keys' | 'disabled'> {
  return { keys: [key], disabled: lab.viewer.comparison?.left[setting] !== undefined };
}

/** Binds a property of materials, which has no value of its own while a comparison keeps changing it. */
export function bindMaterials(
  lab: Lab,
  materials: readonly Material[],
  property: 'model' | 'shading',
): Pick<Choice, 'value' | 'set' | 'disabled'> {
  const compared = lab.viewer.comparison?.left[property] !== undefined;
  return { ...bindAll(materials, property), ...(compared && { value: undefined, disabled: true }) };
}

export function backendControl(lab: Lab): Control {
  const { backend } = lab.viewer;
  const value = backend === 'auto' ? lab.frame?.backend : backend;
  return choice('Backend', BACKEND_NAMES, { value, set: (to) => lab.useBackend(to) }, keyed(lab, 'backend', 'g'));
}

/** Switches between the classic highlights, and leaves materials of any other model as they are. */
export function modelControl(lab: Lab, materials: readonly Material[] = lab.materials): Control {
  const classic = materials.filter(isClassic);
  const rest = { keys: ['m'], ...(classic.length === 0 && { disabled: true }) };
  return choice('Highlight', CLASSIC_MODELS, bindMaterials(lab, classic, 'model'), rest);
}

export function shadingControl(lab: Lab, materials: readonly Material[] = lab.materials): Control {
  return choice('Shading', SHADINGS, bindMaterials(lab, materials, 'shading'), { keys: ['h'] });
}

export function viewerControl(lab: Lab, { settings }: Scene): Control {
  return choice('Viewer', VIEWERS, bind(settings, 'viewer'), keyed(lab, 'viewer', 'l'));
}

export function pipelineControl(lab: Lab, { settings }: Scene): Control {
  return choice('Pipeline', PIPELINES, bind(settings, 'pipeline'), keyed(lab, 'pipeline', 'p'));
}

export function viewControl(lab: Lab, { settings }: Scene, views: readonly View[] = VIEWS): Control {
  return choice('View', views, bind(settings, 'view'), { ...keyed(lab, 'view', 'v'), menu: views === VIEWS });
}

/** Shadows and tone mapping: what a finished picture adds to the bare equation. */
export function finishControls(lab: Lab, { settings }: Scene): Control[] {
  const toneMapping = {
    value: settings.toneMapping !== 'none',
    set: (on: boolean) => settings.set({ toneMapping: on ? 'neutral' : 'none' }),
  };
  return [
    toggle('Shadows', bind(settings, 'shadows'), keyed(lab, 'shadows', 'o')),
    toggle('Tone mapping', toneMapping, keyed(lab, 'toneMapping', 't')),
  ];
}

export function shininessControl(material: Material, label = 'Shininess'): Slider {
  return slider(label, bind(material, 'shininess'), { min: 1, max: 1000, logarithmic: true, whole: true });
}

/** A light's strength, in the unit of the user's choice. Changing the unit keeps the strength. */
export function strengthControls(light: Light): Control[] {
  if (light.type === 'directional') return [slider('Lux', bind(light, 'intensity'), { min: 0, max: 5 })];
  const setUnit = (unit: string): void => {
    const candela = light.luminousIntensity;
    light.lumens = 1;
    light.set({ intensity: candela, lumens: unit === 'lumens' ? candela / light.luminousIntensity : undefined });
  };
  const { lumens } = light;
  const range = { min: 0.1, max: 10_000, logarithmic: true };
  return [
    choice('Unit', ['candela', 'lumens'], { value: lumens === undefined ? 'candela' : 'lumens', set: setUnit }),
    slider(
      'Strength',
      lumens === undefined ? bind(light, 'intensity') : { ...bind(light, 'lumens'), value: lumens },
      range,
    ),
  ];
}

export function attenuationControls(light: Light): Control[] {
  return ['Constant', 'Linear', 'Quadratic'].map((label, index) =>
    slider(label, bindPart(bind(light, 'attenuation'), index), { min: 0, max: 1 }),
  );
}

export function cameraControl({ viewer }: Lab): Choice {
  return choice('Orbit or fly', ['orbit', 'fly'] as const, bind(viewer, 'controls'), { keys: ['c'] });
}
