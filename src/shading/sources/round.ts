// A sun's disc or a bulb's ball, each of which fills a cone of directions.
import {
  abs,
  add,
  div,
  dot,
  type Float,
  greater,
  inverseSqrt,
  type Mask,
  max,
  min,
  mirror,
  mul,
  negate,
  normalize,
  sqrt,
  square,
  sub,
  sum,
  TINY,
  type Vec3,
  where,
} from '../../language/index.ts';
import { type Highlight, incomingFrom, type Outgoing } from '../lobes/lobe.ts';
import { type Cover, LEAST_COSINE, type Source, type StandIn, stretchedHalfway, towardsMiddle } from './source.ts';

/** The sine of the narrowest cone, which is a point to the smoothest surface, and of the widest, inside a bulb. */
const NARROWEST = 1e-5;
const WIDEST = 0.999;

/**
 * What the part of a cone above the horizon gives, beyond max(cosine, 0). It is a parabola that is exact where the axis
 * lies in the horizon, and `sink` is how far below that the axis may be.
 */
function pastHorizon(cosine: Float, sink: Float): Float {
  return div(square(max(sub(sink, abs(cosine)), 0)), add(mul(sink, 4), TINY));
}

/** Four times the exact value at the horizon (Snyder 1996), by its series in the sine. */
function sinkOf(sine: Float): Float {
  const sineSquared = square(sine);
  return mul(sine, add(8 / (3 * Math.PI), mul(sineSquared, add(0.2, mul(square(sineSquared), 0.18)))));
}

/** The direction, moved along the normal until its cosine is that of the part on one side of the horizon. */
function onSide(normal: Vec3, direction: Vec3, sink: Float, side: 1 | -1): Vec3 {
  const cosine = mul(dot(normal, direction), side);
  return add(direction, mul(normal, mul(add(max(negate(cosine), 0), pastHorizon(cosine, sink)), side)));
}

/** Whether any of the cone is on one side of the horizon. */
function reaches({ normal }: Outgoing, middle: Vec3, sink: Float, side: 1 | -1): Mask {
  return greater(add(mul(dot(normal, middle), side), sink), 0);
}

/** `sine` is that of the cone's half angle. */
export function roundSource(outgoing: Outgoing, middle: Vec3, givenSine: Float): Source {
  const sine = min(max(givenSine, NARROWEST), WIDEST);
  const sink = sinkOf(sine);
  const part = (side: 1 | -1): StandIn => {
    const irradiance = onSide(outgoing.normal, middle, sink, side);
    const squared = add(dot(irradiance, irradiance), TINY);
    const inverse = inverseSqrt(squared);
    return {
      incoming: incomingFrom(outgoing, mul(irradiance, inverse)),
      weight: where(reaches(outgoing, middle, sink, side), mul(squared, inverse), 0),
    };
  };
  // From the axis to the rim, on the unit sphere.
  const chordSquared = div(mul(square(sine), 2), add(1, sqrt(sub(1, square(sine)))));
  return {
    projectedSolidAngle: mul(square(sine), Math.PI),
    above: part(1),
    below: part(-1),
    cover: (highlight) => coverOfCone(outgoing, highlight, middle, chordSquared, sink),
  };
}

function coverOfCone(outgoing: Outgoing, highlight: Highlight, middle: Vec3, chordSquared: Float, sink: Float): Cover {
  const { basis, alpha, toEye, side } = highlight;
  const apart = sub(mirror(toEye, basis[2]), middle);
  // 1 where the peak lies on the light's rim.
  const outside = mul(dot(apart, apart), div(1, chordSquared));
  const inward = towardsMiddle(highlight, chordSquared);
  const inLight = add(middle, mul(apart, mul(inverseSqrt(max(outside, 1)), sub(1, inward))));
  const toLight = normalize(onSide(outgoing.normal, inLight, mul(sink, inward), side));

  // Among the stretched slopes the light is an ellipse, which is measured at the representative point.
  const [x, y, z] = stretchedHalfway(highlight, middle);
  const overCosines = div(1, max(add(dot(basis[2], toLight), dot(basis[2], toEye)), LEAST_COSINE));
  const scale = mul(chordSquared, div(1, mul(alpha[0], alpha[1])));
  const area = mul(scale, add(dot(toEye, toLight), 1), overCosines, square(overCosines));
  const stretches = [0, 1].map((axis) =>
    mul(sub(1, square(dot(toEye, basis[axis]))), div(alpha[1 - axis], alpha[axis])),
  );
  const axesSquared = mul(area, max(mul(sum(stretches), overCosines), 1), 2);
  const offsetSquared = div(add(square(x), square(y)), square(z));
  const share = shareOfEllipse(area, axesSquared, offsetSquared, outside);
  return { toLight, weight: 1, share: where(reaches(outgoing, middle, sink, side), share, 0) };
}

/**
 * The form factor of an ellipse that is parallel to a surface and 1 above it. Its half axes have the product `area`,
 * and their squares the sum `axesSquared`. Blurred by the lobe it is about an ellipse with squares greater by 1, which is
 * taken for a stretched copy of a blurred disc. That keeps the energy, and a mirror shows the exact outline.
 */
function shareOfEllipse(area: Float, axesSquared: Float, offsetSquared: Float, outside: Float): Float {
  const blurredArea = sqrt(add(1, axesSquared, square(area)));
  const scale = div(add(blurredArea, area), mul(add(1, axesSquared), blurredArea));
  return shareOfDisc(mul(area, blurredArea, scale), mul(add(offsetSquared, mul(square(area), outside)), scale));
}

/** The same for a disc, which is exact. */
function shareOfDisc(radiusSquared: Float, offsetSquared: Float): Float {
  const gap = sub(add(1, offsetSquared), radiusSquared);
  const root = sqrt(add(square(gap), mul(radiusSquared, 4)));
  // Both say (1 - gap / root) / 2, and neither cancels on its own side.
  const larger = add(root, abs(gap));
  return div(where(greater(gap, 0), mul(radiusSquared, 4), square(larger)), mul(root, larger, 2));
}
