import type { Light, Material, Scene, Vector3 } from '../../../browser/index.ts';
import type { Controls } from '../../index.ts';
import type { Section } from '../controls/control.ts';
import type { Lab } from '../lab.ts';

/** The guide to one of the example scenes: the controls that go with its file's description. */
export interface Lesson {
  /** Its scene file is `examples/<id>.json`. */
  id: string;
  /** Also the name of its scene. */
  title: string;
  subject: string;
  camera?: Controls;
  /** Whether the picture shows a list of the modes that have keys. */
  listsModes?: boolean;
  /** The probe starts on the surface that is seen at this point of the world. */
  probeAt?: Vector3;
  /** A control whose part of the scene has been removed is left out. */
  sections(lab: Lab, scene: Scene): Section[];
}

export function findLight({ lights }: Lab, name: string): Light | undefined {
  return lights.find((light) => light.name === name);
}

/** The first material at or below the node of that name. */
export function findMaterial(scene: Scene, name: string): Material | undefined {
  return scene
    .find(name)
    ?.descendants()
    .find(({ material }) => material)?.material;
}
