// Lights with a size. A page fetches this for the first scene that may have one.
import { type Float, mul, type Vec3 } from '../../language/index.ts';
import type { Outgoing } from '../lobes/lobe.ts';
import type { LightFields, LightKind, SizedLight } from '../shader.ts';
import { rectangleSource } from './rectangle.ts';
import { roundSource } from './round.ts';
import { evaluateOver } from './source.ts';

export function sizedLight(
  outgoing: Outgoing,
  light: LightFields,
  kind: LightKind,
  middle: Vec3,
  inverseDistance: Float,
): SizedLight {
  const halfSides = [mul(light.halfWidth, inverseDistance), mul(light.halfHeight, inverseDistance)] as const;
  const source =
    kind.shape === 'rectangle'
      ? rectangleSource(outgoing, { middle, halfSides, backward: light.backward })
      : roundSource(outgoing, middle, mul(light.radius, inverseDistance));
  return {
    aboveHorizon: source.above.weight,
    evaluate: (lobe, showsFromBehind) => evaluateOver(source, outgoing, lobe, showsFromBehind),
  };
}
