import { describe, expect, it } from 'vitest';
import { eachParameter, PARAMETER_ROWS } from '../../src/scene/material-parameters.ts';
import { incomingFrom, reflected } from '../../src/shading/lobes/lobe.ts';
import { lobesOf } from '../../src/shading/models/index.ts';
import { PHYSICAL_MODEL } from '../../src/shading/models/physical.ts';
import { add, dot, grey, seeded, unit } from '../render/support/vectors.ts';
import { direction, iridescentFresnel, overHemisphere, schlick, sheenBrdf, specularBrdf } from './specification.ts';

const WHITE = grey(1);

/** A material's lobes, seen from `v`. */
function pointOf({ model = 'ggx', ...given }, v) {
  const parameters = eachParameter(({ name, initial }) => given[name] ?? initial ?? 0);
  const layers = PARAMETER_ROWS.filter(({ name, layer }) => layer && name in given).map(({ layer }) => layer);
  const at = { normal: [0, 0, 1], tangent: [1, 0, 0], toEye: v, cosEye: v[2] };
  const lobes = lobesOf({ features: { model, physical: PHYSICAL_MODEL, layers } }, at, parameters);
  const brdf = (l, some = lobes) =>
    some
      .map((lobe) => reflected(lobe, incomingFrom(at, l)))
      .reduce(add)
      .map((part) => part / (Math.PI * Math.abs(l[2])));
  return { lobes, brdf, incoming: (l) => incomingFrom(at, l) };
}

const below = ([x, y, z]) => [x, y, -z];
const overSphere = (v, value) => overHemisphere(v, (l) => value(l) + value(below(l)));

function expectClose(actual, expected, share) {
  for (const [i, part] of actual.entries()) {
    expect(Math.abs(part - expected[i]), `${actual} and ${expected}`).toBeLessThanOrEqual(share * expected[i] + 1e-7);
  }
}

const random = seeded(7);
const PAIRS = Array.from({ length: 40 }, () => [0, 1].map(() => direction(0.05 + 0.95 * random(), 360 * random())));
const halfAngle = (v, l) => dot(v, unit(add(v, l)));

const LAYERED = {
  plastic: {},
  metal: { metallic: 1 },
  'half metal': { metallic: 0.5 },
  dense: { ior: 2.4, specularStrength: 0.7, specularTint: WHITE },
  varnished: { clearcoat: 1, clearcoatRoughness: 0.3 },
  velvet: { sheenColor: WHITE, sheenRoughness: 0.5 },
  leaf: { diffuseTransmission: 0.6 },
  glass: { transmission: 1 },
};

describe('a white material under even light', () => {
  const ROUGHNESSES = [0.06, 0.15, 0.3, 0.5, 0.75, 1];
  const COSINES = [0.03, 0.1, 0.25, 0.5, 0.75, 1];
  const returned = (material, roughness, v) => {
    const { brdf } = pointOf({ diffuse: WHITE, roughness, ...material }, v);
    return overSphere(v, (l) => brdf(l)[0] * Math.abs(l[2]));
  };

  it.each(['plastic', 'metal', 'half metal', 'dense', 'leaf', 'glass'])('returns all of it within 2%%: %s', (name) => {
    for (const roughness of ROUGHNESSES) {
      for (const cosine of COSINES) {
        const total = returned(LAYERED[name], roughness, direction(cosine));
        expect(Math.abs(total - 1), `roughness ${roughness}, cosine ${cosine}: ${total}`).toBeLessThan(0.02);
      }
    }
  });

  it.each(['varnished', 'velvet'])('returns all of it within 3%% under a coat: %s', (name) => {
    for (const cosine of COSINES) {
      const total = returned(LAYERED[name], 0.5, direction(cosine));
      expect(Math.abs(total - 1), `cosine ${cosine}: ${total}`).toBeLessThan(0.03);
    }
  });

  it.each(Object.keys(LAYERED))('has albedos that add up to 1: %s', (name) => {
    for (const roughness of [0, ...ROUGHNESSES]) {
      for (const cosine of [0.001, ...COSINES]) {
        const { lobes } = pointOf({ diffuse: WHITE, roughness, ...LAYERED[name] }, direction(cosine));
        expectClose(lobes.map((lobe) => lobe.albedo()).reduce(add), WHITE, 0.01);
      }
    }
  });
});

