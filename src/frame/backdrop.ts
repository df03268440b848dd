// The passes that draw what lies behind glass. Two layers of glass show; a third, behind both, is left out.
import { boundsOfPoints, cornersOf } from '../scene/bounds.ts';
import { times } from '../scene/vector.ts';
import { PASS_INPUTS } from '../shading/pass-inputs.ts';
import type { GlassRole } from '../shading/shader.ts';
import { BLUR_PER_ALPHA } from '../shading/transmission.ts';
import { blurPasses } from './blur.ts';
import type { CameraView } from './camera-view.ts';
import type { DrawList } from './draw-list.ts';
import { boxOf, type Draw } from './draws.ts';
import { seenFrom } from './frustum.ts';
import { type Image, mipCount, namedImage } from './images.ts';
import { CASTING, type Drawing, inLinearLight, type PassList, rasterPass } from './passes.ts';

const EVERYWHERE = [-1, -1, 2, 2];
/** How many of its own widths a blur reads from, through the mip levels. */
const BLUR_REACH = 8;

/** `picture` is how the picture is drawn. A backdrop that is `blurred` has mip levels. */
export function backdropPasses(picture: Drawing, [width, height]: readonly number[], blurred: boolean): PassList {
  const levels = blurred ? mipCount({ width, height }) : 1;
  const nearestGlass = namedImage('the nearest glass', [width, height], PASS_INPUTS.nearestGlass.format);
  const [far, near] = ['far', 'near'].map((name) =>
    namedImage(`the ${name} backdrop`, [width, height], PASS_INPUTS.backdrop.format, levels),
  );
  const { features } = inLinearLight(picture);
  const layer = (glass: GlassRole, backdrop?: Image): Drawing => ({
    ...picture,
    features: { ...features, glass },
    inputs: { ...picture.inputs, nearestGlass, ...(backdrop && { backdrop }) },
  });
  const depths: Drawing = {
    features: { ...CASTING, view: 'data', glass: 'alone' },
    inputs: {},
    antialias: false,
    showsSky: false,
    takes: 'visible',
  };
  const passes = [
    rasterPass(depths, nearestGlass),
    rasterPass(layer('hidden'), far),
    ...blurPasses(far),
    rasterPass(layer('peeled', far), near),
    ...blurPasses(near),
  ];
  return { passes, output: near };
}

/** The part of the picture that glass may look at. Nothing is shaded in the rest of a backdrop. */
export function backdropWindow(glass: readonly Draw[], list: DrawList, view: CameraView, height: number): number[] {
  const { perspective, spread } = view.frustum;
  const seen = glass.flatMap((draw) => cornersOf(view.box(boxOf(list, draw)))).map((at) => seenFrom(view.frustum, at));
  const bends = glass.some(({ material }) => material.thickness > 0);
  if (bends || seen.some(([, , depth]) => !(depth > 0))) return EVERYWHERE;
  const { min, max } = boundsOfPoints(seen.flatMap((point) => times(point, perspective ? 1 / point[2] : 1)));
  const roughness = glass.reduce((most, { material }) => Math.max(most, material.roughness), 0);
  const margin = (roughness ** 2 * BLUR_PER_ALPHA + 1 / height) * BLUR_REACH * 2 * spread[1];
  const sides = [min[0] - margin, -max[1] - margin, max[0] + margin, -min[1] + margin];
  return sides.map((side, i) => 0.5 + side / (2 * spread[i % 2]));
}
