import { isEmpty } from '../scene/bounds.ts';
import {
  type Bounds,
  type Camera,
  type Color,
  cameraFraming,
  colorToRgb,
  linearToSrgb,
  type Node,
  type Pipeline,
  type RenderSettings,
  type Scene,
  type Vector3,
} from '../scene/index.ts';
import { RADIANS_PER_DEGREE } from '../scene/matrix.ts';
import { minus, unit } from '../scene/vector.ts';
import { FRAME } from '../shading/layouts.ts';
import type { Look } from '../shading/shader.ts';
import { DrawList } from './draw-list.ts';
import { type Draw, drawsOf } from './draws.ts';
import type { Instances } from './instances.ts';
import { depthPerPixel, depthRange, viewProjection } from './lens.ts';
import { type PackedLights, type PlacedLight, packLights, placeLight } from './lights.ts';
import { moreFrame } from './optional.ts';
import { rigLights } from './rigs.ts';
import type { ShadowMaps } from './shadows.ts';
import type { SkyMap } from './sky-map.ts';
import { Viewpoint } from './viewpoint.ts';

/** One picture to be made of a scene. */
export interface Request {
  readonly scene: Scene;
  readonly settings: RenderSettings;
  readonly camera: Camera | undefined;
  readonly background: Color;
  readonly pixelRatio: number;
  /** Asks for four floats in each pixel, in place of colours: the normal on an octahedron, the depth and the id. */
  readonly data: boolean;
}

/**
 * All that a backend needs to draw a picture. Its meshes, pictures and instances are the scene's own, so a backend
 * copies what it needs of them before it waits for anything.
 */
export interface Frame {
  readonly width: number;
  readonly height: number;
  readonly antialias: boolean;
  readonly pipeline: Pipeline;
  readonly look: Look;
  /** Equal for equal looks. */
  readonly lookKey: string;
  /** A FRAME record. */
  readonly uniforms: Float32Array;
  readonly viewpoint: Viewpoint;
  readonly nodes: readonly Node[];
  readonly instances: Instances;
  readonly draws: readonly Draw[];
  readonly lights: PackedLights;
  readonly shadows: ShadowMaps;
  readonly skyMap: SkyMap | undefined;
  readonly showsSky: boolean;
}

const NO_SHADOWS: ShadowMaps = { views: /* @__PURE__ */ new Float32Array(), count: 0, size: 0 };
const UNIT_BOX: Bounds = { min: [-1, -1, -1], max: [1, 1, 1] };
/** How far towards the eye a line or a point is moved, in its own widths. */
const LINE_LIFT = 1.5;
/** The studio's strength beside a scene's own lights, which should set the mood. */
const DIM_STUDIO = 0.35;
const ORDINARY_SPREAD = 0.4;

export function buildFrame(request: Request): Frame {
  const { scene, settings } = request;
  const [width, height] = settings.size;
  const view = request.data ? 'data' : settings.view;
  const lit = view === 'lit' || view === 'highlights' || view === 'wireframe';
  const hasShadows = settings.shadows && lit && view !== 'wireframe';

  const list = DrawList.of(scene);
  const modelBounds = isEmpty(list.bounds) ? UNIT_BOX : list.bounds;
  const ground = settings.ground && hasShadows && modelBounds === list.bounds;
  const bounds = ground ? moreFrame.code.placeGround(list) : modelBounds;
  const viewpoint = new Viewpoint(request.camera ?? framed(scene, list, width / height), width / height, bounds);

  const rigged = !list.hasLights;
  const placed = rigged
    ? placeRig(scene, viewpoint)
    : list.lights.map((light) => placeLight(light, viewpoint, light.worldMatrix));
  const box = viewpoint.box(modelBounds);
  const casting = hasShadows ? moreFrame.code.shadowCasters(placed, box, viewpoint.scale) : [];
  const fromAbove = casting.every(({ light, position, backward }) =>
    light.type === 'directional' ? backward[1] >= 0 : position[1] >= box.min[1],
  );
  const floors = fromAbove ? list.floors : [];
  const draws = drawsOf(list, {
    colorSpace: settings.colorSpace,
    lit,
    wireframe: view === 'wireframe',
    ground,
    floors,
  });
  const casters = viewpoint.box(fromAbove ? list.raisedBounds : list.bounds);
  const shadows =
    casting.length > 0 && draws.some((draw) => draw.castsShadow) && !isEmpty(casters)
      ? moreFrame.code.fitShadows(casting, {
          viewpoint,
          casters,
          receivers: viewpoint.box(bounds),
          pixels: Math.max(width, height),
        })
      : NO_SHADOWS;
  const lights = packLights(placed, viewpoint.scale, settings.colorSpace);

  const sky = lit ? scene.sky : undefined;
  const skyMap = sky && (sky.picture || sky.faces) ? moreFrame.code.skyMapOf(sky, settings.colorSpace) : undefined;
  const look: Look = {
    view: lit ? 'lit' : view,
    terms: view === 'highlights' ? ['specular'] : view === 'wireframe' ? ['diffuse'] : settings.terms,
    infiniteViewer: settings.viewer === 'infinite' || !viewpoint.lens.perspective,
    decodes: settings.colorSpace === 'srgb',
    encodes: settings.colorSpace === 'srgb' && (lit || view === 'base-color'),
    toneMaps: lit && settings.toneMapping === 'neutral',
    transparent: request.background === 'transparent',
    sky: skyMap ? 'picture' : sky ? 'procedural' : 'none',
    lights: lights.groups.map(({ kind }) => kind),
  };
  return {
    ...{ width, height, look, viewpoint, draws, lights, shadows, skyMap },
    antialias: settings.antialias && !request.data,
    pipeline: settings.pipeline,
    lookKey: JSON.stringify(look),
    uniforms: packUniforms(request, { look, viewpoint, shadows, skyMap }, box, rigged),
    nodes: list.nodes,
    instances: list.instances,
    showsSky: !!sky?.visible && view === 'lit' && !look.transparent,
  };
}

