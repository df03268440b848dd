// What geometry keeps from a point of the light that comes from all around, and what it sends there instead.
import {
  abs,
  add,
  clamp,
  div,
  dot,
  each,
  type Float,
  floor,
  greater,
  inverseSqrt,
  max,
  min,
  mix,
  mul,
  negate,
  normalize,
  project,
  saturate,
  square,
  sub,
  type Vec2,
  type Vec3,
  type Vec4,
  where,
  xyz,
} from '../../language/index.ts';
import type { Geometry } from '../geometry.ts';
import { onPicture } from '../glass.ts';
import type { Cone } from '../lobes/lobe.ts';
import type { PassInput } from '../pass-inputs.ts';
import { isInGuide, type Shader, type Surroundings, type SurroundingsModel } from '../shader.ts';
import { floorIn } from './floor.ts';
import { inMirror, onGround } from './ground.ts';
import { alignmentWith, meanOpenness, meanShadow, type Openness, packNormal } from './texels.ts';

type Found = Openness & Pick<Surroundings, 'wideShadow'>;

const OPEN: Found = { matt: 1, glossy: 1, all: 1, below: 1 };
const UPWARD: Cone = { axis: [0, 1, 0], alpha: 1 };
const DOWNWARD: Cone = { axis: [0, -1, 0], alpha: 1 };
/** A surface's depth may change by this many texels' widths from one texel to the next, and more at a slant. */
const SAME_SURFACE = 3;
/** In radians. */
const MOST_LEAN = 0.1;
const MOST_GRAZING = 0.1;
/** No weight is quite 0, so that some texel always stands for a point. */
const FAINT = 1e-3;
/** The mip level at which the floor's map is a few texels. */
const WHOLE_FLOOR = 5;
/** What is left of ambient light where all is closed in. That light stands for bounces, which a room does not keep out. */
const LEAST_AMBIENT = 0.3;
/** A blocker is mostly seen from underneath, so this much of its light is that from below. */
const FROM_BELOW = 0.6;
/** The share of the light around it that a blocker gets, seen from a point that is closed in and from an open one. */
const BLOCKER_LIGHT = [0.3, 1] as const;

export function surroundingsModel(
  inputs: readonly PassInput[],
  ground: boolean,
  holdsShadow: boolean,
): SurroundingsModel {
  return { inputs, ground, holdsShadow, at, finish };
}

function has({ pass }: Shader, input: PassInput): boolean {
  return !!pass.surroundings?.inputs.includes(input);
}

/** Joint bilateral upsampling (Kopf et al. 2007). */
function opennessAt({ pass, frame, fetch }: Shader, { position, faceNormal, toEye }: Geometry): Found {
  const size = frame.occlusionSize;
  const place = sub(mul(onPicture(frame, position), size), 0.5);
  const corner = each(place, floor);
  const [across, down] = clamp(sub(place, corner), FAINT, 1 - FAINT);
  const [columns, rows] = [0, 1].map((axis) => clamp([corner[axis], add(corner[axis], 1)], 0, sub(size[axis], 1)));
  const texels = rows.flatMap((row) => columns.map((column) => fetch.texel('occlusion', [column, row])));
  const shares = [sub(1, down), down].flatMap((ofRow) => [mul(ofRow, sub(1, across)), mul(ofRow, across)]);
  const texelWidth = mul(project(frame.viewProjection, position)[3], div(mul(frame.spread[1], 2), size[1]));
  const perDepth = div(max(abs(dot(faceNormal, toEye)), MOST_GRAZING), mul(texelWidth, SAME_SURFACE));
  const depth = negate(dot(position, frame.back));
  const alignment = alignmentWith(faceNormal);
  const weights = texels.map(([other, packedNormal], i) => {
    const apart = square(square(mul(sub(other, depth), perDepth)));
    const weight = div(mul(add(alignment(packedNormal), FAINT), shares[i]), add(apart, 1));
    return where(greater(packedNormal, 0), weight, 0);
  });
  const [normals, pairs] = [texels.map((texel) => texel[1]), texels.map(([, , a, b]): Vec2 => [a, b])];
  const wideShadow = pass.surroundings?.holdsShadow ? meanShadow(normals, weights) : undefined;
  return { ...meanOpenness(pairs, weights), wideShadow };
}

/** The radiance of what is in the way. It is one colour for the whole scene, and dimmer the more closed in a point is. */
function blockerRadiance(shader: Shader, upper: Vec3, lower: Vec3, openness: Float): Vec3 {
  const { frame, fetch } = shader;
  const floor = has(shader, 'floor') ? fetch.image('floor', [0.5, 0.5], WHOLE_FLOOR) : ([0, 0, 0, 0] as const);
  const below = add(xyz(floor), mul(lower, sub(1, floor[3])));
  const around = add(mix(upper, below, FROM_BELOW), frame.blockerLight);
  return mul(around, frame.blockerAlbedo, mix(...BLOCKER_LIGHT, openness));
}

function at(shader: Shader, geometry: Geometry, open: (cone: Cone) => Vec3, baked: Float): Surroundings {
  const found = has(shader, 'occlusion') && isInGuide(shader.features) ? opennessAt(shader, geometry) : OPEN;
  // The map tells of the same occlusion, so the darker of the two holds.
  const [matt, glossy, all, below] = min([found.matt, found.glossy, found.all, found.below], baked);
  const { wideShadow } = found;
  const lower = open(DOWNWARD);
  // A ground that is not there shows no bounce.
  if (shader.features.model === 'shadow-catcher')
    return { ambient: all, wideShadow, arriving: (cone) => mul(open(cone), matt) };
  const blockers = blockerRadiance(shader, open(UPWARD), lower, all);
  const arriving = (cone: Cone): Vec3 => {
    const width = cone.alpha === 1 ? 1 : saturate(mul(cone.alpha, 1.5));
    const seen = mix(glossy, matt, width);
    const bounced = mul(blockers, mix(min(sub(1, glossy), mul(sub(1, all), 2)), sub(1, all), width));
    const sky = open(cone);
    if (!has(shader, 'floor')) return add(mul(sky, seen), bounced);
    const floor = floorIn(shader, geometry.position, geometry.normal, cone);
    const covered = mul(mix(sky, lower, width), floor[3]);
    return add(mul(max(sub(sky, covered), 0), seen), mul(xyz(floor), below), bounced);
  };
  return { ambient: min(mix(LEAST_AMBIENT, 1, found.all), baked), wideShadow, arriving };
}

/** A normal that leans far off its facet would see that as a blocker, which the same lean in a normal map does not. */
function guideNormal({ normal, faceNormal }: Geometry): Vec3 {
  const lean = sub(normal, faceNormal);
  const kept = mul(inverseSqrt(max(dot(lean, lean), MOST_LEAN ** 2)), MOST_LEAN);
  return normalize(add(faceNormal, mul(lean, kept)));
}

function finish(shader: Shader, geometry: Geometry, color: Vec4, sum: readonly Float[]): Vec4 {
  const { pass, features } = shader;
  if (pass.view === 'guide') return [...geometry.position, packNormal(guideNormal(geometry), sum[0])];
  if (pass.camera === 'mirrored') return inMirror(shader, geometry, color);
  const isGround = features.model === 'shadow-catcher' && pass.surroundings?.ground;
  return isGround ? onGround(shader, geometry, color, has(shader, 'mirrored')) : color;
}
