// All that `shadows` adds to a frame: the lamps' shadow maps, occlusion and the ground. A page fetches it on first use.
import type { Bounds, Mesh } from '../scene/index.ts';
import { FRAME } from '../shading/layouts.ts';
import { shadowAt } from '../shading/shadow.ts';
import { blockerPasses, shelfHeight } from './blockers.ts';
import type { CameraView } from './camera-view.ts';
import { type Casting, chooseCasting, type Floors, floorsOf } from './casters.ts';
import type { Batch, DrawList } from './draw-list.ts';
import type { Draw } from './draws.ts';
import type { Frame } from './frame.ts';
import { boxOnGround, groundBatch, groundLevel, placeGround } from './ground.ts';
import { isInsideOut } from './inside-out.ts';
import type { Lighting } from './lighting.ts';
import { Memo } from './memo.ts';
import type { Needs } from './needs.ts';
import type { Drawing, Pass } from './passes.ts';
import type { Request } from './request.ts';
import { fitShadows, type ShadowMaps, type ShadowScene } from './shadows.ts';
import { SurroundingsBuilder, writeGround } from './surroundings/index.ts';

/** A frame as it would be without those passes. */
export interface Unshadowed extends Pick<Frame, 'cameraView' | 'draws' | 'lights' | 'shadows' | 'uniforms'> {
  readonly list: DrawList;
  readonly lighting: Lighting;
  readonly needs: Needs;
  readonly drawing: Drawing;
}

/** The passes that come before the picture, and what it is then drawn with. */
export interface Shadowed extends Pick<Frame, 'draws'> {
  readonly before: readonly Pass[];
  readonly drawing: Drawing;
}

export class Shadowing {
  readonly #surroundings = new SurroundingsBuilder();
  // A draw list has new bounds whenever anything moves, so what these hold lasts until then.
  readonly #floors = new Memo<Bounds, Floors>();
  readonly #groundLevels = new Memo<Bounds, number>();
  readonly #shells = new Memo<Mesh, boolean>();

  isInsideOut(mesh: Mesh): boolean {
    return this.#shells.get(mesh, mesh.version, () => isInsideOut(mesh));
  }

  /** Lays the ground under a scene. `bounds` is around the two. */
  layGround(list: DrawList): { batch: Batch; bounds: Bounds } {
    return { batch: groundBatch(list), bounds: placeGround(list, this.#groundLevel(list)) };
  }

  /** For a frame that has the ground and none of the passes. */
  describeGround({ list, uniforms, cameraView }: Unshadowed): void {
    writeGround(uniforms, cameraView.box(boxOnGround(list, this.#groundLevel(list))), 0);
  }

  castingOf(list: DrawList, { lights }: Lighting, cameraView: CameraView): Casting | undefined {
    return chooseCasting(lights, list.bounds, () => this.#floors.get(list.bounds, 0, () => floorsOf(list)), cameraView);
  }

  mapsFor(
    { lights, casters }: Casting,
    draws: readonly Draw[],
    scene: Omit<ShadowScene, 'casters'>,
  ): ShadowMaps | undefined {
    return draws.some((draw) => draw.castsShadow) ? fitShadows(lights, { ...scene, casters }) : undefined;
  }

  /** It also completes the frame's uniforms. */
  passesFor(request: Request, frame: Unshadowed): Shadowed {
    const { list, lighting, needs, cameraView, uniforms, lights } = frame;
    const ofLamps = lampPasses(frame);
    const hasEnvironment = needs.mirrors || lighting.environmentLights !== 'nothing';
    const hasAmbient = lighting.ambient.some(Boolean) || lights.groups.some(({ kind }) => kind.ambient);
    const isOccluded = needs.light && (hasEnvironment || hasAmbient);
    const occluders = isOccluded ? this.#surroundings.occludersOf(list, frame.draws) : undefined;
    const onGround = request.settings.ground ? boxOnGround(list, this.#groundLevel(list)) : undefined;
    const context = { request, drawing: ofLamps.drawing, uniforms, cameraView, lighting, hasEnvironment, onGround };
    const { passes, drawing } = this.#surroundings.build(occluders, context);
    return { before: [...ofLamps.before, ...passes], drawing, draws: occluders?.draws ?? frame.draws };
  }

  #groundLevel(list: DrawList): number {
    return this.#groundLevels.get(list.bounds, 0, () => groundLevel(list));
  }
}

function lampPasses({ shadows, uniforms, drawing: plain }: Unshadowed): Omit<Shadowed, 'draws'> {
  const { count, pyramids } = shadows;
  if (count === 0) return { before: [], drawing: plain };
  const pass: Pass = { kind: 'shadows', takes: 'castsShadow', maps: shadows };
  const drawing = { ...plain, features: { ...plain.features, shadowAt } };
  if (!pyramids) return { before: [pass], drawing };
  FRAME.write(uniforms, {
    blockerSide: pyramids.side,
    blockerLevels: pyramids.levels,
    blockerShelf: shelfHeight(pyramids),
  });
  const { passes, output: blockers } = blockerPasses(pyramids, shadows);
  return { before: [pass, ...passes], drawing: { ...drawing, inputs: { ...drawing.inputs, blockers } } };
}