const framings = new WeakMap<Bounds, { aspect: number; camera: Camera }>();

/** Framing reads every vertex, so it is kept until something moves, which gives the list new bounds. */
function framed(scene: Scene, { bounds }: DrawList, aspect: number): Camera {
  const known = framings.get(bounds);
  const camera = known?.aspect === aspect ? known.camera : cameraFraming(scene, { aspect });
  framings.set(bounds, { aspect, camera });
  return camera;
}

function placeRig(scene: Scene, viewpoint: Viewpoint): PlacedLight[] {
  const { right, up, back } = viewpoint.lens;
  const cameraAxes = [...right, 0, ...up, 0, ...back, 0, ...viewpoint.eye, 1];
  return rigLights(scene.rig).lights.map((light) => placeLight(light, viewpoint, cameraAxes));
}

type Parts = Pick<Frame, 'look' | 'viewpoint' | 'shadows' | 'skyMap'>;

function packUniforms(
  request: Request,
  { look, viewpoint, shadows, skyMap }: Parts,
  box: Bounds,
  rigged: boolean,
): Float32Array {
  const { scene, settings, pixelRatio } = request;
  const { eye, scale, lens } = viewpoint;
  const { sky } = scene;
  const rgb = (color: Color = [0, 0, 0]): Vector3 => colorToRgb(color, settings.colorSpace);
  const rigAmbient = rigged ? rigLights(scene.rig).ambient : 0;
  const background = look.transparent ? rgb() : rgb(request.background).map((part) => Math.max(part, 0));
  const [nearest, farthest] = depthRange(lens, box);
  const turn = (sky?.rotation ?? 0) * RADIANS_PER_DEGREE;
  return FRAME.pack({
    viewProjection: viewProjection(lens),
    eyeHigh: eye,
    eyeLow: eye.map((part) => part - Math.fround(part)),
    ...{ scale, pixelRatio, right: lens.right, up: lens.up, back: lens.back },
    exposure: settings.exposure,
    size: settings.size,
    spread: lens.spread,
    lineBias: depthPerPixel(lens, Math.max(...settings.size)) * LINE_LIFT,
    ambient: rgb(scene.ambient ?? [rigAmbient, rigAmbient, rigAmbient]),
    // A view that is not encoded still has the same background.
    background: look.decodes && !look.encodes ? background.map(linearToSrgb) : background,
    boundsMin: box.min,
    boundsSize: minus(box.max, box.min).map((side) => side || 1),
    depthRange: [Math.max(nearest, 0), Math.max(farthest, 0) + 1e-3],
    shadowSize: shadows.size,
    environmentStrength: sky?.intensity ?? (rigged ? 1 : DIM_STUDIO),
    skyTurn: [Math.cos(turn), Math.sin(turn)],
    skyWidth: skyMap?.width ?? 0,
    // Under an orthographic camera every ray is the same, so the sky is seen through an ordinary lens.
    skyDepth: lens.perspective ? 1 : lens.spread[1] / ORDINARY_SPREAD,
    skyZenith: rgb(sky?.zenith),
    skyHorizon: rgb(sky?.horizon),
    skyGround: rgb(sky?.ground),
    skySun: unit(sky?.sun ?? [0, 1, 0]),
    skyClouds: sky?.clouds ?? 0,
  });
}
