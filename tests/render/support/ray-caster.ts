// The lighting equation written out plainly, with exact shadows: the answers that the backends are held to.
import { Light } from '../../../src/node/index.ts';
import { hitsAlong, shownNodes, trianglesOf, viewOf, worldDirection, worldPoint } from './rays.ts';
import { surfaceAt } from './surfaces.ts';
import { add, clamp, dot, encode, grey, length, mirror, mix, mul, radians, sub, unit } from './vectors.ts';

const classic = (highlight) => (surface, toLight, toEye) => {
  const cosine = dot(surface.normal, toLight);
  return {
    diffuse: mul(surface.diffuse, Math.max(cosine, 0)),
    specular: mul(surface.specular, cosine > 0 ? highlight(surface, toLight, toEye) : 0),
  };
};

export const MODELS = {
  lambert: classic(() => 0),
  phong: classic(({ normal, shininess }, l, v) => Math.max(dot(v, mirror(l, normal)), 0) ** shininess),
  'blinn-phong': classic(({ normal, shininess }, l, v) => Math.max(dot(normal, unit(add(l, v))), 0) ** shininess),
};

/** As in the Khronos Group's specification of PBR Neutral. */
export function pbrNeutral(color) {
  const darkest = Math.min(...color);
  const shifted = sub(color, grey(darkest < 0.08 ? darkest - 6.25 * darkest ** 2 : 0.04));
  const peak = Math.max(...shifted);
  if (peak < 0.76) return shifted;
  const newPeak = 1 - 0.24 ** 2 / (peak + 0.24 - 0.76);
  return mix(mul(shifted, newPeak / peak), grey(newPeak), 1 - 1 / (0.15 * (peak - newPeak) + 1));
}

/** The standard places of four samples, from the pixel's corner. */
const SAMPLES = [3, 7, 1, 5].map((x, row) => [x / 8, (2 * row + 1) / 8]);

function arrivalAt(position, { light, place, axis, attenuation: [constant, linear, quadratic], range, intensity }) {
  if (light.type === 'directional') return { toLight: mul(axis, -1), distance: Infinity, illuminance: intensity };
  const distance = length(sub(place, position));
  const toLight = unit(sub(place, position));
  const falloff = 1 / (constant + linear * distance + quadratic * distance ** 2);
  const window = range ? Math.max(1 - (distance / range) ** 4, 0) ** 2 : 1;
  const cosine = -dot(toLight, axis);
  const inCone = cosine >= Math.cos(radians(light.angle)) ? cosine ** light.exponent : 0;
  return { toLight, distance, illuminance: intensity * falloff * window * (light.type === 'spot' ? inCone : 1) };
}