describe('each lobe', () => {
  const EVERYTHING = {
    diffuse: [0.8, 0.5, 0.2],
    metallic: 0.3,
    roughness: 0.4,
    ior: 1.8,
    specularTint: [1, 0.8, 0.6],
    clearcoat: 0.7,
    clearcoatRoughness: 0.3,
    sheenColor: [0.2, 0.4, 0.6],
    sheenRoughness: 0.6,
    anisotropy: 0.6,
    diffuseTransmission: 0.3,
    transmission: 0.4,
  };

  it('is reciprocal', () => {
    for (const [v, l] of PAIRS) {
      const [there, back] = [v, l].map((toEye) => pointOf(EVERYTHING, toEye));
      expect(there.lobes).toHaveLength(6);
      for (const i of there.lobes.keys()) {
        expectClose(there.brdf(l, [there.lobes[i]]), back.brdf(v, [back.lobes[i]]), 1e-9);
        expectClose(there.brdf(below(l), [there.lobes[i]]), back.brdf(below(v), [back.lobes[i]]), 1e-9);
      }
    }
  });

  it('is reciprocal under a film', () => {
    const material = { diffuse: [0.8, 0.5, 0.2], metallic: 0.3, iridescence: 0.8 };
    for (const [v, l] of PAIRS) expectClose(pointOf(material, v).brdf(l), pointOf(material, l).brdf(v), 1e-9);
  });

  const SAMPLED = { physical: EVERYTHING, phong: { model: 'phong', shininess: 12 }, blinn: { model: 'blinn-phong' } };
  it.each(Object.keys(SAMPLED))('samples directions with the density that it says: %s', (name) => {
    const SIDE = 120;
    const grid = Array.from({ length: SIDE ** 2 }, (_, i) =>
      [i % SIDE, Math.floor(i / SIDE)].map((k) => (k + 0.5) / SIDE),
    );
    // Smooth functions that vanish at the horizon, and so tell apart distributions on either side of it.
    const probes = [(l) => l[2] ** 2, (l) => l[2] * (1 + l[0]), (l) => l[2] * l[1] ** 2, (l) => l[2] * l[0] * l[1]];
    for (const v of [direction(0.9, 20), direction(0.4, 130)]) {
      const { lobes, incoming } = pointOf(SAMPLED[name], v);
      for (const lobe of lobes) {
        const side = Math.sign(lobe.cone().axis[2]);
        const samples = grid.map((pair) => lobe.sample(pair)).filter((l) => l[2] * side > 0);
        for (const probe of probes) {
          const sampled = samples.reduce((sum, l) => sum + probe(l), 0) / grid.length;
          const onSide = (l) => (side > 0 ? l : below(l));
          expect(sampled).toBeCloseTo(
            overHemisphere(v, (l) => lobe.pdf(incoming(onSide(l))) * probe(onSide(l))),
            2,
          );
        }
      }
    }
  });
});

describe("the specification's formula", () => {
  /** Compares one lobe of a black material, which scatters nothing twice. */
  function matches(material, index, formula) {
    for (const [v, l] of PAIRS) {
      const { lobes, brdf } = pointOf({ diffuse: grey(0), roughness: 0.5, ...material }, v);
      expectClose(brdf(l, [lobes.at(index)]), formula(v, l), 1e-4);
    }
  }

  it('holds for a dielectric', () =>
    matches({}, -1, (v, l) => grey(specularBrdf(v, l, 0.25) * schlick(0.04, halfAngle(v, l)))));

  it('holds for KHR_materials_ior and KHR_materials_specular', () =>
    matches({ ior: 2, specularStrength: 0.5, specularTint: [1, 0.5, 20] }, -1, (v, l) =>
      [1 / 9, 1 / 18, 1].map((f0) => 0.5 * specularBrdf(v, l, 0.25) * schlick(f0, halfAngle(v, l))),
    ));

  it('holds for a smooth metal in its highlight', () => {
    const [v, l] = [direction(0.6), direction(0.62, 181)];
    const expected = [0.9, 0.6, 0.2].map((f0) => specularBrdf(v, l, 0.04) * schlick(f0, halfAngle(v, l)));
    expectClose(pointOf({ diffuse: [0.9, 0.6, 0.2], metallic: 1, roughness: 0.2 }, v).brdf(l), expected, 1e-3);
  });

  it('holds for KHR_materials_anisotropy', () =>
    matches({ anisotropy: 0.8 }, -1, (v, l) =>
      grey(specularBrdf(v, l, 0.25 + 0.75 * 0.64, 0.25) * schlick(0.04, halfAngle(v, l))),
    ));

  it('holds for KHR_materials_clearcoat', () =>
    matches({ clearcoat: 0.5, clearcoatRoughness: 0.3 }, -1, (v, l) =>
      grey(0.5 * specularBrdf(v, l, 0.09) * schlick(0.04, halfAngle(v, l))),
    ));

  it('holds for KHR_materials_sheen', () =>
    matches({ sheenColor: [1, 0.5, 0], sheenRoughness: 0.6 }, -1, (v, l) =>
      [1, 0.5, 0].map((part) => part * sheenBrdf(v, l, 0.6)),
    ));

  it.each([1.3, 2])('holds for KHR_materials_iridescence, with a film of index %d', (ior) =>
    matches({ iridescence: 1, iridescenceIor: ior, iridescenceThickness: 350 }, -1, (v, l) =>
      iridescentFresnel(halfAngle(v, l), ior, 350, 0.04).map((part) => part * specularBrdf(v, l, 0.25)),
    ),
  );

  it('holds for KHR_materials_diffuse_transmission, where nothing is mirrored', () => {
    const leaf = { diffuse: [0.2, 0.6, 0.1], diffuseTransmission: 0.25, diffuseTransmissionColor: [0.8, 1, 0.4] };
    for (const [v, l] of PAIRS) {
      const { brdf } = pointOf({ ...leaf, specularStrength: 0 }, v);
      expectClose(
        brdf(l),
        [0.15, 0.45, 0.075].map((part) => part / Math.PI),
        1e-9,
      );
      expectClose(
        brdf(below(l)),
        [0.2, 0.25, 0.1].map((part) => part / Math.PI),
        1e-9,
      );
    }
  });

  it('holds for KHR_materials_transmission and KHR_materials_volume in the highlight', () => {
    const [v, l] = [direction(0.6), direction(0.62, 181)];
    const glass = { diffuse: [1, 0.5, 1], roughness: 0.2, transmission: 1 };
    const volume = { thickness: 3, attenuationDistance: 1.5, attenuationColor: [1, 1, 0.5] };
    const passed = specularBrdf(v, l, 0.04) * (1 - schlick(0.04, halfAngle(v, l)));
    expectClose(pointOf({ ...glass, ...volume }, v).brdf(below(l)), [passed, passed / 2, passed / 4], 1e-3);
  });
});
