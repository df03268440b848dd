// A material at a point, as docs/library.md describes it. There are no mipmaps here, so tests enlarge their textures.
import { add, clamp, cross, decode, dot, grey, length, mix, mul, sub, turn, unit } from './vectors.ts';

const WRAPPED = {
  repeat: (i, size) => ((i % size) + size) % size,
  clamp: (i, size) => clamp(i, 0, size - 1),
  mirror: (i, size) => Math.min(WRAPPED.repeat(i, 2 * size), 2 * size - 1 - WRAPPED.repeat(i, 2 * size)),
};

function placed({ offset, scale, rotation }, uv) {
  return add(offset, turn([...mul(uv, scale), 0], 2, rotation));
}

function sample({ picture: { width, height, data }, wrapU, wrapV, filter }, [u, v], srgb = false, byAlpha = false) {
  const texel = (column, row) => {
    const at = ((height - 1 - WRAPPED[wrapV](row, height)) * width + WRAPPED[wrapU](column, width)) * 4;
    return [0, 1, 2, 3].map((part) => (srgb && part < 3 ? decode(data[at + part] / 255) : data[at + part] / 255));
  };
  if (filter === 'nearest') return texel(Math.floor(u * width), Math.floor(v * height));
  const [x, y] = [u * width - 0.5, v * height - 0.5];
  const [left, bottom] = [Math.floor(x), Math.floor(y)];
  const weighted = (color) => (byAlpha ? mul(color, [color[3], color[3], color[3], 1]) : color);
  const along = (row) => mix(weighted(texel(left, row)), weighted(texel(left + 1, row)), x - left);
  const mean = mix(along(bottom), along(bottom + 1), y - bottom);
  return byAlpha ? mul(mean, [...grey(1 / (mean[3] || 1)), 1]) : mean;
}

const uvName = (texture) => (texture.uvSet ? 'uv2' : 'uv');

/** From the directions in which the picture runs right and up on the triangle. */
function fromTangentSpace({ corners, edges }, texture, normal, [x, y, z]) {
  const [start, ...ends] = corners.map((corner) => placed(texture, corner[uvName(texture)]));
  const [a, b] = ends.map((end) => sub(end, start));
  const determinant = a[0] * b[1] - a[1] * b[0];
  const right = mul(sub(mul(edges[0], b[1]), mul(edges[1], a[1])), 1 / determinant);
  const up = mul(sub(mul(edges[1], a[0]), mul(edges[0], b[0])), 1 / determinant);
  const tangent = unit(sub(right, mul(normal, dot(normal, right))));
  const side = cross(normal, tangent);
  return unit(add(add(mul(tangent, x), mul(side, y * Math.sign(dot(side, up)))), mul(normal, z)));
}

function normalAt(hit, read) {
  const { shading, normalMap, normalScale, bumpMap, bumpScale } = hit.node.material;
  let normal = hit.corners[0].normal && shading !== 'flat' ? unit(hit.at('normal')) : hit.outward;
  if (normalMap) {
    const stored = read(normalMap).map((part) => part * 2 - 1);
    normal = fromTangentSpace(hit, normalMap, normal, mul(stored, [normalScale, normalScale, 1, 0]));
  }
  if (bumpMap) {
    const { width, height } = bumpMap.picture;
    const at = placed(bumpMap, hit.at('uv'));
    const rise = (step) => sample(bumpMap, add(at, step))[0] - sample(bumpMap, sub(at, step))[0];
    const slopes = mul([rise([1 / width, 0]), rise([0, 1 / height])], ((bumpScale / 100) * width) / 2);
    normal = fromTangentSpace(hit, bumpMap, normal, [-slopes[0], -slopes[1], 1]);
  }
  return mul(normal, hit.front ? 1 : -1);
}

const alphasOf = ({ picture }, channel = 3) => picture.data.filter((_, i) => i % 4 === channel);
const opacityChannel = (texture) => (alphasOf(texture).every((alpha) => alpha === 255) ? 1 : 3);

function opacityAt(material, read, vertexAlpha) {
  const { map, opacityMap, alphaMode, alphaCutoff, opacity } = material;
  const channel = opacityMap && opacityChannel(opacityMap);
  const mapped = read(map)[3] * (opacityMap ? read(opacityMap)[channel] : 1);
  const alpha = opacity * vertexAlpha * mapped;
  if (alpha === 1 || alphaMode === 'opaque') return 1;
  const stored = [...(map ? alphasOf(map) : []), ...(opacityMap ? alphasOf(opacityMap, channel) : [])];
  const twoValued = opacity * vertexAlpha > 0.9999 && stored.every((value) => value % 255 === 0);
  return alphaMode === 'mask' || (alphaMode === 'auto' && twoValued) ? Number(alpha >= alphaCutoff) : alpha;
}

export function surfaceAt(hit, srgb) {
  const { material } = hit.node;
  const read = (texture, ...how) =>
    texture ? sample(texture, placed(texture, hit.at(uvName(texture))), ...how) : [1, 1, 1, 1];
  const color = hit.corners[0].color && material.vertexColors ? hit.at('color') : [1, 1, 1, 1];
  const texel = read(material.map, srgb, material.alphaMode !== 'opaque').slice(0, 3);
  const tint = mul(material.mapMix === undefined ? texel : grey(1), color);
  const occlusion = 1 + (read(material.occlusionMap)[0] - 1) * material.occlusionStrength;
  const [, rough, metal] = read(material.metallicRoughnessMap);
  return {
    hit,
    material,
    texel,
    occlusion,
    position: hit.at('position'),
    size: length(hit.edges[0]),
    normal: normalAt(hit, read),
    ambient: mul(material.ambient ?? material.diffuse, tint),
    diffuse: mul(material.diffuse, tint),
    specular: mul(material.specular, read(material.specularMap, srgb)),
    emissive: mul(material.emissive, read(material.emissiveMap, srgb)),
    shininess: material.shininess * read(material.shininessMap)[0],
    roughness: material.roughness * rough,
    metallic: material.metallic * metal,
    opacity: opacityAt(material, read, color[3]),
  };
}
