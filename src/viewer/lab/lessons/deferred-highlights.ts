import type { View } from '../../../browser/index.ts';
import { finishControls, pipelineControl, shininessControl, viewControl } from '../controls/common.ts';
import { toggle } from '../controls/control.ts';
import { nameOf } from '../format.ts';
import type { Lesson } from '../lab.ts';
import { bindMap } from './maps.ts';

const CHANNELS: readonly View[] = [
  'lit',
  'highlights',
  'base-color',
  'normal',
  'position',
  'specular-intensity',
  'shininess',
  'depth',
];

export const deferredHighlights: Lesson = {
  id: 'deferred-highlights',
  title: 'Deferred highlights',
  subject: 'Shininess against intensity',
  sections(lab, scene) {
    const { materials } = lab;
    const view = { ...viewControl(lab, scene, CHANNELS), keys: ['1', '2', '3', '4', '5', '6', '7', '8'] };
    const maps = [
      toggle('Bump map', bindMap(scene, materials, 'bumpMap', 'bump'), { keys: ['b'] }),
      toggle('Specular map', bindMap(scene, materials, 'specularMap', 'specular'), { keys: ['x'] }),
    ];
    return [
      { controls: [view, ...maps, pipelineControl(lab, scene)] },
      { title: 'Shininess', controls: materials.map((material) => shininessControl(material, nameOf(material.name))) },
      { controls: finishControls(lab, scene) },
    ];
  },
};
