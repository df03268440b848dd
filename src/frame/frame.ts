import { isEmpty } from '../scene/bounds.ts';
import {
  type Bounds,
  type Camera,
  type Color,
  cameraFraming,
  type Node,
  type Pipeline,
  type RenderSettings,
  type Scene,
  type View,
} from '../scene/index.ts';
import type { Look } from '../shading/shader.ts';
import { DrawList } from './draw-list.ts';
import { type Draw, drawsOf } from './draws.ts';
import type { Instances } from './instances.ts';
import { type PackedLights, type PlacedLight, packLights, placeLight } from './lights.ts';
import { moreFrame } from './optional.ts';
import { rigLights } from './rigs.ts';
import type { ShadowMaps } from './shadows.ts';
import type { SkyMap } from './sky-map.ts';
import { packUniforms } from './uniforms.ts';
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

export function buildFrame(request: Request): Frame {
  const { scene, settings } = request;
  const [width, height] = settings.size;
  const view = request.data ? 'data' : settings.view;
  const lit = isLit(view);
  const wireframe = view === 'wireframe';
  const hasShadows = settings.shadows && lit && !wireframe;

  const list = DrawList.of(scene);
  const empty = isEmpty(list.bounds);
  const modelBounds = empty ? UNIT_BOX : list.bounds;
  const ground = settings.ground && hasShadows && !empty;
  const bounds = ground ? moreFrame.code.placeGround(list) : modelBounds;
  const viewpoint = new Viewpoint(request.camera ?? framed(scene, list, width / height), width / height, bounds);

  const placed = placeLights(scene, list, viewpoint);
  const casting = hasShadows && !empty ? moreFrame.code.chooseCasting(placed, list, viewpoint) : undefined;
  const draws = drawsOf(list, { colorSpace: settings.colorSpace, lit, wireframe, ground, floors: casting?.floors });
  const shadows =
    casting && draws.some((draw) => draw.castsShadow)
      ? moreFrame.code.fitShadows(casting.lights, {
          viewpoint,
          casters: casting.casters,
          receivers: viewpoint.box(bounds),
          pixels: Math.max(width, height),
        })
      : NO_SHADOWS;
  const lights = packLights(placed, viewpoint.scale, settings.colorSpace);

  const sky = lit ? scene.sky : undefined;
  const skyMap = sky && (sky.picture || sky.faces) ? moreFrame.code.skyMapOf(sky, settings.colorSpace) : undefined;
  const look = lookOf(request, view, { viewpoint, lights, skyMap });
  const parts = { look, viewpoint, shadows, skyMap };
  return {
    ...parts,
    width,
    height,
    antialias: settings.antialias && !request.data,
    pipeline: settings.pipeline,
    lookKey: JSON.stringify(look),
    uniforms: packUniforms(request, parts, viewpoint.box(modelBounds), !list.hasLights),
    nodes: list.nodes,
    instances: list.instances,
    draws,
    lights,
    showsSky: !!sky?.visible && view === 'lit' && !look.transparent,
  };
}

/** These views are the lit one with some of its terms. The others show a quantity. */
function isLit(view: View | 'data'): view is 'lit' | 'highlights' | 'wireframe' {
  return view === 'lit' || view === 'highlights' || view === 'wireframe';
}

function lookOf(
  { scene, settings, background }: Request,
  view: View | 'data',
  { viewpoint, lights, skyMap }: Pick<Frame, 'viewpoint' | 'lights' | 'skyMap'>,
): Look {
  const lit = isLit(view);
  const decodes = settings.colorSpace === 'srgb';
  return {
    view: lit ? 'lit' : view,
    terms: view === 'highlights' ? ['specular'] : view === 'wireframe' ? ['diffuse'] : settings.terms,
    infiniteViewer: settings.viewer === 'infinite' || !viewpoint.lens.perspective,
    decodes,
    encodes: decodes && (lit || view === 'base-color'),
    toneMaps: lit && settings.toneMapping === 'neutral',
    transparent: background === 'transparent',
    sky: skyMap ? 'picture' : lit && scene.sky ? 'procedural' : 'none',
    lights: lights.groups.map(({ kind }) => kind),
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

/** The scene's own lights, or else its rig, which rides on the camera. */
function placeLights({ rig }: Scene, { hasLights, lights }: DrawList, viewpoint: Viewpoint): PlacedLight[] {
  if (hasLights) return lights.map((light) => placeLight(light, viewpoint, light.worldMatrix));
  const { cameraToWorld } = viewpoint;
  return rigLights(rig).lights.map((light) => placeLight(light, viewpoint, cameraToWorld));
}
