// glTF's formulas as its specifications print them, for a normal along +Z, and their integrals by brute force.
import { add, dot, unit } from '../render/support/vectors.ts';

const { PI, sqrt, exp, abs, cos, sin } = Math;

export const direction = (cosine, degrees = 0) => {
  const [sine, angle] = [sqrt(1 - cosine ** 2), (degrees * PI) / 180];
  return [sine * cos(angle), sine * sin(angle), cosine];
};

export const schlick = (f0, cosine, f90 = 1) => f0 + (f90 - f0) * (1 - abs(cosine)) ** 5;

/** D V of KHR_materials_anisotropy, with the tangent along +X. With equal alphas it is that of the core specification. */
export function specularBrdf(v, l, at, ab = at) {
  const h = unit(add(v, l));
  const distribution = 1 / (PI * at * ab * ((h[0] / at) ** 2 + (h[1] / ab) ** 2 + h[2] ** 2) ** 2);
  const stretched = (w) => Math.hypot(at * w[0], ab * w[1], w[2]);
  return (distribution * 0.5) / (l[2] * stretched(v) + v[2] * stretched(l));
}

export function sheenBrdf(v, l, roughness) {
  const alpha = roughness ** 2;
  const blend = (a, b) => a + (b - a) * (1 - alpha) ** 2;
  const curve = (x) =>
    blend(21.5473, 25.3245) / (1 + blend(3.82987, 3.32435) * x ** blend(0.19823, 0.16801)) +
    blend(-1.9776, -1.27393) * x +
    blend(-4.32054, -4.85967);
  const lambda = (c) => exp(c < 0.5 ? curve(c) : 2 * curve(0.5) - curve(1 - c));
  const distribution = ((2 + 1 / alpha) * (1 - unit(add(v, l))[2] ** 2) ** (0.5 / alpha)) / (2 * PI);
  return distribution / ((1 + lambda(v[2]) + lambda(l[2])) * 4 * v[2] * l[2]);
}

/** The reflectance of a film in air, in one channel of a grey base, before the change from XYZ to RGB. */
function filmInXyz(cosine, ior, thickness, f0) {
  const headOn = (a, b) => ((a - b) / (a + b)) ** 2;
  const inside = sqrt(1 - (1 - cosine ** 2) / ior ** 2);
  const baseIor = (1 + sqrt(f0)) / (1 - sqrt(f0));
  const [r12, r23] = [schlick(headOn(ior, 1), cosine), schlick(headOn(baseIor, ior), inside)];
  const shift = PI + (baseIor < ior ? PI : 0);
  const rs = ((1 - r12) ** 2 * r23) / (1 - r12 * r23);
  const waves = [1, 2].map((m) => {
    const phase = 2 * PI * m * 2 * ior * thickness * inside * 1e-9;
    const lobe = (value, at, variance) =>
      (value * sqrt(2 * PI * variance) * cos(at * phase + m * shift) * exp(-variance * phase ** 2)) / 1.0685e-7;
    const xyz = [
      lobe(5.4856e-13, 1.681e6, 4.3278e9) + lobe(9.747e-14, 2.2399e6, 4.5282e9),
      lobe(4.4201e-13, 1.7953e6, 9.3046e9),
      lobe(5.2481e-13, 2.2084e6, 6.6121e9),
    ];
    return xyz.map((part) => part * 2 * (rs - (1 - r12)) * sqrt(r12 * r23) ** m);
  });
  return { steady: r12 + rs, xyz: add(...waves) };
}

export function iridescentFresnel(cosine, ior, thickness, f0) {
  const { steady, xyz } = filmInXyz(cosine, ior, thickness, f0);
  const rows = [
    [3.2404542, -1.5371385, -0.4985314],
    [-0.969266, 1.8760108, 0.041556],
    [0.0556434, -0.2040259, 1.0572252],
  ];
  return rows.map((row) => Math.max(steady + dot(row, xyz), 0));
}

/**
 * The integral of `value` over the directions above the surface. They are reached by way of the halfway vector, in
 * steps that are finest at the normal, so that it holds for a narrow highlight too.
 */
export function overHemisphere(v, value, rings = 160, spokes = 48) {
  let total = 0;
  for (let spoke = 0; spoke < spokes; spoke++) {
    const degrees = ((spoke + 0.5) * 360) / spokes;
    const sideways = dot(v, direction(0, degrees));
    // Beyond this tilt the mirrored ray is below the horizon.
    const steepest = (Math.atan2(sideways, v[2]) + PI / 2) / 2;
    for (let ring = 0; ring < rings; ring++) {
      const t = (ring + 0.5) / rings;
      const tilt = steepest * t ** 3;
      const h = direction(cos(tilt), degrees);
      const l = h.map((part, i) => 2 * dot(v, h) * part - v[i]);
      total += value(l) * 4 * dot(v, h) * sin(tilt) * steepest * 3 * t ** 2;
    }
  }
  return (total * 2 * PI) / (rings * spokes);
}

/** What GGX facets with Schlick's Fresnel term mirror at the first bounce. */
export function specularAlbedo(cosine, roughness, f0) {
  const v = direction(cosine);
  const value = (l) => specularBrdf(v, l, roughness ** 2) * schlick(f0, dot(v, unit(add(v, l)))) * l[2];
  return overHemisphere(v, value, 32, 16);
}