/** `model` stands in for a reflection model that is not in MODELS, and `sky` gives the light from a direction. */
export function rayCaster(scene, { model, sky } = {}) {
  const { settings } = scene;
  const srgb = settings.colorSpace === 'srgb';
  const view = viewOf(scene.camera, settings.size);
  const triangles = trianglesOf(scene);
  const casters = triangles.filter(({ node }) => node.castShadow !== false);
  const lights = shownNodes(scene)
    .filter((node) => node instanceof Light)
    .map((light) => ({
      ...{ light, attenuation: light.attenuation, range: light.range, intensity: light.intensity },
      place: worldPoint(light, [0, 0, 0]),
      axis: unit(worldDirection(light, light.direction)),
    }));

  const surfacesAt = (x, y) =>
    hitsAlong(triangles, ...view.ray(x, y), view.near, view.far)
      .filter(({ front, node }) => front || node.material.doubleSided)
      .map((hit) => surfaceAt(hit, srgb))
      .filter(({ opacity }) => opacity > 0);

  const shadowAt = ({ position, size }, { toLight, distance }) =>
    hitsAlong(casters, position, toLight, size * 1e-6, distance).reduce(
      (through, hit) => through * (1 - surfaceAt(hit, srgb).opacity),
      1,
    );

  const lightAt = (surface, toEye, placed) => {
    const { light } = placed;
    const arrival = arrivalAt(surface.position, placed);
    const { toLight, illuminance } = arrival;
    const faces = illuminance > 0 && dot(surface.normal, toLight) > 0;
    const shadow = faces && settings.shadows && light.castShadow !== false ? shadowAt(surface, arrival) : 1;
    const { diffuse, specular } = (MODELS[surface.material.model] ?? model)(surface, toLight, toEye);
    return {
      light,
      shadow,
      toLight,
      distance: arrival.distance,
      illuminance,
      reach: faces ? shadow : 0,
      ambient: mul(mul(light.ambient, surface.ambient), illuminance),
      diffuse: mul(mul(light.color, diffuse), illuminance * shadow),
      specular: mul(mul(light.specular ?? light.color, specular), illuminance * shadow),
    };
  };

  const shade = (surface) => {
    const { material, normal, position } = surface;
    if (material.model === 'unlit') return { color: add(surface.diffuse, surface.emissive), lights: [] };
    const toEye = view.perspective && settings.viewer === 'local' ? unit(sub(view.eye, position)) : view.back;
    const lit = lights.map((placed) => lightAt(surface, toEye, placed));
    const total = (term, start) => lit.reduce((sum, light) => add(sum, light[term]), start);
    const terms = {
      emissive: surface.emissive,
      ambient: total('ambient', mul(mul(scene.ambient ?? grey(0), surface.ambient), surface.occlusion)),
      diffuse: total('diffuse', grey(0)),
      specular: total('specular', mul(mul(surface.specular, sky?.(mirror(toEye, normal)) ?? 0), material.reflectivity)),
    };
    const sum = settings.terms.reduce((before, term) => add(before, terms[term]), grey(0));
    return { color: mix(surface.texel, sum, material.mapMix ?? 1), terms, toEye, lights: lit };
  };

  const sampleAt = (x, y) => {
    const layers = surfacesAt(x, y);
    const seen = layers.slice(0, layers.findIndex(({ opacity }) => opacity === 1) + 1 || undefined);
    const shaded = seen.map((surface) => ({ ...shade(surface), opacity: surface.opacity }));
    const behind = sky && scene.sky.visible ? [...sky(unit(view.ray(x, y)[1])), 1] : [0, 0, 0, 0];
    const blended = shaded.reduceRight((under, { color, opacity }) => mix(under, [...color, 1], opacity), behind);
    const exposed = mul(blended.slice(0, 3), settings.exposure);
    const mapped = settings.toneMapping === 'none' ? exposed.map((part) => clamp(part)) : pbrNeutral(exposed);
    return { color: [...mapped, blended[3]], shadows: shaded[0]?.lights.map(({ reach }) => reach).join() };
  };

  /** `shadows` tells, for each pixel, how much of each light reaches it. */
  const picture = () => {
    const [width, height] = settings.size;
    const data = new Uint8ClampedArray(width * height * 4);
    const shadows = Array.from({ length: width * height }, (_, pixel) => {
      const places = settings.antialias ? SAMPLES : [[0.5, 0.5]];
      const samples = places.map(([x, y]) => sampleAt((pixel % width) + x, Math.floor(pixel / width) + y));
      const [red, green, blue, alpha] = mul(samples.map(({ color }) => color).reduce(add), 1 / samples.length);
      const clear = scene.background === 'transparent';
      const color = clear
        ? mul([red, green, blue], 1 / (alpha || 1))
        : add([red, green, blue], mul(scene.background, 1 - alpha));
      data.set(mul([...(srgb ? color.map(encode) : color), clear ? alpha : 1], 255), pixel * 4);
      return samples[0].shadows;
    });
    return { width, height, data, shadows };
  };

  return { view, surfacesAt, shade, picture };
}
