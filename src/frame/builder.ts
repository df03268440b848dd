import { isEmpty } from '../scene/bounds.ts';
import { type Bounds, type Camera, cameraFraming, type Scene, type View } from '../scene/index.ts';
import { FRAME } from '../shading/layouts.ts';
import type { PassFeatures } from '../shading/shader.ts';
import { CameraView } from './camera-view.ts';
import { DrawList } from './draw-list.ts';
import { drawingOf, isLit } from './drawing.ts';
import { type Draw, Draws } from './draws.ts';
import type { Frame } from './frame.ts';
import { lightingOf } from './lighting.ts';
import { hasSize, packLights } from './lights.ts';
import { Memo } from './memo.ts';
import { type Needs, needsOf } from './needs.ts';
import { passesFor } from './pass-list.ts';
import type * as Physical from './physical.ts';
import { type Request, rasterSize } from './request.ts';
import { type RigLights, rigLights } from './rigs.ts';
import type { Shadowing, Unshadowed } from './shadowing.ts';
import type { ShadowMaps } from './shadows.ts';
import type { Skies } from './skies.ts';
import { packUniforms } from './uniforms.ts';

const UNIT_BOX: Bounds = { min: [-1, -1, -1], max: [1, 1, 1] };
const NO_SHADOWS: ShadowMaps = { views: /* @__PURE__ */ new Float32Array(), count: 0, size: 0, channelStep: 0 };

/** Turns scenes into frames. It owns all that is kept from one frame to the next, and writes nothing into a scene. */
export class FrameBuilder {
  readonly #lists = new Memo<Scene, DrawList>();
  readonly #draws = new Draws();
  readonly #rigs = new Map<string, RigLights>();
  #skies: Skies | undefined;
  #shadowing: Shadowing | undefined;
  #physical: typeof Physical | undefined;
  #sizedLight: PassFeatures['sizedLight'];
  readonly #needs = new Memo<readonly Draw[], Needs>();
  // A draw list has new bounds whenever anything moves, so a framing lasts until then.
  readonly #framings = new Memo<Bounds, Camera>();

  /** The scene, flattened and up to date. */
  listOf(scene: Scene): DrawList {
    const list = this.#lists.get(scene, 0, () => new DrawList(scene));
    list.update();
    return list;
  }

  /**
   * Skies, the physical model, lights with a size and shadows are fetched for the first scene that has them. `build` needs this to give
   * nothing.
   */
  missingCode(scene: Scene, shadows = scene.settings.shadows): Promise<unknown> | undefined {
    const lacksModel = !this.#physical && this.listOf(scene).batches.some(({ material }) => material.model === 'ggx');
    const lacksSkies = !this.#skies && scene.sky;
    const lacksShadows = !this.#shadowing && shadows;
    const { lights } = this.listOf(scene);
    // A sky's sun has a size, and so have a rig's lamps where there are shadows.
    const lacksSizes = !this.#sizedLight && (scene.sky || (shadows && lights.length === 0) || lights.some(hasSize));
    if (!lacksModel && !lacksSizes && !lacksSkies && !lacksShadows) return undefined;
    return Promise.all([
      lacksModel &&
        import('./physical.ts').then((code) => {
          this.#physical = code;
        }),
      lacksSizes &&
        import('../shading/sources/index.ts').then((code) => {
          this.#sizedLight = code.sizedLight;
        }),
      lacksSkies &&
        import('./skies.ts').then((code) => {
          this.#skies ??= new code.Skies();
        }),
      lacksShadows &&
        import('./shadowing.ts').then((code) => {
          this.#shadowing ??= new code.Shadowing();
        }),
    ]);
  }

  build(request: Request): Frame {
    const { settings } = request;
    const [width, height] = rasterSize(request);
    const view = request.product === 'data' ? 'data' : settings.view;
    const list = this.listOf(request.scene);
    const shadowed = settings.shadows && isLit(view) && view !== 'wireframe' && !isEmpty(list.bounds);
    const shadowing = shadowed ? this.#shadowing : undefined;
    const plain = this.#unshadowed(request, view, list, shadowing);
    if (request.traced && settings.ground && !isEmpty(list.bounds)) this.#shadowing?.describeGround(plain);
    const { before, drawing, draws } = shadowing?.passesFor(request, plain) ?? { ...plain, before: [] };
    const { cameraView, shadows, lights, uniforms, needs } = plain;
    const background = [...uniforms.subarray(FRAME.at.background, FRAME.at.background + 3)];
    const glass = drawing.features.glass === 'shown' ? this.#physical : undefined;
    if (glass) FRAME.write(uniforms, { backdropWindow: glass.backdropWindow(needs.glass, list, cameraView, height) });
    const behind = glass?.backdropPasses(drawing, [width, height], needs.blurredBackdrop);
    return {
      ...passesFor(request, { drawing, before, behind, background }),
      ...{ width, height, cameraView, shadows, lights, uniforms, draws },
      pipeline: settings.pipeline,
      nodes: list.nodes,
      instances: list.instances,
    };
  }

  #unshadowed(request: Request, view: View | 'data', list: DrawList, shadowing: Shadowing | undefined): Unshadowed {
    const { scene, settings } = request;
    const { colorSpace } = settings;
    const [width, height] = rasterSize(request);
    const lit = isLit(view);
    const modelBounds = isEmpty(list.bounds) ? UNIT_BOX : list.bounds;
    const shadowCode = request.traced && !isEmpty(list.bounds) ? this.#shadowing : shadowing;
    const ground = settings.ground ? shadowCode?.layGround(list) : undefined;
    const bounds = ground?.bounds ?? modelBounds;
    const camera = request.camera ?? this.#framing(scene, list, width / height, settings.ground);
    const cameraView = new CameraView(camera, width / height, bounds, list.hasDistantStrays);

    const skies = lit ? this.#skies : undefined;
    const lighting = lightingOf(request, { list, cameraView, rig: this.#rig(request), skies, shadowed: !!shadowing });
    const casting = shadowing?.castingOf(list, lighting, cameraView);
    const materials = { colorSpace, lit, physical: this.#physical?.PHYSICAL_MODEL };
    const draws = this.#draws.of(list, {
      ...materials,
      wireframe: view === 'wireframe',
      ground: ground?.batch,
      floors: casting?.floors,
      shells: shadowCode,
    });
    const needs = this.#needs.get(draws, 0, () => needsOf(draws));
    const seen = {
      cameraView,
      receivers: cameraView.box(bounds),
      pixels: Math.max(width, height),
      tinted: needs.tintedShadows,
    };
    const shadows = (needs.light && casting && shadowing?.mapsFor(casting, draws, seen)) || NO_SHADOWS;

    const parts = {
      cameraView,
      shadows,
      lighting,
      needs,
      sizedLight: this.#sizedLight,
      lights: packLights(lighting.lights, cameraView.scale, colorSpace),
    };
    const drawing = drawingOf(request, view, parts);
    const uniforms = packUniforms(request, { ...parts, features: drawing.features, box: cameraView.box(modelBounds) });
    return { ...parts, list, draws, drawing, uniforms };
  }

  #framing(scene: Scene, { bounds }: DrawList, aspect: number, ground: boolean): Camera {
    return this.#framings.get(bounds, aspect, () => cameraFraming(scene, { aspect, ground }), `${ground}`);
  }

  #rig({ scene, settings, traced }: Request): RigLights {
    const sized = settings.shadows || !!traced;
    const key = `${scene.rig} ${sized}`;
    const rig = this.#rigs.get(key) ?? rigLights(scene.rig, sized);
    this.#rigs.set(key, rig);
    return rig;
  }
}
