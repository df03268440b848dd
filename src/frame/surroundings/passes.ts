// The passes that find what is around each point: for the camera, for the floor's map, and in the ground's mirror.
import { centerOf, radiusOf } from '../../scene/bounds.ts';
import type { Bounds, Vector2, Vector3 } from '../../scene/index.ts';
import { minus, times } from '../../scene/vector.ts';
import type { ImageKernel } from '../../shading/filters/kernel.ts';
import { FRAME } from '../../shading/layouts.ts';
import { PASS_INPUTS, type PassInput } from '../../shading/pass-inputs.ts';
import { isWideSun, type LightKind, type PassFeatures } from '../../shading/shader.ts';
import { LOOK_UP_DEPTHS } from '../../shading/surroundings/far.ts';
import { FLOOR_MAP_SIZE } from '../../shading/surroundings/floor.ts';
import { COARSE, GUIDE_VIEW } from '../../shading/surroundings/guide.ts';
import { surroundingsModel } from '../../shading/surroundings/index.ts';
import { FINISH_OCCLUSION, SOFTEN } from '../../shading/surroundings/soften.ts';
import { blurPasses } from '../blur.ts';
import { type Frustum, viewProjection } from '../frustum.ts';
import { type Image, type ImagePass, levelOf, mipCount, namedImage } from '../images.ts';
import {
  CASTING,
  type Drawing,
  inLinearLight,
  type Pass,
  type PassInputs,
  type PassList,
  rasterPass,
} from '../passes.ts';
import type { SkyViews } from './sky-views.ts';

/** Texels along each side of the floor's occlusion image. */
const FLOOR_OCCLUSION_SIZE = 64;
/** The floor's map reaches this many of the occluders' radii from their middle. */
const FLOOR_REACH = 2.5;
/** Keeps a flat floor between its view's near and far planes, in frame units. */
const SLACK = 1e-3;

/** The depth maps, and how points are looked up in them. Lengths are in frame space. */
export interface SkyDepths extends SkyViews {
  readonly atlas: Image;
  readonly lift: number;
  readonly reach: number;
  readonly floorLevel: number;
}

/** The groups of lights as far as that of a lone wide sun, whose shadow the guide then holds. Otherwise none. */
function lightsOfGuide({ lights, tintsShadows }: PassFeatures): readonly LightKind[] {
  return tintsShadows ? [] : lights.slice(0, lights.findIndex((kind) => isWideSun(kind) && kind.alone) + 1);
}

/** The same drawing with more inputs, and the code that reads them. */
export function withInputs(drawing: Drawing, inputs: PassInputs, ground = false): Drawing {
  const holdsShadow = !!inputs.occlusion && lightsOfGuide(drawing.features).length > 0;
  const surroundings = surroundingsModel(Object.keys(inputs) as PassInput[], ground, holdsShadow);
  return { ...drawing, features: { ...drawing.features, surroundings }, inputs: { ...drawing.inputs, ...inputs } };
}

/** Makes the occlusion image of what a drawing shows. */
export function occlusionPasses(
  name: string,
  drawing: Drawing,
  frustum: Frustum,
  size: Vector2,
  depths: SkyDepths,
): PassList {
  const coarseSize = size.map((side) => Math.ceil(side / COARSE));
  const imageOf = (part: string, sides: readonly number[]): Image =>
    namedImage(`${name}'s ${part}`, sides, PASS_INPUTS.occlusion.format);
  const [guide, output] = ['guide', 'occlusion'].map((part) => imageOf(part, size));
  const coarse = ['hard', 'softer', 'soft'].map((part) => imageOf(`${part} occlusion`, coarseSize));
  const { infiniteViewer, camera, shadowAt } = drawing.features;
  const lights = lightsOfGuide(drawing.features);
  const features = { ...CASTING, view: 'guide', glass: 'none', infiniteViewer, camera, lights, shadowAt } as const;
  const inputs = lights.length > 0 ? { blockers: drawing.inputs.blockers } : {};
  const texelWidth = (2 * frustum.spread[1]) / size[1];
  const { lift, reach, floorLevel, maps, atlas, records } = depths;
  const view = GUIDE_VIEW.pack({
    right: frustum.right,
    up: frustum.up,
    back: frustum.back,
    texelWidth: frustum.perspective ? [0, texelWidth] : [texelWidth, 0],
    perspective: Number(frustum.perspective),
    directions: maps.count,
    mapSize: maps.size,
    ...{ lift, reach, floorLevel },
  });
  const run = (kernel: ImageKernel, from: Image, to: Image): ImagePass => ({
    kind: 'image',
    kernel,
    inputs: [levelOf(guide), levelOf(from)],
    uniforms: [...view],
    output: levelOf(to),
  });
  const passes: Pass[] = [
    rasterPass(withInputs({ ...drawing, features, inputs, antialias: false, showsSky: false }, {}), guide),
    { ...run(LOOK_UP_DEPTHS, atlas, coarse[0]), buffer: [records] },
    ...SOFTEN.map((kernel, i) => run(kernel, coarse[i], coarse[i + 1])),
    run(FINISH_OCCLUSION, coarse[SOFTEN.length], output),
  ];
  return { passes, output };
}

