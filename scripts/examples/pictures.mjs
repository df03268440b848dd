// Each picture is a function from (u, v), which start at the top left, to a grey or an sRGB colour from 0 to 1.
import sharp from 'sharp';

const TURN = 2 * Math.PI;

const fraction = (x) => x - Math.floor(x);
const mix = (a, b, share) => (Array.isArray(a) ? a.map((part, i) => mix(part, b[i], share)) : a + (b - a) * share);

function smoothstep(from, to, x) {
  const share = Math.min(Math.max((x - from) / (to - from), 0), 1);
  return share * share * (3 - 2 * share);
}

/** A repeatable number from 0 to 1 for each cell. */
function hash(column, row) {
  return fraction(Math.sin(column * 127.1 + row * 311.7 + 1) * 43758.5453);
}

/** Smooth noise from 0 to 1 that tiles, with that many cells each way. */
function noise(u, v, columns, rows = columns) {
  const [x, y] = [fraction(u) * columns, fraction(v) * rows];
  const at = (right, down) => hash((Math.floor(x) + right) % columns, (Math.floor(y) + down) % rows);
  const [across, down] = [x, y].map((value) => smoothstep(0, 1, fraction(value)));
  return mix(mix(at(0, 0), at(1, 0), across), mix(at(0, 1), at(1, 1), across), down);
}

/** The distance to the nearest edge of a cell, in cells. */
function fromEdge(x, y) {
  return 0.5 - Math.max(Math.abs(fraction(x) - 0.5), Math.abs(fraction(y) - 0.5));
}

/** A blue and white tile: a flower in the middle, and a quarter of a ring in each corner. */
function tile(u, v) {
  const [x, y] = [u - 0.5, v - 0.5];
  const radius = Math.hypot(x, y);
  const petal = 0.17 + 0.15 * Math.abs(Math.cos(4 * Math.atan2(y, x)));
  const fromCorner = Math.hypot(0.5 - Math.abs(x), 0.5 - Math.abs(y));
  const inside = (distance) => smoothstep(0.004, -0.004, distance);
  const blue = Math.max(inside(radius - petal), inside(Math.abs(fromCorner - 0.27) - 0.025), inside(fromCorner - 0.19));
  const glaze = mix([0.97, 0.95, 0.9], [0.1, 0.25, 0.62], blue * (1 - inside(Math.abs(radius - 0.11) - 0.015)));
  return mix(glaze, [0.95, 0.68, 0.18], Math.max(inside(radius - 0.07), inside(fromCorner - 0.08)));
}

const STUDS = 4;
const fromStud = (u, v) => Math.hypot(fraction(u * STUDS) - 0.5, fraction(v * STUDS) - 0.5);

/** Bevelled plates, each with a round stud. */
function plateHeight(u, v) {
  const stud = Math.max(1 - (fromStud(u, v) / 0.24) ** 2, 0);
  return 0.4 * smoothstep(0, 0.08, fromEdge(u * STUDS, v * STUDS)) + 0.6 * stud;
}

/** Every other plate is dull, but for its stud. */
function platePolish(u, v) {
  const polished = (Math.floor(u * STUDS) + Math.floor(v * STUDS)) % 2;
  return mix(0.25, 1, Math.max(polished, smoothstep(0.25, 0.23, fromStud(u, v))));
}

/** Courses of worn flagstones. */
function stoneHeight(u, v) {
  const row = Math.floor(v * 8);
  const along = fraction(u + hash(row, 3)) * 4;
  const joint = Math.min(0.5 - Math.abs(fraction(v * 8) - 0.5), 2 * (0.5 - Math.abs(fraction(along) - 0.5)));
  const face = 0.55 + 0.25 * hash(Math.floor(along), row) + 0.14 * noise(u, v, 24) + 0.06 * noise(u, v, 64);
  return mix(0.15, face, smoothstep(0.005, 0.08, joint));
}

/** The grain runs along u. */
function wood(u, v) {
  const rings = 0.5 + 0.5 * Math.sin(TURN * (9 * v + 1.6 * noise(u, v, 2, 5) + 0.3 * noise(u, v, 6, 14)));
  const grain = 0.4 * rings ** 2 + 0.4 * noise(u, v, 8, 140) + 0.2 * noise(u, v, 2, 7);
  return mix([0.62, 0.42, 0.25], [0.36, 0.21, 0.11], grain);
}

/** A dim room with windows and a skylight, for things to mirror. It is equirectangular, like the sky below. */
function room(u, v) {
  const pane = (centerU, centerV, halfWidth, halfHeight) =>
    smoothstep(0.003, -0.003, Math.max(Math.abs(u - centerU) - halfWidth, (Math.abs(v - centerV) - halfHeight) / 2));
  const daylight = 0.5 + 0.5 * Math.cos(TURN * (u - 0.11));
  const panels = smoothstep(0.35, 0.65, noise(u, v, 18, 1));
  const wall = mix([0.07, 0.07, 0.08], [0.44, 0.42, 0.4], (0.25 + 0.75 * daylight ** 2) * mix(0.45, 1, panels));
  const floor = mix(
    [0.05, 0.04, 0.04],
    [0.44, 0.36, 0.28],
    smoothstep(0.54, 0.8, v) * mix(0.6, mix(0.35, 1, daylight), Math.sin(Math.PI * v) ** 2),
  );
  const inside = mix(mix([0.34, 0.33, 0.32], wall, smoothstep(0.16, 0.22, v)), floor, smoothstep(0.56, 0.57, v));
  const left = [0.08, 0.14].flatMap((x) => [0.31, 0.45].map((y) => pane(x, y, 0.027, 0.064)));
  const others = [pane(0.76, 0.42, 0.022, 0.13), pane(0.83, 0.42, 0.022, 0.13), pane(0.9, 0.1, 0.1, 0.04)];
  return mix(mix(inside, [1, 0.97, 0.9], Math.max(...left)), [0.6, 0.68, 0.8], Math.max(...others));
}

