import type { Heap } from '../cpu/heap.ts';
import type { Frame } from '../frame/frame.ts';
import { luminance } from '../shading/color.ts';
import { LIGHT } from '../shading/layouts.ts';
import { LAMP } from '../shading/paths/records.ts';
import type { TreeLight } from './light-trees.ts';

/** Writes the frame's lights and a LAMP for each, and gives those that shine. */
export function writeLamps({ lights: { data, sources } }: Frame, heap: Heap): TreeLight[] {
  const records = heap.put('ray lights', data);
  const lamps = LAMP.pack(sources.length, (i) => ({
    record: records + i * LIGHT.floats * 4,
    directional: Number(sources[i].type === 'directional'),
    rectangular: Number(sources[i].type === 'rectangle'),
    shadowed: Number(sources[i].castShadow !== false),
  }));
  const first = heap.put('ray lamps', lamps);
  const lights = sources.map(({ type }, i): TreeLight => {
    const { position, color, specular, attenuation, inverseRangeSquared, radius } = LIGHT.read(
      (offset) => data[i * LIGHT.floats + offset],
    );
    const [constant, linear, quadratic] = type === 'directional' ? [1, 0, 0] : (attenuation as readonly number[]);
    // Frame space measures about 1, so this is about what it gives across the scene.
    const power =
      Math.max(luminance(color) as number, luminance(specular) as number, 0) / (constant + linear + quadratic);
    const falls = linear + quadratic > constant;
    return {
      center: position as readonly number[],
      radius: falls ? Math.max(Math.sqrt(constant / (linear + quadratic)), radius as number) : 0,
      fallingPower: falls ? power : 0,
      steadyPower: falls ? 0 : power,
      reach: type === 'directional' ? Infinity : (inverseRangeSquared as number) ** -0.5,
      light: first + i * LAMP.bytes,
    };
  });
  return lights.filter(({ fallingPower, steadyPower }) => fallingPower + steadyPower > 0);
}
