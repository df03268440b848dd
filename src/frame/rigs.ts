import { Light, type RenderSettings, type Rig, type Vector3 } from '../scene/index.ts';
import { orbitAxes, THREE_QUARTER_VIEW } from '../scene/side.ts';
import type { Axes } from '../scene/vector.ts';

/** Directional lights along the camera's axes, so that every side of a model is seen equally well lit. */
export interface RigLights {
  readonly lights: readonly Light[];
  /** The room around the lamps, which shiny materials mirror. */
  readonly dome: Dome;
  /** Whether the dome also gives diffuse light. Under a sky or without that, `ambient` does. */
  readonly domeLights: boolean;
  readonly ambient: number;
  /** How much its lamps count in the ground's shadow. A soft box counts less, so that the shadow stays at the model's foot. */
  readonly caught: number;
}

/** Fields of the FRAME record: the dome's radiance overhead, at the horizon and underfoot, and that of its reflectors. */
type Dome = Readonly<Record<'skyZenith' | 'skyHorizon' | 'skyGround', Vector3> & { studioPanels: number }>;

type Lamp = readonly [name: string, from: Vector3, color: Vector3, degrees: number];

export const STUDIO_DOME: Dome = {
  skyZenith: [0.85, 0.85, 0.86],
  skyHorizon: [0.06, 0.06, 0.065],
  skyGround: [0.42, 0.418, 0.415],
  studioPanels: 1.7,
};

/** The first lamp of each is the key light, and the only one that casts a shadow. */
const RIG_LAMPS: Record<Rig, { ambient: number; dome?: Dome; caught?: number; lamps: readonly Lamp[] }> = {
  studio: {
    ambient: 0.15,
    dome: STUDIO_DOME,
    caught: 0.35,
    lamps: [['key', [-0.58, 0.52, 0.63], [0.6, 0.595, 0.585], 11]],
  },
  soft: {
    ambient: 0.4,
    dome: {
      skyZenith: [0.85, 0.85, 0.85],
      skyHorizon: [0.45, 0.45, 0.45],
      skyGround: [0.55, 0.55, 0.55],
      studioPanels: 0.9,
    },
    lamps: [['key', [-0.35, 0.7, 0.62], [0.45, 0.445, 0.44], 24]],
  },
  dramatic: {
    ambient: 0.05,
    dome: {
      skyZenith: [0.07, 0.08, 0.1],
      skyHorizon: [0.015, 0.015, 0.02],
      skyGround: [0.05, 0.045, 0.04],
      studioPanels: 0.1,
    },
    lamps: [
      ['key', [-0.8, 0.5, 0.3], [1.35, 1.2, 1], 5],
      ['rim', [0.8, 0.3, -0.5], [0.5, 0.65, 1], 3],
    ],
  },
  outdoor: {
    ambient: 0.25,
    dome: {
      skyZenith: [0.27, 0.38, 0.62],
      skyHorizon: [0.55, 0.6, 0.66],
      skyGround: [0.3, 0.27, 0.22],
      studioPanels: 0,
    },
    lamps: [['sun', [-0.6, 0.55, 0.58], [1.1, 0.98, 0.8], 0.8]],
  },
  headlight: { ambient: 0.08, lamps: [['headlight', [0, 0, 1], [1, 1, 1], 0]] },
  none: { ambient: 0, lamps: [] },
};

/** Lamps that are not `sized` are points. */
export function rigLights(rig: Rig, sized: boolean): RigLights {
  const { ambient, dome, caught = 1, lamps } = RIG_LAMPS[rig];
  const lights = lamps.map((lamp, i) => lampLight(lamp, i === 0 && rig !== 'headlight', sized));
  return { lights, dome: dome ?? STUDIO_DOME, domeLights: !!dome, ambient, caught };
}

/** The axes that a rig and the studio stand along: the camera's, or those of the default view. */
export function rigAxes(camera: Axes, { fixedLighting }: RenderSettings): Axes {
  return fixedLighting ? orbitAxes(THREE_QUARTER_VIEW) : camera;
}

function lampLight([name, [x, y, z], color, degrees]: Lamp, castShadow: boolean, sized: boolean): Light {
  const angularRadius = sized ? degrees : 0;
  return new Light({ name, type: 'directional', direction: [-x, -y, -z], color, angularRadius, castShadow });
}