/** From 0 to 1, with detail at several scales. */
function roughNoise(u, v, columns, rows) {
  const octaves = [1, 2, 4, 8].map((scale) => noise(u, v, columns * scale, rows * scale) / scale);
  return octaves.reduce((sum, octave) => sum + octave) / 1.875;
}

/** Each pair is the colour away from the sun or moon, and towards it. Angles are degrees. */
const DUSK = {
  zenith: [0.02, 0.03, 0.1],
  high: [
    [0.1, 0.12, 0.3],
    [0.26, 0.22, 0.46],
  ],
  horizon: [
    [0.3, 0.22, 0.4],
    [1, 0.56, 0.34],
  ],
  cloud: [
    [0.2, 0.16, 0.32],
    [1, 0.56, 0.48],
  ],
  haze: [0.3, 0.22, 0.42],
  disc: { elevation: 2.6, color: [1, 0.97, 0.86], glow: [1, 0.92, 0.76] },
};

const MOONLIGHT = {
  zenith: [0.02, 0.04, 0.12],
  high: [
    [0.06, 0.1, 0.24],
    [0.1, 0.15, 0.34],
  ],
  horizon: [
    [0.12, 0.19, 0.38],
    [0.2, 0.32, 0.56],
  ],
  cloud: [
    [0.1, 0.14, 0.28],
    [0.34, 0.42, 0.64],
  ],
  haze: [0.12, 0.18, 0.38],
  disc: { elevation: 14, color: [1, 1, 1], glow: [0.42, 0.52, 0.76] },
};

/** A sky over misty hills. The sun or moon stands towards -Z, in the middle of the picture. */
function landscape({ zenith, high, horizon, cloud, haze, disc }, u, v) {
  const elevation = 90 - 180 * v;
  const bearing = 360 * (u - 0.5);
  const ahead = Math.exp(-((bearing / 48) ** 2));
  const height = Math.max(elevation, 0);
  const above = mix(zenith, mix(...high, ahead), Math.exp(-height / 20));
  const low = mix(...horizon, ahead);
  const clear = mix(above, low, Math.exp(-height / mix(5, 7, ahead)));
  const cover = smoothstep(0.5, 0.8, roughNoise(u, v + 0.01 * noise(u, v, 9), 12, 56)) * smoothstep(3, 8, height);
  const cloudy = mix(clear, mix(...cloud, ahead * Math.exp(-height / 24)), 0.8 * cover);
  const fromDisc = Math.hypot(bearing, elevation - disc.elevation);
  const sky = mix(mix(cloudy, disc.glow, 0.8 * Math.exp(-fromDisc / 4.5)), disc.color, smoothstep(1.4, 0.8, fromDisc));
  const ridges = [1.4, -0.4, -2.2].map((level, i) => level + 5 * (roughNoise(u, i / 3, 14 + 3 * i, 3) - 0.5));
  return ridges.reduce((behind, ridge, i) => {
    const hill = mix([0.03, 0.03, 0.08], mix(low, haze, 0.45), 0.62 / (1 + i) ** 1.2);
    const glowing = mix(hill, disc.glow, 0.55 * Math.exp(-fromDisc / 6));
    return mix(behind, glowing, smoothstep(0.12, -0.12, elevation - ridge));
  }, sky);
}

export const PICTURES = {
  'tile.png': { width: 256, height: 256, colorAt: tile },
  'plates-bump.png': { width: 512, height: 512, colorAt: plateHeight },
  'plates-specular.png': { width: 512, height: 512, colorAt: platePolish },
  'stone.png': { width: 512, height: 512, colorAt: stoneHeight },
  'wood.jpg': { width: 1024, height: 512, colorAt: wood },
  'dusk.jpg': { width: 2048, height: 1024, colorAt: (u, v) => landscape(DUSK, u, v) },
  'moonlight.jpg': { width: 2048, height: 1024, colorAt: (u, v) => landscape(MOONLIGHT, u, v) },
  'room.png': { width: 1024, height: 512, colorAt: room },
};

export async function paint({ width, height, colorAt }, path) {
  const values = Array.from({ length: width * height }, (_, i) =>
    colorAt(((i % width) + 0.5) / width, (Math.floor(i / width) + 0.5) / height),
  );
  const channels = Array.isArray(values[0]) ? 3 : 1;
  const data = Uint8ClampedArray.from(values.flat(), (value) => value * 255);
  const picture = sharp(data, { raw: { width, height, channels } }).toColourspace(channels === 1 ? 'b-w' : 'srgb');
  await (path.endsWith('.jpg')
    ? picture.jpeg({ quality: 92, chromaSubsampling: '4:4:4' })
    : picture.png({ compressionLevel: 9 })
  ).toFile(path);
}
