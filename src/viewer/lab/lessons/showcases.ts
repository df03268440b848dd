import { backendControl, finishControls, pipelineControl, viewControl } from '../controls/common.ts';
import { bind, slider } from '../controls/control.ts';
import type { Lesson } from '../lab.ts';

const EXPOSURES = { min: 0.25, max: 4, logarithmic: true };

export const night: Lesson = {
  id: 'night',
  title: 'Night',
  subject: 'A thousand moving lights',
  sections(lab, scene) {
    const lights = lab.lights.filter(({ range }) => range);
    const shining = {
      value: lights.filter(({ visible }) => visible).length,
      set(count: number): void {
        // Spread over the whole list, so that every part of the scene thins out alike.
        const share = count / lights.length;
        for (const [i, light] of lights.entries()) light.visible = Math.round((i + 1) * share) > Math.round(i * share);
      },
    };
    return [
      {
        controls: [
          slider('Lights', shining, { min: 0, max: lights.length, whole: true, keys: [',', '.'] }),
          slider('Exposure', bind(scene.settings, 'exposure'), EXPOSURES),
          viewControl(lab, scene, ['lit', 'highlights', 'light-count']),
          backendControl(lab),
          pipelineControl(lab, scene),
        ],
      },
    ];
  },
};

export const shelf: Lesson = {
  id: 'shelf',
  title: 'Shelf',
  subject: 'Materials, shadows and glass',
  sections(lab, scene) {
    const exposure = slider('Exposure', bind(scene.settings, 'exposure'), EXPOSURES);
    return [
      {
        controls: [
          viewControl(lab, scene, ['lit', 'highlights', 'base-color']),
          exposure,
          ...finishControls(lab, scene),
        ],
      },
    ];
  },
};
