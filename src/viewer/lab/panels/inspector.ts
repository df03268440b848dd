import { LIGHT_TYPES, Light, type Material, type Node } from '../../../browser/index.ts';
import { radiusOf } from '../../../scene/bounds.ts';
import { attenuationControls, strengthControls } from '../controls/common.ts';
import {
  action,
  bind,
  type Control,
  choice,
  color,
  type Section,
  slider,
  toggle,
  vector,
} from '../controls/control.ts';
import { materialSections } from '../controls/material.ts';
import { titleOf } from '../format.ts';
import type { Lab } from '../lab.ts';

const ROTATION_STEP = 5;
const FINE_STEP = 0.1;

/** The size of the scene, for the steps and ranges of lengths. */
function sceneRadius({ measurements }: Lab): number {
  return (measurements?.bounds && radiusOf(measurements.bounds)) || 1;
}

export function positionControl(lab: Lab, node: Node): Control {
  const step = 10 ** Math.round(Math.log10(sceneRadius(lab) / 100));
  return vector('Position', bind(node, 'position'), step);
}

export function inspectorSections(lab: Lab, node: Node): Section[] {
  if (node instanceof Light) return lightSections(lab, node);
  const transform = [
    positionControl(lab, node),
    vector('Rotation', bind(node, 'rotation'), ROTATION_STEP),
    vector('Scale', bind(node, 'scale'), FINE_STEP),
    !!node.mesh && castShadowControl(node),
  ];
  const material = node.material ?? onlyMaterialBelow(node);
  return [{ title: titleOf(node), controls: transform }, ...(material ? materialSections(lab, material) : [])];
}

/** A model from a file is a group, and one that is all of one material is edited as a whole. */
function onlyMaterialBelow(node: Node): Material | undefined {
  const materials = new Set(node.descendants().flatMap(({ material }) => material ?? []));
  return materials.size === 1 ? [...materials][0] : undefined;
}

function castShadowControl(node: Node): Control {
  const options = ['auto', true, false] as const;
  return choice(
    'Casts shadows',
    options,
    {
      value: node.castShadow ?? 'auto',
      set: (casts) => node.set({ castShadow: casts === 'auto' ? undefined : casts }),
    },
    { menu: true },
  );
}

function lightSections(lab: Lab, light: Light): Section[] {
  const { type } = light;
  const remove = (): void => {
    light.remove();
    lab.selected = undefined;
    lab.survey();
  };
  const main = [
    choice('Type', LIGHT_TYPES, bind(light, 'type')),
    type !== 'directional' && positionControl(lab, light),
    type !== 'point' && vector('Direction', bind(light, 'direction'), FINE_STEP),
    color('Colour', bind(light, 'color')),
    color('Specular colour', { ...bind(light, 'specular'), value: light.specular ?? light.color }),
    color('Ambient colour', bind(light, 'ambient')),
    ...strengthControls(light),
    type === 'spot' && slider('Cone angle', bind(light, 'angle'), { min: 1, max: 90, whole: true }),
    type === 'spot' && slider('Exponent', bind(light, 'exponent'), { min: 0, max: 128, whole: true }),
    ...sizeControls(lab, light),
    castShadowControl(light),
    action('Remove this light', remove),
  ];
  const falloff = type === 'directional' ? [] : [{ title: 'Attenuation', controls: falloffControls(lab, light) }];
  return [{ title: titleOf(light), controls: main }, ...falloff];
}

function sizeControls(lab: Lab, light: Light): Section['controls'] {
  const radius = sceneRadius(lab);
  if (light.type === 'directional')
    return [slider('Angular radius', bind(light, 'angularRadius'), { min: 0, max: 45 })];
  if (light.type !== 'rectangle') return [slider('Radius', bind(light, 'radius'), { min: 0, max: radius })];
  const lengths = { min: radius / 100, max: radius * 10, logarithmic: true };
  return [slider('Width', bind(light, 'width'), lengths), slider('Height', bind(light, 'height'), lengths)];
}

function falloffControls(lab: Lab, light: Light): Section['controls'] {
  const { range } = light;
  const radius = sceneRadius(lab);
  const lengths = { min: radius / 100, max: radius * 10, logarithmic: true };
  return [
    ...attenuationControls(light),
    toggle('Limited range', { value: !!range, set: (on) => light.set({ range: on ? 4 * radius : undefined }) }),
    !!range && slider('Range', { ...bind(light, 'range'), value: range }, lengths),
  ];
}
