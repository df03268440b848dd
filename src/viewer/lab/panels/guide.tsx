import type { VNode } from 'preact';
import {
  type Animation,
  RIGS,
  type Scene,
  sceneLibrary,
  selectedVariant,
  selectVariant,
} from '../../../browser/index.ts';
import { minus } from '../../../scene/vector.ts';
import { finishControls, viewControl } from '../controls/common.ts';
import { bind, type Choice, choice, type Section, toggle } from '../controls/control.ts';
import { Sections } from '../controls/fields.tsx';
import { short } from '../format.ts';
import type { Lab } from '../lab.ts';
import { openFiles } from '../opening.ts';
import { FactList } from './facts.tsx';

/** What the scene is about, with the controls that matter most for it. */
export function GuidePanel({ lab, scene }: { lab: Lab; scene: Scene }): VNode {
  const { lesson, warnings } = lab;
  const { description } = sceneLibrary(scene);
  return (
    <>
      <section class="introduction">
        <h2>{lesson?.title ?? lab.opened?.name}</h2>
        {lesson && <p class="subject">{lesson.subject}</p>}
        {description && <p>{description}</p>}
        {!lesson && <ModelFacts lab={lab} />}
        {warnings.length > 0 && (
          <ul class="warnings" aria-label="Warnings">
            {warnings.map((warning) => (
              <li key={warning}>{warning}</li>
            ))}
          </ul>
        )}
      </section>
      <Sections lab={lab} sections={lesson ? lesson.sections(lab, scene) : modelSections(lab, scene)} />
    </>
  );
}

function ModelFacts({ lab: { measurements, materials, lights } }: { lab: Lab }): VNode {
  const { triangles, lines, points, bounds } = measurements ?? {};
  const count = (amount: number | undefined): string | false => !!amount && amount.toLocaleString('en');
  const facts = {
    Triangles: count(triangles),
    Lines: count(lines),
    Points: count(points),
    Materials: count(materials.length),
    Lights: count(lights.length),
    Size: bounds && minus(bounds.max, bounds.min).map(short).join(' × '),
  };
  return <FactList facts={facts} />;
}

/** No variant has an empty name, so that stands for the default materials. */
function variantControl(lab: Lab, scene: Scene): Choice {
  const set = async (name: string): Promise<void> => {
    await lab.viewer.betweenFrames(() => selectVariant(scene, name || undefined));
    lab.survey();
  };
  const name = (variant: string): string => variant || 'Default';
  return choice('Variant', ['', ...lab.variants], { value: selectedVariant(scene) ?? '', set }, { menu: true, name });
}

function modelSections(lab: Lab, scene: Scene): Section[] {
  const { animations } = scene;
  const folder = lab.opened?.folder;
  const playing = {
    value: animations.find(({ enabled }) => enabled),
    set: (chosen: Animation) => scene.play(chosen),
  };
  const nameOfAnimation = (animation: Animation): string =>
    animation.name || `Animation ${animations.indexOf(animation)}`;
  const controls = [
    !!folder &&
      folder.paths.length > 1 &&
      choice(
        'File',
        folder.paths,
        { value: folder.path, set: (path) => openFiles(lab, folder.files, path) },
        { menu: true, name: String },
      ),
    animations.length > 1 && choice('Animation', animations, playing, { menu: true, name: nameOfAnimation }),
    lab.variants.length > 0 && variantControl(lab, scene),
    viewControl(lab, scene),
    lab.lights.length === 0 && choice('Light rig', RIGS, bind(scene, 'rig'), { menu: true }),
    toggle('Shadow on a ground', bind(scene.settings, 'ground')),
    ...finishControls(lab, scene),
  ];
  return [{ controls }];
}
