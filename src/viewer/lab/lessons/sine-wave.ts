import { type Material, type RenderSettings, type Scene, SineWave } from '../../../browser/index.ts';
import {
  backendControl,
  finishControls,
  modelControl,
  shadingControl,
  shininessControl,
  viewerControl,
} from '../controls/common.ts';
import { bind, type Control, slider, toggle } from '../controls/control.ts';
import type { Lab, Lesson } from '../lab.ts';

/** The modes that the fixed-function preset sets. */
type Modes = Pick<Material, 'model' | 'shading'> & Pick<RenderSettings, 'viewer' | 'colorSpace'>;

const FIXED_FUNCTION: Modes = { model: 'blinn-phong', shading: 'vertex', viewer: 'infinite', colorSpace: 'none' };
const MODERN: Modes = { model: 'blinn-phong', shading: 'pixel', viewer: 'local', colorSpace: 'srgb' };
const modesBeforePreset = new WeakMap<Scene, Modes>();

function modesOf({ model, shading }: Material, { settings: { viewer, colorSpace } }: Scene): Modes {
  return { model, shading, viewer, colorSpace };
}

function fixedFunctionControl({ viewer }: Lab, scene: Scene, material: Material): Control {
  const modes = modesOf(material, scene);
  const set = (on: boolean): void => {
    if (on) modesBeforePreset.set(scene, modes);
    const { model, shading, ...settings } = on ? FIXED_FUNCTION : (modesBeforePreset.get(scene) ?? MODERN);
    material.set({ model, shading });
    scene.settings.set(settings);
  };
  const value = Object.entries(FIXED_FUNCTION).every(([mode, fixed]) => modes[mode as keyof Modes] === fixed);
  const { left } = viewer.comparison ?? {};
  return toggle('Fixed function', { value, set }, { keys: ['f'], disabled: !!(left?.model ?? left?.shading) });
}

export const sineWave: Lesson = {
  id: 'sine-wave',
  title: 'Sine wave',
  subject: 'Where and how lighting is computed',
  listsModes: true,
  sections(lab, scene) {
    const { mesh, material } = scene.find('wave') ?? {};
    if (!material) return [];
    const tessellation = { min: 4, max: 512, logarithmic: true, whole: true, keys: [',', '.'] };
    return [
      {
        controls: [
          backendControl(lab),
          fixedFunctionControl(lab, scene, material),
          shadingControl(lab, [material]),
          modelControl(lab, [material]),
          viewerControl(lab, scene),
          mesh instanceof SineWave && slider('Tessellation', bind(mesh, 'segments'), tessellation),
          shininessControl(material),
        ],
      },
      { controls: finishControls(lab, scene) },
    ];
  },
};
