import { type Material, type Scene, TERMS, type Term } from '../../../browser/index.ts';
import { finishControls, shininessControl } from '../controls/common.ts';
import { bind, type Control, choice, color, toggle } from '../controls/control.ts';
import { toHex } from '../format.ts';
import type { Lesson } from '../lab.ts';
import { Lobe } from '../panels/lobe.tsx';
import { findMaterial } from './find.ts';

const STEPS = ['Flat colour', 'Diffuse', '+ Ambient', '+ Highlight'] as const;
type Step = (typeof STEPS)[number];

const TERMS_OF_STEP: Record<Step, readonly Term[]> = {
  'Flat colour': TERMS,
  Diffuse: ['diffuse'],
  '+ Ambient': ['ambient', 'diffuse'],
  '+ Highlight': TERMS,
};

function stepControl({ settings }: Scene, material: Material): Control {
  const hasTerms = (step: Step): boolean => TERMS_OF_STEP[step].join() === settings.terms.join();
  const set = (step: Step): void => {
    material.model = step === 'Flat colour' ? 'unlit' : 'phong';
    settings.terms = TERMS_OF_STEP[step];
  };
  const value = material.model === 'unlit' ? 'Flat colour' : STEPS.findLast(hasTerms);
  return choice('Step', STEPS, { value, set }, { keys: ['1', '2', '3', '4'] });
}

function tintControl(material: Material): Control {
  const value = toHex(material.specular) === toHex(material.diffuse);
  const set = (on: boolean): unknown => material.set({ specular: on ? material.diffuse : '#ffffff' });
  return toggle('Tint like a metal', { value, set }, { keys: ['i'] });
}

export const capsule: Lesson = {
  id: 'capsule',
  title: 'Capsule',
  subject: 'From flat colour to a highlight',
  probeAt: [-0.6, -0.33, 0.45],
  sections(lab, scene) {
    const material = findMaterial(scene, 'capsule');
    if (!material) return [];
    const { result, light } = lab.prober;
    return [
      {
        controls: [
          stepControl(scene, material),
          color('Colour', bind(material, 'diffuse')),
          color('Specular colour', bind(material, 'specular')),
          shininessControl(material),
          tintControl(material),
        ],
        figure: result && light && <Lobe probe={result} light={light} />,
      },
      { controls: finishControls(lab, scene) },
    ];
  },
};
