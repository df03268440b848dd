import type { VNode } from 'preact';
import { LIGHT_TYPES, Light, type LightType, type Scene } from '../../../browser/index.ts';
import { centerOf } from '../../../scene/bounds.ts';
import { minus, unit } from '../../../scene/vector.ts';
import { Sections } from '../controls/fields.tsx';
import { nameOf } from '../format.ts';
import type { Lab } from '../lab.ts';
import { inspectorSections } from './inspector.ts';
import { Tree } from './tree.tsx';

/** Where a new light appears: shares of the picture's width and height, and of the distance to the subject. */
const NEW_LIGHT = { x: 0.75, y: 0.25, depth: 0.6 };

function addLight(lab: Lab, scene: Scene, type: LightType): void {
  const { viewer, measurements } = lab;
  const middle = { x: viewer.clientWidth / 2, y: viewer.clientHeight / 2 };
  const center = scene.camera?.target ?? (measurements?.bounds ? centerOf(measurements.bounds) : ([0, 0, 0] as const));
  const depth = viewer.project(center)?.depth ?? 1;
  const aim = viewer.unproject({ ...middle, depth });
  const place = { x: NEW_LIGHT.x * viewer.clientWidth, y: NEW_LIGHT.y * viewer.clientHeight };
  const position = viewer.unproject({ ...place, depth: NEW_LIGHT.depth * depth });
  if (!aim || !position) return;
  // Without attenuation, a light is as bright in a scene of any size.
  const light = new Light({ type, position, direction: unit(minus(aim, position)), attenuation: [1, 0, 0], angle: 25 });
  if (type === 'rectangle') light.set({ width: depth / 4, height: depth / 6 });
  lab.selected = scene.add(light);
  lab.showsMarkers = true;
  lab.survey();
}

export function ScenePanel({ lab, scene }: { lab: Lab; scene: Scene }): VNode {
  return (
    <>
      <section>
        <nav class="tree" aria-label="Scene tree">
          <Tree lab={lab} parent={scene} />
        </nav>
        <div class="adding">
          <span>Add a light</span>
          {LIGHT_TYPES.map((type) => (
            <button
              key={type}
              type="button"
              class="action"
              aria-label={`Add a ${type} light`}
              onClick={() => lab.attempt(() => addLight(lab, scene, type))}
            >
              {nameOf(type)}
            </button>
          ))}
        </div>
      </section>
      {lab.selected ? (
        <Sections key={lab.selected} lab={lab} sections={inspectorSections(lab, lab.selected)} />
      ) : (
        <section>
          <p class="hint">Choose a part or a light, here or in the picture, to change it.</p>
        </section>
      )}
    </>
  );
}
