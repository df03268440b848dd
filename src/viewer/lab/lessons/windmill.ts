import type { Node, View } from '../../../browser/index.ts';
import { finishControls, viewControl } from '../controls/common.ts';
import { bind, bindPart, choice, type Section, slider, toggle } from '../controls/control.ts';
import { nameOf } from '../format.ts';
import type { Lab, Lesson } from '../lab.ts';
import { positionControl } from '../panels/inspector.ts';
import { findLight } from './find.ts';

const LIGHT_NAMES = ['red', 'green', 'blue', 'white'];
const PART_NAMES = ['blades', 'roof', 'balcony', 'walls'];
const SHOWN_VIEWS: readonly View[] = ['lit', 'normal', 'view-normal', 'position', 'view-position'];

function millSection(lab: Lab, mill: Node): Section {
  const parts = PART_NAMES.map((name) => mill.find(name)).filter((part) => !!part);
  const part = parts.find((each) => each === lab.selected) ?? parts.at(0);
  const across = { min: -40, max: 40 };
  return {
    title: 'Windmill',
    controls: [
      slider('Move in x', bindPart(bind(mill, 'position'), 0), across),
      slider('Move in z', bindPart(bind(mill, 'position'), 2), across),
      slider('Turn', bindPart(bind(mill, 'rotation'), 1), { min: -180, max: 180, whole: true, keys: [',', '.'] }),
      choice(
        'Part',
        parts,
        { ...bind(lab, 'selected'), value: part },
        { menu: true, name: ({ name }) => nameOf(name) },
      ),
      part && positionControl(lab, part),
    ],
  };
}

export const windmill: Lesson = {
  id: 'windmill',
  title: 'Windmill world',
  subject: 'A scene to walk through',
  camera: 'fly',
  sections(lab, scene) {
    const mill = scene.find('windmill');
    const lights = LIGHT_NAMES.map((name, index) => {
      const light = findLight(lab, name);
      return light && toggle(`${nameOf(name)} light`, bind(light, 'visible'), { keys: [String(index + 1)] });
    });
    return [
      { controls: [...lights, viewControl(lab, scene, SHOWN_VIEWS)] },
      ...(mill ? [millSection(lab, mill)] : []),
      { controls: finishControls(lab, scene) },
    ];
  },
};
