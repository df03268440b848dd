import { max, mul, sqrt, type Vec3 } from '../../language/index.ts';
import { aroundAxis } from './directions.ts';
import type { Lobe, Outgoing } from './lobe.ts';

/** Lambert's cosine law (1760): a matt surface, which looks equally bright from every side. */
export function lambertLobe({ normal }: Outgoing, color: Vec3): Lobe {
  return {
    term: 'diffuse',
    color,
    evaluate: ({ cosLight }) => max(cosLight, 0),
    sample: ([height, turn]) => aroundAxis(normal, sqrt(height), turn),
    pdf: ({ cosLight }) => mul(max(cosLight, 0), 1 / Math.PI),
    albedo: () => color,
    cone: () => ({ axis: normal, alpha: 1 }),
  };
}
