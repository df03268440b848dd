import {
  abs,
  add,
  addIndex,
  and,
  atLeast,
  atMost,
  clamp,
  div,
  dot,
  each,
  type Float,
  fromIndex,
  greater,
  less,
  loop,
  loopWhile,
  type Mask,
  max,
  min,
  mul,
  negate,
  normalize,
  signOf,
  sqrt,
  sub,
  TINY,
  toIndex,
  type Vec2,
  type Vec3,
  when,
} from '../language/index.ts';
import type { Geometry } from './geometry.ts';
import type { LightFields, LightKind, Shader, Shadow, ShadowViewFields } from './shader.ts';
import { type MapPoint, percentageCloser, STEEPEST } from './shadow-filter.ts';
import { SHADOW_MARGIN } from './shadow-footprint.ts';
import { softShadow } from './soft-shadow.ts';
import { toViewSpace } from './vertex.ts';

/** Texels by which a point is lifted off its surface. It covers curvature; the slope has its own correction. */
const LIFT = 1;
/** In texels, the longest facet that is kept out of its neighbour's shadow. */
const LONGEST_FACET = 48;
/** The sine of the widest angle between a facet and its normals that counts as smoothing. */
const WIDEST_CREASE = 0.3;
const NOT_FOUND = -1;

/** A `MapPoint`, and for a light with a size its `Penumbra`, as the one list that a loop hands on. */
type Lookup = readonly Float[];
const POINT_FLOATS = 10;
const PENUMBRA_FLOATS = 7;

/** Only points where `needed` holds are looked up. */
export function shadowAt(shader: Shader, surface: Geometry, light: LightFields, kind: LightKind, needed: Mask): Shadow {
  const lit: readonly Float[] = shader.pass.tintsShadows ? [1, 1, 1] : [1];
  const shares = when(needed, lit, () => {
    const found = findView(shader, surface, light, kind);
    return when(atLeast(found[0], 0), lit, () =>
      lit.length === 1
        ? [filter(shader, kind, found, 0)]
        : eachChannel((channel) => filter(shader, kind, found, channel)),
    );
  });
  return shares.length === 1 ? shares[0] : (shares as unknown as Vec3);
}

/** A loop in the shader, since a filter is much code to have three times. */
function eachChannel(share: (channel: Float) => Float): readonly Float[] {
  const [, ...shares] = loopWhile(
    [0, 1, 1, 1],
    ([channel]) => less(channel, 3),
    ([channel, , green, blue]) => [add(channel, 1), green, blue, share(channel)],
  );
  return shares;
}

function filter(shader: Shader, kind: LightKind, found: Lookup, channel: Float): Float {
  const { shadowChannelStep, blockerShelf } = shader.frame;
  const [first, x, y, depth, texelDepth, slopeX, slopeY, eyeX, eyeY, eyeDepth, growth, widest, left, ...planes] = found;
  const layer = add(first, mul(shadowChannelStep, channel));
  const point: MapPoint = {
    layer,
    at: [x, y],
    depth,
    texelDepth,
    slopes: [slopeX, slopeY],
    toEye: [eyeX, eyeY, eyeDepth],
  };
  if (kind.shape === 'point') return percentageCloser(shader, point);
  return softShadow(
    shader,
    point,
    {
      growth,
      widest,
      shear: [planes[0], planes[1]],
      slopes: [planes[2], planes[3]],
      origin: [left, mul(blockerShelf, channel)],
    },
    kind.narrow,
  );
}

type Seen = Pick<Geometry, 'position' | 'normal' | 'faceNormal' | 'toEye'>;

/** A point and its directions, along a light's axes. */
function seenFrom(view: ShadowViewFields, eye: Vec3, { position, normal, faceNormal, toEye }: Geometry): Seen {
  return {
    position: toViewSpace(view, sub(position, eye)),
    normal: toViewSpace(view, mul(normal, signOf(dot(normal, faceNormal)))),
    faceNormal: toViewSpace(view, faceNormal),
    toEye: toViewSpace(view, toEye),
  };
}

/**
 * In texels. On a coarse mesh, a facet may face away from a light that its smooth normals face. It is lifted over the
 * ridge before it, or the terminator would follow the facets.
 */
