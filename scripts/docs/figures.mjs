// The scene file of each picture in docs/lighting.md and docs/environment.md. Paths are relative to examples/.

const BACKGROUND = '#12161d';
const RED = { diffuse: '#c8402a', specular: [0.8, 0.8, 0.8], shininess: 32 };
const SUN = { type: 'directional', direction: [0.8, -0.9, -0.75] };
const BALL = { mesh: { shape: 'sphere', radius: 1, segments: 128 } };
const COARSE_BALL = { mesh: { shape: 'sphere', radius: 1, segments: 16 }, rotation: [10, 3, 0] };
const TEAPOT = { mesh: 'teapot.obj', position: [-0.1, -0.58, 0], rotation: [14, -20, 0], scale: 1.3 };
const ROOM = { picture: 'assets/room.png', intensity: 5, visible: false };

/** One object under one directional light, with no tone mapping unless it is asked for. */
function object(material = {}, { node = BALL, render, ...scene } = {}) {
  return {
    camera: { position: [0, 0, 6], target: [0, 0, 0], fov: 23 },
    background: BACKGROUND,
    ambient: [0.08, 0.08, 0.08],
    lights: [SUN],
    nodes: [{ ...node, material: { ...RED, ...material } }],
    render: { shadows: false, toneMapping: 'none', ...render },
    ...scene,
  };
}

/** A floor under one light. */
function floor(light, { material, nodes = [], render, ...scene } = {}) {
  const paint = { model: 'lambert', diffuse: [0.62, 0.6, 0.56], ...material };
  return {
    camera: { position: [0, 5, 7], target: [0, 0, 0], fov: 36 },
    background: BACKGROUND,
    ambient: [0.015, 0.018, 0.025],
    lights: [light],
    nodes: [{ mesh: { shape: 'plane', size: 60 }, material: paint }, ...nodes],
    render: { toneMapping: 'none', ...render },
    ...scene,
  };
}

const terms = (...shown) =>
  object({ emissive: [0.006, 0.01, 0.04] }, { ambient: [0.14, 0.14, 0.14], render: { terms: shown } });

const lamp = (changes) => floor({ type: 'point', position: [0, 1, 0], intensity: 1.5, ...changes });

const spot = (changes) =>
  floor({ type: 'spot', position: [0, 3, 0], attenuation: [1, 0, 0], intensity: 1.3, angle: 36, ...changes });

/** A varnished ball on a floor, which shows a light's shape and its shadow. */
const catchlight = (light) =>
  floor(light, {
    nodes: [
      {
        ...BALL,
        position: [0, 0.6, 0],
        scale: 0.6,
        material: { model: 'ggx', diffuse: '#701810', roughness: 0.05, ior: 2 },
      },
    ],
    camera: { position: [0.6, 2.2, 4], target: [0.2, 0.4, 0], fov: 26 },
    render: { toneMapping: 'neutral' },
  });

/** A glossy floor with a low light ahead, where the two highlights differ most. */
const grazing = (model) =>
  floor(
    { type: 'point', position: [0, 1.3, -6], attenuation: [1, 0, 0], color: '#ffe2b8' },
    {
      material: { model, diffuse: '#27476b', specular: [1, 1, 1], shininess: 60 },
      camera: { position: [0, 1.6, 6], target: [0, 0.2, 0], fov: 36 },
    },
  );

const facingPanel = (viewer) =>
  object(
    { shininess: 400, specular: [0.4, 0.4, 0.4] },
    {
      node: { mesh: { shape: 'plane', size: [2.6, 1.9] }, rotation: [90, 0, 0] },
      lights: [{ type: 'directional', direction: [0.07, -0.05, -1] }],
      render: { viewer },
    },
  );

const GLAZE = { model: 'ggx', diffuse: '#d9734e', roughness: 0.25 };
const BOARDS = {
  mesh: { shape: 'plane', size: 8 },
  material: { model: 'ggx', diffuse: [1, 1, 1], map: 'assets/wood.jpg' },
};

/** A model on its own, as the command shows it. */
const product = (material) => ({
  background: '#c9ccd2',
  nodes: [{ mesh: 'teapot.obj', material }],
  render: { ground: true },
});

const underSky = (shadows) => ({
  camera: { position: [1.4, 1.9, 4.6], target: [0.1, 0.3, 0], fov: 28 },
  sky: { sun: [-0.7, 0.55, 0.45] },
  nodes: [
    { mesh: { shape: 'plane', size: 14 }, material: { model: 'ggx', diffuse: '#c9bba4', roughness: 0.8 } },
    { mesh: 'teapot.obj', position: [-0.35, 0, -0.2], material: { ...GLAZE, diffuse: '#f1eee8' } },
    {
      mesh: { shape: 'sphere', radius: 0.33 },
      position: [0.85, 0.33, 0.6],
      material: { model: 'ggx', diffuse: '#f2f2f2', metallic: 1, roughness: 0.08 },
    },
  ],
  render: { shadows },
});

const stillLife = (render) =>
  floor(
    { ...SUN, direction: [0.9, -0.8, -0.35], intensity: 1.2 },
    {
      ambient: [0.16, 0.18, 0.24],
      camera: { position: [0.6, 3.2, 6], target: [0.45, 0.4, 0], fov: 30 },
      nodes: [{ mesh: 'teapot.obj', scale: 1.4, material: RED }],
      render,
    },
  );

