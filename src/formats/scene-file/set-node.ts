import { Camera, type Node } from '../../scene/index.ts';
import { addSpin } from './read-animations.ts';
import { setProperties } from './read-resources.ts';
import { type Reading, refuse } from './reading.ts';
import type { ChangeJson, SpinJson } from './schema.ts';

/** Gives a new or a loaded node what an entry says of it, apart from its children. */
export async function setNode(reading: Reading, node: Node, json: ChangeJson, place: string): Promise<void> {
  const { spin, active, ...properties } = json;
  if (json.rotation && json.quaternion) refuse(reading, `${place}.quaternion`, 'give either this or rotation.');
  await setProperties(reading, node, properties, place);
  if (spin !== undefined && spin !== null) addSpin(reading, node, spin as SpinJson, place);
  if (!active) return;
  reading.scene.camera = node instanceof Camera ? node : refuse(reading, `${place}.active`, 'this is no camera.');
}
