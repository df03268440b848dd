// Decides what lights a frame: the scene's lamps, its sky, a rig, or several of them.
import { type Color, colorToRgb, type Vector3 } from '../scene/index.ts';
import { identity } from '../scene/matrix.ts';
import type { PassFeatures } from '../shading/shader.ts';
import type { CameraView } from './camera-view.ts';
import type { Batch, DrawList } from './draw-list.ts';
import { type PlacedLight, placeLight } from './lights.ts';
import type { Request } from './request.ts';
import { type RigLights, rigAxes } from './rigs.ts';
import type { FrameSky, Skies } from './skies.ts';

export interface Lighting {
  /** Set while a rig shines. */
  readonly rig: RigLights | undefined;
  readonly sky: FrameSky | undefined;
  readonly lights: readonly PlacedLight[];
  readonly ambient: Vector3;
  readonly environmentLights: PassFeatures['environmentLights'];
}

export interface LightingContext {
  readonly list: DrawList;
  readonly cameraView: CameraView;
  /** The scene's, whether or not it shines. */
  readonly rig: RigLights;
  /** Left out in a view that is not lit. */
  readonly skies: Skies | undefined;
  readonly shadowed: boolean;
}

const UNLIT_MODELS: readonly unknown[] = ['unlit', 'shadow-catcher'];
const isPhysical = ({ material }: Batch): boolean => material.model === 'ggx';

/** A sky that lights every material takes the place of the default rig. */
export function lightingOf(request: Request, context: LightingContext): Lighting {
  const { scene, settings } = request;
  const { list, skies, shadowed } = context;
  const { colorSpace } = settings;
  const lightsClassic = !!(request.traced || scene.sky?.lightsClassic);
  const givesLight = !!scene.sky && (lightsClassic || list.batches.some(isPhysical));
  const lightsAll =
    givesLight &&
    (lightsClassic || list.batches.every((batch) => isPhysical(batch) || UNLIT_MODELS.includes(batch.material.model)));
  const replacesRig = lightsAll && !list.hasLights && scene.rig === 'studio';
  const rig = list.hasLights || replacesRig ? undefined : context.rig;
  const sky =
    scene.sky && skies?.of(scene.sky, { colorSpace, givesLight, castsShadows: shadowed, lightsAll, replacesRig });
  const domeLights = !scene.sky && !!rig?.domeLights && scene.ambient === undefined;
  const level = domeLights ? 0 : (rig?.ambient ?? 0);
  const ambient: Color = scene.ambient ?? [level, level, level];
  const skyLights = sky?.inputs.skyLight ? (lightsClassic ? 'all' : 'physical') : 'nothing';
  const sun = sky?.sunLight ? [placeLight(sky.sunLight, context.cameraView, identity())] : [];
  return {
    rig,
    sky,
    lights: [...lampsOf(request, context, rig), ...sun],
    ambient: colorToRgb(ambient, colorSpace),
    environmentLights: domeLights ? 'all' : skyLights,
  };
}

/** The scene's own lights, or else its rig's. */
function lampsOf(
  { settings }: Request,
  { list, cameraView }: LightingContext,
  rig: RigLights | undefined,
): PlacedLight[] {
  if (!rig) return list.lights.map((light) => placeLight(light, cameraView, light.worldMatrix));
  const { right, up, back } = rigAxes(cameraView.frustum, settings);
  const rigToWorld = [...right, 0, ...up, 0, ...back, 0, ...cameraView.eye, 1];
  return rig.lights.map((light) => placeLight(light, cameraView, rigToWorld));
}