const pane = (diffuse, turn) => ({
  mesh: { shape: 'plane', size: [2.4, 1.5] },
  rotation: [-90 + 16, 0, turn],
  material: { model: 'unlit', diffuse, opacity: 0.5 },
});

const overexposed = (toneMapping) =>
  object({ diffuse: '#e08a2c', shininess: 20 }, { lights: [{ ...SUN, intensity: 3 }], render: { toneMapping } });

const ggx = (material) => object({ model: 'ggx', ...material }, { sky: ROOM, render: { toneMapping: 'neutral' } });

const TILES = { picture: 'assets/tile.png', scale: [8, 4] };
const PLATES = { picture: 'assets/plates-bump.png', scale: [4, 2] };
const WHITE = [0.75, 0.75, 0.75];

export const FIGURES = {
  'term-emissive': terms('emissive'),
  'term-ambient': terms('ambient'),
  'term-diffuse': terms('diffuse'),
  'term-specular': terms('specular'),
  'term-sum': terms('emissive', 'ambient', 'diffuse', 'specular'),

  'model-blinn-phong': object({ model: 'blinn-phong' }),
  'model-phong': object({ model: 'phong' }),
  'model-lambert': object({ model: 'lambert' }),
  'model-unlit': object({ model: 'unlit' }),
  'grazing-blinn-phong': grazing('blinn-phong'),
  'grazing-phong': grazing('phong'),
  'shininess-8': object({ shininess: 8 }),
  'shininess-64': object({ shininess: 64 }),
  'shininess-512': object({ shininess: 512 }),

  'falloff-none': lamp({ attenuation: [1, 0, 0] }),
  'falloff-square': lamp({}),
  'falloff-range': lamp({ range: 2.6 }),
  'cone-hard': spot({}),
  'cone-exponent': spot({ exponent: 20 }),
  'cone-inner': spot({ innerAngle: 26 }),

  'size-sun': catchlight({ type: 'directional', direction: [2, -3, -2], angularRadius: 12 }),
  'size-bulb': catchlight({ type: 'point', position: [-1.8, 3, 2], radius: 0.45, intensity: 16 }),
  'size-rectangle': catchlight({
    type: 'rectangle',
    position: [-1.8, 3, 2],
    direction: [1.8, -2.6, -2],
    width: 2.4,
    height: 1.4,
    intensity: 16,
  }),

  'shading-flat': object({ shading: 'flat', shininess: 64 }, { node: COARSE_BALL }),
  'shading-vertex': object({ shading: 'vertex', shininess: 64 }, { node: COARSE_BALL }),
  'shading-pixel': object({ shading: 'pixel', shininess: 64 }, { node: COARSE_BALL }),
  'viewer-local': facingPanel('local'),
  'viewer-infinite': facingPanel('infinite'),

  'map-multiply': object({ diffuse: WHITE, map: TILES }),
  'map-mix': object({ diffuse: WHITE, map: TILES, mapMix: 0.3 }),
  'map-bump': object({ bumpMap: PLATES, bumpScale: 2 }),

  'shadows-off': stillLife({ shadows: false }),
  'shadows-on': stillLife({ shadows: true }),
  transparency: object({}, { nodes: [pane('#ff5030', 32), pane('#30a0ff', -32)] }),
  reflection: object({}, { sky: ROOM, nodes: [{ ...TEAPOT, material: 'gold' }], render: { toneMapping: 'neutral' } }),

  'ggx-plastic': ggx({ roughness: 0.3 }),
  'ggx-metal': ggx({ metallic: 1, roughness: 0.15, diffuse: '#f9b08a' }),
  'ggx-rough-metal': ggx({ metallic: 1, roughness: 0.55, diffuse: '#f9b08a' }),
  ...Object.fromEntries(['velvet', 'car-paint', 'brushed-steel'].map((name) => [`named-${name}`, product(name)])),
  'named-glass': {
    ...product('glass'),
    camera: { position: [2.2, 2, 3.4], target: [0.05, 0.35, 0], fov: 26 },
    nodes: [{ mesh: 'teapot.obj', material: { base: 'glass', thickness: 0.3, diffuse: '#e4f6ee' } }, BOARDS],
    render: {},
  },
  ...Object.fromEntries(
    ['studio', 'soft', 'dramatic', 'outdoor'].map((rig) => [`rig-${rig}`, { ...product(GLAZE), rig }]),
  ),
  ground: { ...product('porcelain'), background: '#ffffff' },
  'ground-mirror': { ...product('car-paint'), render: { ground: true, groundReflection: 0.3 } },
  'sky-open': underSky(false),
  'sky-occluded': underSky(true),
  toon: object({ model: 'toon', shininess: 60 }, { node: TEAPOT, ambient: [0.18, 0.18, 0.3] }),
  gooch: object(
    { model: 'gooch', diffuse: [0.6, 0.25, 0.1] },
    { node: TEAPOT, ambient: [0, 0, 0], lights: [{ ...SUN, direction: [1, -0.7, -0.2] }] },
  ),

  'tone-none': overexposed('none'),
  'tone-neutral': overexposed('neutral'),
  'space-none': object({}, { render: { colorSpace: 'none' } }),
};
