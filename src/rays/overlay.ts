// Lines and points have no surface for a ray to meet, so the rasteriser draws them, behind whatever hides them.
import type { Backend } from '../frame/backend.ts';
import type { Draw } from '../frame/draws.ts';
import type { Frame } from '../frame/frame.ts';
import { namedImage } from '../frame/images.ts';
import type { PackedMaterial } from '../frame/materials.ts';
import { inLinearLight, rasterPass } from '../frame/passes.ts';
import { FRAME, MATERIAL } from '../shading/layouts.ts';
import { isGlass } from '../shading/shader.ts';
import type { Exposure } from './exposure.ts';

/** The material as a flat grey, with its holes. */
function holdout({ features, key, uniforms, images }: PackedMaterial, grey: number): PackedMaterial {
  const flat = uniforms.slice();
  flat.set([0, 0, 0], MATERIAL.at.diffuse);
  flat.set([grey, grey, grey], MATERIAL.at.emissive);
  const maps = Object.entries(features.maps).map(([slot, map]) => [
    slot === 'emissiveMap' ? 'occlusionMap' : slot,
    map,
  ]);
  const changes = { model: 'unlit', physical: undefined, layers: [], shading: 'pixel', mixesMap: false } as const;
  return {
    features: { ...features, ...changes, maps: Object.fromEntries(maps), mirrorsSky: false },
    key: `holdout ${key}`,
    uniforms: flat,
    images,
    identity: {},
  };
}

function overlayFrame({ frame, drawing }: Exposure, grey: number): Frame {
  const holdouts = new Map<PackedMaterial, PackedMaterial>();
  const draws = frame.draws.flatMap((draw): Draw[] => {
    const { mesh, packed } = draw;
    if (mesh.topology !== 'triangles') return [draw];
    if (isGlass(packed.features) || packed.features.model === 'shadow-catcher') return [];
    holdouts.set(packed, holdouts.get(packed) ?? holdout(packed, grey));
    return [{ ...draw, packed: holdouts.get(packed) as PackedMaterial }];
  });
  const linear = inLinearLight(drawing);
  const { backdrop, ...inputs } = linear.inputs;
  const features = { ...linear.features, glass: 'none', transparent: true, addsLight: false } as const;
  const output = namedImage('the lines and points', [frame.width, frame.height], 'rgba32float');
  return { ...frame, draws, output, passes: [rasterPass({ ...linear, features, inputs, showsSky: false }, output)] };
}

/**
 * Their premultiplied light, or nothing for a frame without any. They are drawn among black surfaces and again among
 * white ones, and the difference is how much of each pixel those cover.
 */
export async function drawOverlay(backend: Backend, exposure: Exposure): Promise<Float32Array | undefined> {
  const { frame, signal } = exposure;
  if (frame.draws.every(({ mesh }) => mesh.topology === 'triangles')) return undefined;
  const [onBlack, onWhite] = [0, 1].map(() => new Float32Array(frame.width * frame.height * 4));
  await backend.draw(overlayFrame(exposure, 0), new Uint8Array(onBlack.buffer), signal);
  const white = 1 / frame.uniforms[FRAME.at.exposure];
  await backend.draw(overlayFrame(exposure, white), new Uint8Array(onWhite.buffer), signal);
  for (let at = 0; at < onBlack.length; at += 4) {
    onBlack[at + 3] = Math.min(Math.max(onBlack[at + 3] - (onWhite[at] - onBlack[at]), 0), 1);
  }
  return onBlack;
}
