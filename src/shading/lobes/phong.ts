import { add, div, type Float, max, mirror, mul, sub, type Vec3 } from '../../language/index.ts';
import { cosinePowerDensity, highlight, highlightCone, likeGgx, sampleCosinePower } from './cosine-power.ts';
import type { Incoming, Lobe, Outgoing } from './lobe.ts';

/** Phong (1975): the highlight is (r . v)^shininess, where r is the light's mirror direction. */
export function phongLobe(outgoing: Outgoing, color: Vec3, shininess: Float): Lobe {
  const { normal, toEye, cosEye } = outgoing;
  const alignment = ({ cosLight, cosBetween }: Incoming): Float => sub(mul(2, cosEye, cosLight), cosBetween);
  const peak = mirror(toEye, normal);
  return {
    term: 'specular',
    color,
    // It is round at any slant, as Blinn's is head on, where h turns half as far as l.
    highlight: likeGgx(peak, peak, add(mul(shininess, 4), 2), (incoming) => mul(add(alignment(incoming), 1), 0.5)),
    evaluate: (incoming) => highlight(incoming.cosLight, max(alignment(incoming), 0), shininess),
    sample: (random) => sampleCosinePower(peak, shininess, random),
    pdf: (incoming) => cosinePowerDensity(alignment(incoming), shininess),
    // Exact head on. At a slant, the horizon cuts off up to half of it.
    albedo: () => mul(color, div(2, add(shininess, 1))),
    cone: () => highlightCone(outgoing, shininess),
  };
}