function liftOf(normal: Vec3, faceNormal: Vec3, toLight: Vec3): Float {
  const turnedAway = negate(dot(faceNormal, toLight));
  const smoothing = add(dot(normal, toLight), turnedAway);
  return add(LIFT, mul(max(min(turnedAway, smoothing, WIDEST_CREASE), 0), LONGEST_FACET));
}

/** A penumbra reaches past what casts it, so a soft view serves points outside its map too. */
function serves({ frame }: Shader, view: ShadowViewFields, kind: LightKind, inWindow: Vec2, inTexels: Vec2): Mask {
  if (kind.shape === 'point')
    return atMost(max(...each(inTexels, abs)), sub(mul(frame.shadowSize, 0.5), SHADOW_MARGIN));
  return atMost(max(...sub(each(sub(inWindow, view.servedCenter), abs), view.servedSpread)), 0);
}

/** A light's views are ordered from sharpest to widest, and the first that holds the point serves it. */
function findView(shader: Shader, surface: Geometry, light: LightFields, kind: LightKind): Lookup {
  const { frame, fetch } = shader;
  const first = toIndex(light.firstShadowView);
  const cascade = kind.directional ? fetch.shadowView(first) : undefined;
  const inCascades = cascade && seenFrom(cascade, [0, 0, 0], surface);
  const half = mul(frame.shadowSize, 0.5);
  const floats = POINT_FLOATS + (kind.shape === 'point' ? 0 : PENUMBRA_FLOATS);
  const missing: Lookup = Array.from({ length: floats }, (_, i) => (i === 0 ? NOT_FOUND : 0));
  return loop(toIndex(light.shadowViewCount), missing, (i, found) =>
    when(less(found[0], 0), found, () => {
      const layer = addIndex(first, i);
      const view = fetch.shadowView(layer);
      const { position, normal, faceNormal, toEye } = inCascades ?? seenFrom(view, light.position, surface);
      const widening = (point: Vec3): Float => (cascade ? 1 : negate(point[2]));
      const lift = liftOf(normal, faceNormal, cascade ? [0, 0, 1] : normalize(position, -1));
      const lifted = add(position, mul(faceNormal, mul(view.texelSize, lift, widening(position))));
      const shrinking = div(1, widening(lifted));
      const inWindow = mul([lifted[0], lifted[1]], shrinking);
      const [right, up] = mul(sub(inWindow, view.center), div(1, view.texelSize));
      return when(and(greater(shrinking, 0), serves(shader, view, kind, inWindow, [right, up])), found, () => {
        const [atEye, perDepth] = (cascade ?? view).depth;
        const depth = mul(sub(atEye, mul(perDepth, lifted[2])), shrinking);
        // A plane stays a plane in the map: each texel takes its depth further by a tangent of these.
        const texelDepth = mul(view.texelSize, cascade ? negate(perDepth) : mul(atEye, shrinking));
        const slopesOf = (across: Vec3): Vec2 => {
          const facing = cascade ? negate(across[2]) : mul(dot(across, lifted), shrinking);
          const tangents = mul([across[0], negate(across[1])], div(1, add(facing, TINY)));
          return mul(clamp(tangents, -STEEPEST, STEEPEST), texelDepth);
        };
        const [eyeRight, eyeUp] = add([toEye[0], toEye[1]], mul(inWindow, cascade ? 0 : toEye[2]));
        const eye = [eyeRight, negate(eyeUp), mul(toEye[2], texelDepth)];
        // Off the axis, a bulb's image is an ellipse, which is taken for the disc of the same area.
        const growth = mul(view.penumbraGrowth, cascade ? 1 : sqrt(sqrt(add(1, dot(inWindow, inWindow)))));
        const widest = clamp(mul(sub(view.frontDepth, depth), growth), 0, view.widestPenumbra);
        const point = [
          fromIndex(layer),
          add(half, right),
          sub(half, up),
          depth,
          texelDepth,
          ...slopesOf(faceNormal),
          ...eye,
        ];
        return [...point, growth, widest, view.pyramidLeft, ...view.shear, ...slopesOf(normal)].slice(0, floats);
      });
    }),
  );
}
