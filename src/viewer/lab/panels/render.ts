import {
  type Camera,
  type Color,
  PROJECTIONS,
  type Projection,
  RIGS,
  type Scene,
  Sky,
  TERMS,
  type Term,
  TONE_MAPPINGS,
} from '../../../browser/index.ts';
import { lengthOf, minus } from '../../../scene/vector.ts';
import { viewHeight } from '../../camera/space.ts';
import {
  backendControl,
  finishControls,
  modelControl,
  pipelineControl,
  shadingControl,
  viewControl,
  viewerControl,
} from '../controls/common.ts';
import { bind, type Control, choice, color, type Section, slider, toggle } from '../controls/control.ts';
import { nameOf } from '../format.ts';
import type { Lab } from '../lab.ts';

export const COLOR_SPACES = ['srgb', 'none'] as const;
const TONE_CURVES = TONE_MAPPINGS.filter((name) => name !== 'none');
const BLACK: Color = [0, 0, 0];

/** The settings of the whole scene. */
export function renderSections(lab: Lab, scene: Scene): Section[] {
  const { settings } = scene;
  return [
    {
      title: 'Picture',
      controls: [
        viewControl(lab, scene),
        toggle('Path tracing', {
          value: lab.viewer.pathTrace,
          set: (pathTrace) => Object.assign(lab.viewer, { pathTrace }),
        }),
        backendControl(lab),
        pipelineControl(lab, scene),
        ...finishControls(lab, scene),
        toneCurveControl(lab, scene),
        toggle('Anti-aliasing', bind(settings, 'antialias')),
        slider('Exposure', bind(settings, 'exposure'), { min: 0.1, max: 10, logarithmic: true }),
        slider('Bloom', bind(settings, 'bloom'), { min: 0, max: 1 }),
        choice('Colour space', COLOR_SPACES, bind(settings, 'colorSpace')),
      ],
    },
    {
      title: 'Lighting of all materials',
      controls: [
        modelControl(lab),
        viewerControl(lab, scene),
        shadingControl(lab),
        ...TERMS.map((term) => termControl(scene, term)),
      ],
    },
    { title: 'Surroundings', controls: surroundingControls(lab, scene) },
    { title: 'Camera', controls: cameraControls(scene) },
  ];
}

function toneCurveControl({ viewer }: Lab, { settings }: Scene): Control {
  const disabled = settings.toneMapping === 'none' || viewer.comparison?.left.toneMapping !== undefined;
  return choice('Tone curve', TONE_CURVES, bind(settings, 'toneMapping'), { menu: true, disabled });
}

function termControl({ settings }: Scene, term: Term): Control {
  const set = (on: boolean): void => {
    settings.terms = TERMS.filter((each) => (each === term ? on : settings.terms.includes(each)));
  };
  return toggle(`${nameOf(term)} term`, { value: settings.terms.includes(term), set });
}

function surroundingControls(lab: Lab, scene: Scene): Section['controls'] {
  const { sky, background } = scene;
  const transparent = background === 'transparent';
  const setSky = (on: boolean): void => {
    const kept = skies.get(scene) ?? sky ?? new Sky();
    skies.set(scene, kept);
    scene.sky = on ? kept : undefined;
  };
  return [
    lab.lights.length === 0 && choice('Light rig', RIGS, bind(scene, 'rig'), { menu: true }),
    color('Ambient light', { ...bind(scene, 'ambient'), value: scene.ambient ?? BLACK }),
    !transparent && color('Background', bind(scene, 'background')),
    toggle('Transparent', {
      value: transparent,
      set: (on) => scene.set({ background: on ? 'transparent' : undefined }),
    }),
    toggle('Shadow on a ground', bind(scene.settings, 'ground')),
    scene.settings.ground && slider('Ground reflection', bind(scene.settings, 'groundReflection'), { min: 0, max: 1 }),
    toggle('Sky', { value: !!sky, set: setSky }),
    sky && slider('Sky intensity', bind(sky, 'intensity'), { min: 0, max: 4 }),
    sky && slider('Sky rotation', bind(sky, 'rotation'), { min: -180, max: 180, whole: true }),
    sky && toggle('Sky lights classic materials', bind(sky, 'lightsClassic')),
  ];
}

/** Each scene's sky, kept while it is switched off. */
const skies = new WeakMap<Scene, Sky>();

function cameraControls({ camera }: Scene): Section['controls'] {
  if (!camera) return [];
  return [
    choice(
      'Projection',
      PROJECTIONS,
      { value: camera.projection, set: (to) => switchProjection(camera, to) },
      { menu: true },
    ),
    camera.projection === 'perspective' &&
      slider('Field of view', bind(camera, 'fov'), { min: 5, max: 120, whole: true }),
  ];
}

/** Keeps what is at the camera's target at the size that it has. */
function switchProjection(camera: Camera, projection: Projection): void {
  const distance = camera.target && lengthOf(minus(camera.position, camera.target));
  camera.set({ projection, height: distance ? viewHeight(camera, distance) : camera.height });
}
