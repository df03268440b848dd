import { isEmpty } from '../scene/bounds.ts';
import { type Bounds, type Camera, cameraFraming, type Rig, type Scene, type View } from '../scene/index.ts';
import { pictureVersion } from '../scene/texture.ts';
import { FRAME } from '../shading/layouts.ts';
import type { PassFeatures } from '../shading/shader.ts';
import { CameraView } from './camera-view.ts';
import { chooseCasting, type Floors, floorsOf } from './casters.ts';
import { DrawList } from './draw-list.ts';
import { Draws } from './draws.ts';
import type { Frame } from './frame.ts';
import { groundLevel, placeGround } from './ground.ts';
import type { Image } from './images.ts';
import { type PlacedLight, packLights, placeLight } from './lights.ts';
import { Memo } from './memo.ts';
import { passesFor } from './passes.ts';
import { type Request, rasterSize } from './request.ts';
import { type RigLights, rigLights } from './rigs.ts';
import { fitShadows, NO_SHADOWS } from './shadows.ts';
import { picturesOf, skyMapOf } from './sky-map.ts';
import { packUniforms } from './uniforms.ts';

const UNIT_BOX: Bounds = { min: [-1, -1, -1], max: [1, 1, 1] };

/** Turns scenes into frames. It owns all that is kept from one frame to the next, and writes nothing into a scene. */
export class FrameBuilder {
  readonly #lists = new Memo<Scene, DrawList>();
  readonly #draws = new Draws();
  readonly #rigs = new Map<Rig, RigLights>();
  readonly #skyMaps = new Memo<object, Image>();
  #skyCount = 0;
  // A draw list has new bounds whenever anything moves, so what these hold lasts until then.
  readonly #framings = new Memo<Bounds, Camera>();
  readonly #floors = new Memo<Bounds, Floors>();
  readonly #groundLevels = new Memo<Bounds, number>();

  /** The scene, flattened and up to date. */
  listOf(scene: Scene): DrawList {
    const list = this.#lists.get(scene, 0, () => new DrawList(scene));
    list.update();
    return list;
  }

  build(request: Request): Frame {
    const { scene, settings } = request;
    const { colorSpace } = settings;
    const [width, height] = rasterSize(request);
    const view = request.product === 'data' ? 'data' : settings.view;
    const [lit, wireframe] = [isLit(view), view === 'wireframe'];

    const list = this.listOf(scene);
    const modelBounds = isEmpty(list.bounds) ? UNIT_BOX : list.bounds;
    const shadowed = settings.shadows && lit && !wireframe && !isEmpty(list.bounds);
    const ground = settings.ground && shadowed;
    const bounds = ground ? this.#placeGround(list) : modelBounds;
    const camera = request.camera ?? this.#framing(scene, list, width / height);
    const cameraView = new CameraView(camera, width / height, bounds);

    const rig = list.hasLights ? undefined : this.#rig(scene.rig);
    const placed = placeLights(list, rig, cameraView);
    const floors = (): Floors => this.#floors.get(list.bounds, 0, () => floorsOf(list));
    const casting = shadowed ? chooseCasting(placed, list.bounds, floors, cameraView) : undefined;
    const draws = this.#draws.of(list, { colorSpace, lit, wireframe, ground, floors: casting?.floors });
    const shadows =
      casting && draws.some((draw) => draw.castsShadow)
        ? fitShadows(casting.lights, {
            cameraView,
            casters: casting.casters,
            receivers: cameraView.box(bounds),
            pixels: Math.max(width, height),
          })
        : NO_SHADOWS;
    const lights = packLights(placed, cameraView.scale, colorSpace);

    const skyMap = lit ? this.#skyMap(request) : undefined;
    const features = featuresOf(request, view, { cameraView, lights, skyMap });
    const parts = { cameraView, shadows, skyMap };
    const uniforms = packUniforms(request, { ...parts, features, rig, box: cameraView.box(modelBounds) });
    const background = [...uniforms.subarray(FRAME.at.background, FRAME.at.background + 3)];
    return {
      ...parts,
      ...passesFor(request, { features, hasShadows: shadows.count > 0, background }),
      width,
      height,
      antialias: settings.antialias && view !== 'data',
      pipeline: settings.pipeline,
      uniforms,
      nodes: list.nodes,
      instances: list.instances,
      draws,
      lights,
      showsSky: !!scene.sky?.visible && view === 'lit' && !features.transparent,
    };
  }

  #framing(scene: Scene, { bounds }: DrawList, aspect: number): Camera {
    return this.#framings.get(bounds, aspect, () => cameraFraming(scene, { aspect }));
  }

  #placeGround(list: DrawList): Bounds {
    return placeGround(
      list,
      this.#groundLevels.get(list.bounds, 0, () => groundLevel(list)),
    );
  }

  #rig(name: Rig): RigLights {
    const rig = this.#rigs.get(name) ?? rigLights(name);
    this.#rigs.set(name, rig);
    return rig;
  }

  #skyMap({ scene: { sky }, settings: { colorSpace } }: Request): Image | undefined {
    const source = sky?.faces ?? sky?.picture;
    if (!sky || !source) return undefined;
    const version = Math.max(...picturesOf(sky).map(pictureVersion));
    return this.#skyMaps.get(source, version, () => skyMapOf(`sky ${++this.#skyCount}`, sky, colorSpace), colorSpace);
  }
}

/** These views are the lit one with some of its terms. The others show a quantity. */
function isLit(view: View | 'data'): view is 'lit' | 'highlights' | 'wireframe' {
  return view === 'lit' || view === 'highlights' || view === 'wireframe';
}

function featuresOf(
  { scene, settings, background, product }: Request,
  view: View | 'data',
  { cameraView, lights, skyMap }: Pick<Frame, 'cameraView' | 'lights' | 'skyMap'>,
): PassFeatures {
  const lit = isLit(view);
  const isPicture = product === 'picture';
  return {
    view: lit ? 'lit' : view,
    terms: view === 'highlights' ? ['specular'] : view === 'wireframe' ? ['diffuse'] : settings.terms,
    infiniteViewer: settings.viewer === 'infinite' || !cameraView.frustum.perspective,
    encodes: isPicture && settings.colorSpace === 'srgb' && (lit || view === 'base-color'),
    toneMapping: !isPicture ? undefined : lit ? settings.toneMapping : 'none',
    transparent: background === 'transparent',
    sky: skyMap ? 'picture' : lit && scene.sky ? 'procedural' : 'none',
    lights: lights.groups.map(({ kind }) => kind),
  };
}

/** The scene's own lights, or else its rig, which rides on the camera. */
function placeLights({ lights }: DrawList, rig: RigLights | undefined, cameraView: CameraView): PlacedLight[] {
  if (!rig) return lights.map((light) => placeLight(light, cameraView, light.worldMatrix));
  const { cameraToWorld } = cameraView;
  return rig.lights.map((light) => placeLight(light, cameraView, cameraToWorld));
}
