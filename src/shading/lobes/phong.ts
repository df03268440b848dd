import { add, div, type Float, max, mirror, mul, sub, type Vec3 } from '../../language/index.ts';
import { cosinePowerDensity, highlight, highlightCone, sampleCosinePower } from './cosine-power.ts';
import type { Incoming, Lobe, Outgoing } from './lobe.ts';

/** Phong (1975): the highlight is (r . v)^shininess, where r is the light's mirror direction. */
export function phongLobe(outgoing: Outgoing, color: Vec3, shininess: Float): Lobe {
  const { normal, toEye, cosEye } = outgoing;
  const alignment = ({ cosLight, cosBetween }: Incoming): Float => sub(mul(2, cosEye, cosLight), cosBetween);
  return {
    term: 'specular',
    color,
    evaluate: (incoming) => highlight(incoming.cosLight, max(alignment(incoming), 0), shininess),
    sample: (random) => sampleCosinePower(mirror(toEye, normal), shininess, random),
    pdf: (incoming) => cosinePowerDensity(alignment(incoming), shininess),
    // Exact head on. At a slant, the horizon cuts off up to half of it.
    albedo: () => mul(color, div(2, add(shininess, 1))),
    cone: () => highlightCone(outgoing, shininess),
  };
}
