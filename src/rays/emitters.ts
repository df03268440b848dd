// The glowing triangles that are sampled as lights. Those that are left out still shine on the paths that meet them.
import type { Heap } from '../cpu/heap.ts';
import type { Draw } from '../frame/draws.ts';
import type { Frame } from '../frame/frame.ts';
import { type Picture, srgbToLinear, type Vector3 } from '../scene/index.ts';
import { crossProduct, lengthOf, minus } from '../scene/vector.ts';
import { FRAME, MATERIAL } from '../shading/layouts.ts';
import { EMITTER, RAY_INSTANCE } from '../shading/paths/records.ts';
import type { WordValues } from '../shading/paths/words.ts';
import type { TreeLight } from './light-trees.ts';
import { type Affine, affineOf } from './placements.ts';

/** The brightest draws are taken, up to this many triangles. */
const MOST_EMITTERS = 2 ** 17;
/** What is dimmer than this on average, and nowhere far above white, lights too little to repay a shadow ray. */
const FAINTEST_MEAN = 0.1;
const FAINTEST_PEAK = 2;
/** A map's mean is taken from about this many texels. */
const PROBED_TEXELS = 4099;

export interface Emitters {
  readonly lights: TreeLight[];
  /** For each draw, about how densely its area is sampled. */
  readonly densities: number[];
}

function meanOf({ data }: Picture): number {
  const step = 4 * (Math.floor(data.length / 4 / PROBED_TEXELS) | 1);
  let [sum, count] = [0, 0];
  for (let at = 0; at < data.length; at += step, count++) {
    sum += srgbToLinear(Math.max(data[at], data[at + 1], data[at + 2]) / 255);
  }
  return sum / count;
}

/** The mean exposed radiance of a draw that is worth sampling, and otherwise 0. */
function radianceOf({ packed: { uniforms, features }, material }: Draw, exposure: number): number {
  const peak = Math.max(...uniforms.subarray(MATERIAL.at.emissive, MATERIAL.at.emissive + 3)) * exposure;
  if (!(peak > 0) || features.model === 'shadow-catcher') return 0;
  const map = features.maps.emissiveMap && material.emissiveMap;
  const mean = peak * (map ? Math.max(meanOf(map.picture), 1 / PROBED_TEXELS) : 1);
  return mean > FAINTEST_MEAN || peak > FAINTEST_PEAK ? mean : 0;
}

function chosenRadiances(draws: readonly Draw[], exposure: number): number[] {
  const radiances = draws.map((draw) => radianceOf(draw, exposure));
  let room = MOST_EMITTERS;
  for (const index of Array.from(draws.keys()).sort((a, b) => radiances[b] - radiances[a])) {
    const triangles = draws[index].mesh.primitiveCount * draws[index].count;
    if (triangles > room) radiances[index] = 0;
    else if (radiances[index] > 0) room -= triangles;
  }
  return radiances;
}

interface Triangle extends WordValues<typeof EMITTER> {
  readonly corner: Vector3;
  readonly toSecond: Vector3;
  readonly toThird: Vector3;
  readonly radiance: number;
  readonly area: number;
}

function trianglesOf(
  { mesh }: Draw,
  { axes: [x, y, z], origin }: Affine,
  instance: number,
  radiance: number,
): Triangle[] {
  const { positions, indices } = mesh;
  const cornerAt = (index: number): Vector3 => {
    const [a, b, c] = positions.subarray(indices[index] * 3, indices[index] * 3 + 3);
    return origin.map((start, i) => start + x[i] * a + y[i] * b + z[i] * c) as unknown as Vector3;
  };
  const triangles = Array.from({ length: mesh.primitiveCount }, (_, triangle) => {
    const corner = cornerAt(triangle * 3);
    const [toSecond, toThird] = [1, 2].map((i) => minus(cornerAt(triangle * 3 + i), corner));
    return {
      corner,
      toSecond,
      toThird,
      instance,
      triangle,
      radiance,
      area: lengthOf(crossProduct(toSecond, toThird)) / 2,
    };
  });
  return triangles.filter(({ area }) => area > 0 && area < Infinity);
}

/** The draws' RAY_INSTANCEs start at `firstInstance`. */
export function writeEmitters(frame: Frame, draws: readonly Draw[], firstInstance: number, heap: Heap): Emitters {
  const radiances = chosenRadiances(draws, frame.uniforms[FRAME.at.exposure]);
  let next = firstInstance;
  const triangles = draws.flatMap((draw, index) => {
    const first = next;
    next += draw.count * RAY_INSTANCE.bytes;
    return Array.from({ length: radiances[index] > 0 ? draw.count : 0 }, (_, i) => {
      const affine = affineOf(frame.instances.data, draw.first + i, frame.cameraView);
      return trianglesOf(draw, affine, first + i * RAY_INSTANCE.bytes, radiances[index]);
    }).flat();
  });
  const total = triangles.reduce((sum, { radiance, area }) => sum + radiance * area, 0);
  const records = EMITTER.pack(triangles.length, (i) => {
    const { radiance, area, ...fields } = triangles[i];
    return { ...fields, density: radiance / total };
  });
  const address = heap.put('ray emitters', records);
  const lights = triangles.map(({ corner, toSecond, toThird, radiance, area }, i) => ({
    center: corner.map((start, axis) => start + (toSecond[axis] + toThird[axis]) / 3),
    radius: Math.max(lengthOf(toSecond), lengthOf(toThird)) / 2,
    fallingPower: (radiance * area) / total,
    steadyPower: 0,
    reach: Infinity,
    light: address + i * EMITTER.bytes,
  }));
  return { lights, densities: radiances.map((radiance) => radiance && radiance / (total || 1)) };
}
