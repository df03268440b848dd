import { type Light, type Material, type Scene, TERMS, type Term, type Vector3 } from '../../../browser/index.ts';
import { lengthOf } from '../../../scene/vector.ts';
import { attenuationControls, finishControls, strengthControls } from '../controls/common.ts';
import { bind, type Control, choice, type Section, slider } from '../controls/control.ts';
import { nameOf } from '../format.ts';
import type { Lesson } from '../lab.ts';
import { FalloffPlot } from './falloff-plot.tsx';
import { findLight, findMaterial } from './find.ts';
import { bindMap } from './maps.ts';

const ATTENUATIONS = new Map<string, Vector3>([
  ['None', [1, 0, 0]],
  ['Inverse square', [0, 0, 1]],
]);
const FIRST_MIX = 0.3;

function termControls({ settings }: Scene): Control[] {
  const among = (termsFor: (term: Term) => readonly Term[]): { value: unknown; set(term: Term): unknown } => ({
    value: TERMS.find((term) => termsFor(term).join() === settings.terms.join()),
    set: (term) => settings.set({ terms: termsFor(term) }),
  });
  const upTo = (term: Term): Term[] => TERMS.slice(0, TERMS.indexOf(term) + 1);
  const added = (term: Term): string => (term === TERMS[0] ? nameOf(term) : `+ ${nameOf(term)}`);
  return [
    choice('Added in turn', TERMS, among(upTo), { keys: ['1', '2', '3', '4'], name: added }),
    choice(
      'Alone',
      TERMS,
      among((term) => [term]),
      { keys: ['5', '6', '7', '8'] },
    ),
  ];
}

function lightSection(light: Light): Section {
  const presets = [...ATTENUATIONS.keys()];
  const preset = {
    value: presets.find((name) => ATTENUATIONS.get(name)?.join() === light.attenuation.join()),
    set: (name: string) => light.set({ attenuation: ATTENUATIONS.get(name) }),
  };
  return {
    title: 'Light',
    controls: [
      ...strengthControls(light),
      choice('Attenuation', presets, preset, { keys: ['i'] }),
      ...attenuationControls(light),
    ],
    figure: <FalloffPlot attenuation={light.attenuation} distance={lengthOf(light.position)} />,
  };
}

function textureControls(scene: Scene, material: Material): Section['controls'] {
  const map = bindMap(scene, [material], 'map', 'texture');
  const { mapMix } = material;
  const set = (use: string): void => {
    map.set(use !== 'none');
    material.mapMix = use === 'mix' ? FIRST_MIX : undefined;
  };
  const value = !map.value ? 'none' : mapMix === undefined ? 'multiply' : 'mix';
  return [
    choice('Texture', ['none', 'multiply', 'mix'], { value, set }, { keys: ['x'] }),
    mapMix !== undefined && slider('Amount', { ...bind(material, 'mapMix'), value: mapMix }, { min: 0, max: 1 }),
  ];
}

export const fourTerms: Lesson = {
  id: 'four-terms',
  title: 'Four terms',
  subject: 'Emissive, ambient, diffuse, specular',
  sections(lab, scene) {
    const [material, light] = [findMaterial(scene, 'model'), findLight(lab, 'light')];
    return [
      { controls: [...termControls(scene), ...(material ? textureControls(scene, material) : [])] },
      ...(light ? [lightSection(light)] : []),
      { controls: finishControls(lab, scene) },
    ];
  },
};
