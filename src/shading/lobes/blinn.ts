import { add, div, exp2, type Float, mirror, mul, sqrt, sub, type Vec3 } from '../../language/index.ts';
import { cosinePowerDensity, highlight, highlightCone, likeGgx, sampleCosinePower } from './cosine-power.ts';
import { cosHalfAngle, cosHalfwaySquared } from './directions.ts';
import type { Lobe, Outgoing } from './lobe.ts';

/** Blinn (1977): the highlight is (n . h)^shininess. */
export function blinnLobe(outgoing: Outgoing, color: Vec3, shininess: Float): Lobe {
  const { normal, toEye, cosEye } = outgoing;
  return {
    term: 'specular',
    color,
    highlight: likeGgx(normal, toEye, shininess, (incoming) => cosHalfwaySquared(outgoing, incoming)),
    evaluate: (incoming) => highlight(incoming.cosLight, cosHalfwaySquared(outgoing, incoming), mul(shininess, 0.5)),
    sample: (random) => mirror(toEye, sampleCosinePower(normal, shininess, random)),
    // Mirroring about h spreads a solid angle by 4 v . h.
    pdf: (incoming) =>
      div(cosinePowerDensity(sqrt(cosHalfwaySquared(outgoing, incoming)), shininess), mul(4, cosHalfAngle(incoming))),
    // Exact head on, where h reaches 45 degrees, and at any angle for a narrow highlight.
    albedo() {
      const power = add(shininess, 2);
      return mul(color, div(mul(8, cosEye), power), sub(1, exp2(mul(power, -0.5))));
    },
    cone: () => highlightCone(outgoing, shininess),
  };
}
