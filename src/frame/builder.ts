import { isEmpty } from '../scene/bounds.ts';
import { type Bounds, type Camera, cameraFraming, type Rig, type Scene } from '../scene/index.ts';
import { FRAME } from '../shading/layouts.ts';
import type { PhysicalModel } from '../shading/shader.ts';
import { CameraView } from './camera-view.ts';
import { chooseCasting, type Floors, floorsOf } from './casters.ts';
import { DrawList } from './draw-list.ts';
import { drawingOf, isLit } from './drawing.ts';
import { type Draw, Draws } from './draws.ts';
import type { Frame } from './frame.ts';
import { boxOnGround, groundLevel, placeGround } from './ground.ts';
import { lightingOf } from './lighting.ts';
import { packLights } from './lights.ts';
import { Memo } from './memo.ts';
import { type Needs, needsOf } from './needs.ts';
import { passesFor, shadowPasses } from './pass-list.ts';
import { type Request, rasterSize } from './request.ts';
import { type RigLights, rigLights } from './rigs.ts';
import { fitShadows, NO_SHADOWS } from './shadows.ts';
import type { Skies } from './skies.ts';
import type { SurroundingsBuilder } from './surroundings/index.ts';
import { packUniforms } from './uniforms.ts';

const UNIT_BOX: Bounds = { min: [-1, -1, -1], max: [1, 1, 1] };

/** Turns scenes into frames. It owns all that is kept from one frame to the next, and writes nothing into a scene. */
export class FrameBuilder {
  readonly #lists = new Memo<Scene, DrawList>();
  readonly #draws = new Draws();
  readonly #rigs = new Map<Rig, RigLights>();
  #skies: Skies | undefined;
  #surroundings: SurroundingsBuilder | undefined;
  #physical: PhysicalModel | undefined;
  readonly #needs = new Memo<readonly Draw[], Needs>();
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

  /**
   * Skies, the physical model and occlusion are fetched for the first scene that has them. `build` needs this to give
   * nothing.
   */
  missingCode(scene: Scene, shadows = scene.settings.shadows): Promise<unknown> | undefined {
    const lacksModel = !this.#physical && this.listOf(scene).batches.some(({ material }) => material.model === 'ggx');
    const lacksSkies = !this.#skies && scene.sky;
    const lacksSurroundings = !this.#surroundings && shadows;
    if (!lacksModel && !lacksSkies && !lacksSurroundings) return undefined;
    return Promise.all([
      lacksModel &&
        import('../shading/models/physical.ts').then((code) => {
          this.#physical = code.PHYSICAL_MODEL;
        }),
      lacksSkies &&
        import('./skies.ts').then((code) => {
          this.#skies ??= new code.Skies();
        }),
      lacksSurroundings &&
        import('./surroundings/index.ts').then((code) => {
          this.#surroundings ??= new code.SurroundingsBuilder();
        }),
    ]);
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
    const bounds = ground ? placeGround(list, this.#groundLevel(list)) : modelBounds;
    const camera = request.camera ?? this.#framing(scene, list, width / height, settings.ground);
    const cameraView = new CameraView(camera, width / height, bounds, list.hasDistantStrays);

    const skies = lit ? this.#skies : undefined;
    const lighting = lightingOf(request, { list, cameraView, rig: this.#rig(scene.rig), skies, shadowed });
    const placed = lighting.lights;
    const floors = (): Floors => this.#floors.get(list.bounds, 0, () => floorsOf(list));
    const casting = shadowed ? chooseCasting(placed, list.bounds, floors, cameraView) : undefined;
    const draws = this.#draws.of(list, {
      colorSpace,
      lit,
      wireframe,
      ground,
      floors: casting?.floors,
      physical: this.#physical,
    });
    const needs = this.#needs.get(draws, 0, () => needsOf(draws));
    const shadows =
      casting && draws.some((draw) => draw.castsShadow)
        ? fitShadows(casting.lights, {
            cameraView,
            casters: casting.casters,
            receivers: cameraView.box(bounds),
            pixels: Math.max(width, height),
            tinted: needs.tintedShadows,
          })
        : NO_SHADOWS;
    const lights = packLights(placed, cameraView.scale, colorSpace);

    const parts = { cameraView, shadows, lights };
    const plain = drawingOf(request, view, { ...parts, lighting, needs });
    const uniforms = packUniforms(request, {
      ...parts,
      lighting,
      features: plain.features,
      box: cameraView.box(modelBounds),
    });
    const cast = shadowPasses(shadows, plain);
    const hasEnvironment = needs.mirrors || lighting.environmentLights !== 'nothing';
    const hasAmbient = lighting.ambient.some(Boolean) || lights.groups.some(({ kind }) => kind.ambient);
    const surroundings = shadowed ? this.#surroundings : undefined;
    const occluders = hasEnvironment || hasAmbient ? surroundings?.occludersOf(list, draws) : undefined;
    const around = surroundings?.build(occluders, {
      ...{ request, drawing: cast.drawing, uniforms, cameraView, lights: placed, sky: lighting.sky, hasEnvironment },
      onGround: ground ? boxOnGround(list, this.#groundLevel(list)) : undefined,
    });
    const before = [...cast.passes, ...(around?.passes ?? [])];
    const background = [...uniforms.subarray(FRAME.at.background, FRAME.at.background + 3)];
    return {
      ...parts,
      ...passesFor(request, { drawing: around?.drawing ?? cast.drawing, needs, before, background }),
      width,
      height,
      pipeline: settings.pipeline,
      uniforms,
      nodes: list.nodes,
      instances: list.instances,
      draws: occluders?.draws ?? draws,
    };
  }

  #framing(scene: Scene, { bounds }: DrawList, aspect: number, ground: boolean): Camera {
    return this.#framings.get(bounds, aspect, () => cameraFraming(scene, { aspect, ground }), `${ground}`);
  }

  #groundLevel(list: DrawList): number {
    return this.#groundLevels.get(list.bounds, 0, () => groundLevel(list));
  }

  #rig(name: Rig): RigLights {
    const rig = this.#rigs.get(name) ?? rigLights(name);
    this.#rigs.set(name, rig);
    return rig;
  }
}