/** A drawing from another place than the camera's, in linear light and without glass's backdrop. */
function seenFrom(
  drawing: Drawing,
  frame: Float32Array,
  frustum: Frustum,
  size: Vector2,
  camera: 'overhead' | 'mirrored',
): Drawing {
  const { eye, right, up, back, spread, perspective } = frustum;
  const uniforms = FRAME.write(frame.slice(), {
    viewProjection: viewProjection(frustum),
    eye,
    right,
    up,
    back,
    spread,
    size,
  });
  const { features } = inLinearLight(drawing);
  const infiniteViewer = features.infiniteViewer || !perspective;
  return { ...drawing, features: { ...features, glass: 'none', camera, infiniteViewer }, uniforms, showsSky: false };
}

/** The part of the floor that is near enough to the occluders to need a map. Beyond it, the map's edge goes on. */
export function floorWindow(floor: Bounds, occluders: Bounds): Bounds {
  const [[x, , z], reach] = [centerOf(occluders), radiusOf(occluders) * FLOOR_REACH];
  const within = (corner: Vector3): Vector3 => [
    Math.min(Math.max(corner[0], x - reach), x + reach),
    corner[1],
    Math.min(Math.max(corner[2], z - reach), z + reach),
  ];
  return { min: within(floor.min), max: within(floor.max) };
}

/** Draws the floor from above, lit and shadowed as the picture is. */
export function floorPasses(drawing: Drawing, frame: Float32Array, window: Bounds, depths: SkyDepths): PassList {
  const [halfWidth, halfHeight, halfDepth] = times(minus(window.max, window.min), 0.5);
  const frustum: Frustum = {
    ...{ eye: centerOf(window), right: [1, 0, 0], up: [0, 0, -1], back: [0, 1, 0] },
    ...{
      perspective: false,
      center: [0, 0],
      spread: [halfWidth, halfDepth],
      near: -halfHeight - SLACK,
      far: halfHeight + SLACK,
    },
  };
  const size = { width: FLOOR_MAP_SIZE, height: FLOOR_MAP_SIZE };
  const output = namedImage('the floor', [size.width, size.height], PASS_INPUTS.floor.format, mipCount(size));
  const overhead: Drawing = {
    ...seenFrom(drawing, frame, frustum, [size.width, size.height], 'overhead'),
    takes: 'isFloor',
    antialias: false,
  };
  const occlusionSize = [FLOOR_OCCLUSION_SIZE, FLOOR_OCCLUSION_SIZE] as const;
  FRAME.write(overhead.uniforms as Float32Array, { exposure: 1, occlusionSize });
  const occlusion = occlusionPasses('the floor', overhead, frustum, occlusionSize, depths);
  const lit = rasterPass(withInputs(overhead, { occlusion: occlusion.output }), output);
  return { passes: [...occlusion.passes, lit, ...blurPasses(output)], output };
}

/** Draws the scene from the eye's mirror image under the ground. Its right is turned round, so that it is a real camera. */
export function mirrorPasses(
  drawing: Drawing,
  frame: Float32Array,
  camera: Frustum,
  size: Vector2,
  level: number,
): PassList {
  const mirrored = ([x, y, z]: Vector3): Vector3 => [x, -y, z];
  const frustum: Frustum = {
    ...camera,
    ...{
      eye: [0, 2 * level, 0],
      right: times(mirrored(camera.right), -1),
      up: mirrored(camera.up),
      back: mirrored(camera.back),
    },
    far: 2 * camera.far + 2,
  };
  const output = namedImage('the mirrored scene', size, PASS_INPUTS.mirrored.format);
  return { passes: [rasterPass(withInputs(seenFrom(drawing, frame, frustum, size, 'mirrored'), {}), output)], output };
}
