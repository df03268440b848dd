import { Light, type RenderSettings, type Rig, type Vector3 } from '../scene/index.ts';
import { orbitAxes, THREE_QUARTER_VIEW } from '../scene/side.ts';
import type { Axes } from '../scene/vector.ts';

/** Directional lights along the camera's axes, so that every side of a model is seen equally well lit. */
export interface RigLights {
  readonly ambient: number;
  readonly lights: readonly Light[];
}

type Lamp = readonly [name: string, from: Vector3, color: Vector3, highlight: number];

/** The first lamp of each is the key light, and the only one that casts a shadow. */
const RIG_LAMPS: Record<Rig, { ambient: number; lamps: readonly Lamp[] }> = {
  studio: {
    ambient: 0.15,
    lamps: [
      ['key', [-0.64, 0.5, 0.58], [1, 0.95, 0.87], 1.1],
      ['fill', [0.72, -0.22, 0.66], [0.19, 0.21, 0.25], 2.2],
      ['rim', [0.62, 0.5, -0.6], [0.45, 0.47, 0.52], 1.2],
    ],
  },
  soft: {
    ambient: 0.4,
    lamps: [
      ['key', [-0.35, 0.7, 0.62], [0.55, 0.54, 0.52], 0.6],
      ['fill', [0.7, 0.1, 0.7], [0.18, 0.19, 0.2], 0.3],
    ],
  },
  dramatic: {
    ambient: 0.05,
    lamps: [
      ['key', [-0.8, 0.5, 0.3], [1.35, 1.2, 1], 1.2],
      ['rim', [0.8, 0.3, -0.5], [0.5, 0.65, 1], 1.5],
    ],
  },
  headlight: { ambient: 0.08, lamps: [['headlight', [0, 0, 1], [1, 1, 1], 1]] },
  none: { ambient: 0, lamps: [] },
};

export function rigLights(rig: Rig): RigLights {
  const { ambient, lamps } = RIG_LAMPS[rig];
  return { ambient, lights: lamps.map((lamp, i) => lampLight(lamp, i === 0 && rig !== 'headlight')) };
}

/** The axes that a rig and the studio stand along: the camera's, or those of the default view. */
export function rigAxes(camera: Axes, { fixedLighting }: RenderSettings): Axes {
  return fixedLighting ? orbitAxes(THREE_QUARTER_VIEW) : camera;
}

function lampLight([name, [x, y, z], color, highlight]: Lamp, castShadow: boolean): Light {
  const specular: Vector3 = [color[0] * highlight, color[1] * highlight, color[2] * highlight];
  return new Light({ name, type: 'directional', direction: [-x, -y, -z], color, specular, castShadow });
}
