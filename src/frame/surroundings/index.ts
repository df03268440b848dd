// What `shadows` adds to a frame apart from its lamps' shadow maps: occlusion, the floor's light, and the ground.
import { centerOf, isEmpty, radiusOf } from '../../scene/bounds.ts';
import { type Bounds, colorToRgb, type Vector2, type Vector3 } from '../../scene/index.ts';
import { minus, plus, times } from '../../scene/vector.ts';
import { FRAME } from '../../shading/layouts.ts';
import type { CameraView } from '../camera-view.ts';
import type { DrawList } from '../draw-list.ts';
import type { Draw } from '../draws.ts';
import { namedImage } from '../images.ts';
import type { Lighting } from '../lighting.ts';
import type { PlacedLight } from '../lights.ts';
import { Memo } from '../memo.ts';
import type { Drawing, Pass, PassList } from '../passes.ts';
import { type Request, rasterSize } from '../request.ts';
import { cutSky, type SkyCell } from './directions.ts';
import { OccluderFinder, type Occluders, PROXY_CELL } from './occluders.ts';
import { floorPasses, floorWindow, mirrorPasses, occlusionPasses, type SkyDepths, withInputs } from './passes.ts';
import { fitSkyViews, MAP_SIZE } from './sky-views.ts';

/** The occlusion image has at most about this many texels, and at least one for each so many pixels each way. */
const OCCLUSION_TEXELS = 120_000;
const COARSEST = 4;
/** In the texels of a depth map that spans the occluders' diagonal. */
const LIFT = 1.2;
const REACH = 3;
/** A level that nothing lies at. */
const NO_FLOOR = -1e9;
const EVEN_LIGHT = {};

export interface SurroundingsContext {
  readonly request: Request;
  readonly drawing: Drawing;
  /** The FRAME record, which is completed here. */
  readonly uniforms: Float32Array;
  readonly cameraView: CameraView;
  readonly lighting: Lighting;
  /** Whether any material is lit by, or mirrors, the sky or the studio. */
  readonly hasEnvironment: boolean;
  /** In world space, where there is a ground: the scene's box, with the ground's level as its bottom. */
  readonly onGround: Bounds | undefined;
}

export class SurroundingsBuilder {
  readonly #occluders = new OccluderFinder();
  readonly #cells = new Memo<object, readonly SkyCell[]>();

  occludersOf(list: DrawList, draws: readonly Draw[]): Occluders {
    return this.#occluders.of(list, draws);
  }

  /** The passes that come before the picture, and how that is then drawn. Without `occluders`, there is only a ground. */
  build(occluders: Occluders | undefined, context: SurroundingsContext): { passes: Pass[]; drawing: Drawing } {
    const { request, drawing, uniforms, cameraView, onGround } = context;
    const ground = onGround && cameraView.box(onGround);
    if (ground) writeGround(uniforms, ground, request.settings.groundReflection);
    const mirrors = ground && request.settings.groundReflection > 0;
    const { before = [], ...lists } = {
      ...(occluders && !isEmpty(occluders.box) && this.#occlusion(occluders, context)),
      ...(mirrors && {
        mirrored: mirrorPasses(drawing, uniforms, cameraView.frustum, rasterSize(request), ground.min[1]),
      }),
    };
    const inputs = Object.fromEntries(Object.entries(lists).map(([name, { output }]) => [name, output]));
    const passes = [...before, ...Object.values(lists).flatMap((list) => list.passes)];
    return { passes, drawing: withInputs(drawing, inputs, !!ground) };
  }

  #occlusion(
    occluders: Occluders,
    context: SurroundingsContext,
  ): { before: Pass[]; occlusion: PassList; floor?: PassList } {
    const { request, drawing, uniforms, cameraView, lighting } = context;
    const depths = this.#depths(occluders, context);
    const occlusionSize = occlusionSizeFor(request);
    FRAME.write(uniforms, {
      occlusionSize,
      blockerAlbedo: occluders.albedo,
      blockerLight: meanLightOf(lighting.lights),
    });
    const { maps, atlas } = depths;
    const found = {
      before: maps.count > 0 ? [{ kind: 'shadows', takes: 'occludes', maps, output: atlas } as const] : [],
      occlusion: occlusionPasses('the picture', drawing, cameraView.frustum, occlusionSize, depths),
    };
    if (!occluders.floor || !context.hasEnvironment) return found;
    const floor = cameraView.box(occluders.floor);
    const window = floorWindow(floor, cameraView.box(occluders.box));
    const rectangle = ({ min, max }: Bounds): number[] => [min[0], min[2], max[0], max[2]];
    if (!(window.max[0] > window.min[0] && window.max[2] > window.min[2])) return found;
    FRAME.write(uniforms, { floorLevel: floor.max[1], floorExtent: rectangle(floor), floorWindow: rectangle(window) });
    return { ...found, floor: floorPasses(drawing, uniforms, window, depths) };
  }

  #depths(
    { box, floor, directions, simplified }: Occluders,
    { cameraView, lighting: { sky }, onGround }: SurroundingsContext,
  ): SkyDepths {
    const level = floor?.max[1] ?? onGround?.min[1];
    const cut = (): SkyCell[] => (directions > 0 ? cutSky(directions, !!floor, sky?.patches) : []);
    const cells = this.#cells.get(sky?.patches ?? EVEN_LIGHT, 0, cut, `${directions} ${!!floor}`);
    const turned = cells.map((cell) => ({ ...cell, direction: sky?.turned(cell.direction) ?? cell.direction }));
    const diagonal = 2 * radiusOf(box) * cameraView.scale;
    const texel = diagonal / MAP_SIZE;
    return {
      ...fitSkyViews(turned, cameraView.box(box)),
      atlas: namedImage("the sky's depth maps", [MAP_SIZE, MAP_SIZE * Math.max(cells.length, 1)], 'r32float'),
      lift: texel * LIFT + (simplified ? diagonal * PROXY_CELL * 0.5 : 0),
      reach: cells.length > 0 ? texel * REACH : diagonal,
      floorLevel: level === undefined ? NO_FLOOR : cameraView.point([0, level, 0])[1],
    };
  }
}

function occlusionSizeFor({ settings: { size } }: Request): Vector2 {
  const step = Math.min(Math.max(Math.sqrt((size[0] * size[1]) / OCCLUSION_TEXELS), 1), COARSEST);
  return [Math.ceil(size[0] / step), Math.ceil(size[1] / step)];
}

/** What distant lamps give to a surface that faces any way. Half of what they light is seen from its shaded side. */
function meanLightOf(lights: readonly PlacedLight[]): Vector3 {
  const distant = lights.filter(({ light }) => light.type === 'directional');
  return distant.reduce(
    (sum: Vector3, { light }) => plus(sum, times(colorToRgb(light.color), light.intensity / 8)),
    [0, 0, 0],
  );
}

export function writeGround(uniforms: Float32Array, box: Bounds, groundReflection: number): void {
  const [[x, , z], [width, height, depth]] = [centerOf(box), minus(box.max, box.min)];
  const groundRadius = Math.hypot(width, depth) / 2;
  const groundHeight = Math.max(height, groundRadius / 100);
  FRAME.write(uniforms, { groundCenter: [x, box.min[1], z], groundRadius, groundHeight, groundReflection });
}
