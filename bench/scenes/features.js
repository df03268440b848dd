// A scene file for each feature. `scene(count, save)` makes it with `count` of the `unit` that the feature's cost follows,
// and `save(name, bytes)` puts a file beside it and gives the name.
import { Primitive } from '@gltf-transform/core';
import { addAccessor, glbOf, gltfOf } from './files.js';
import { ball, cube } from './geometry.js';
import { pictureFile } from './pictures.js';

const SUN = { type: 'directional', direction: [-0.6, -0.7, -0.4] };
const LAMP = { position: [1, 4, 2], intensity: 20 };
const FLOOR = { mesh: { shape: 'plane', size: 12 }, position: [0, -1, 0] };

const sphere = (triangles, radius = 1) => ({ shape: 'sphere', radius, segments: Math.round(Math.sqrt(triangles)) });

/** A ball on a floor under the sun, with no shadows, unless `changes` say otherwise. */
export function stage({ triangles = 10_000, material = {}, render, ...changes } = {}) {
  return {
    camera: { position: [0, 1.5, 4], target: [0, 0, 0] },
    ambient: [0.1, 0.1, 0.1],
    lights: [SUN],
    nodes: [
      { mesh: sphere(triangles), material },
      { ...FLOOR, material },
    ],
    render: { size: [1280, 720], shadows: false, ...render },
    ...changes,
  };
}

const byTriangles = (usual, scene) => ({ unit: 'triangles', usual, scene });

const shadowsOf = (light) =>
  byTriangles(30_000, (triangles) => stage({ triangles, lights: [light], render: { shadows: true } }));

function scatteredLights(count, light) {
  return [{ type: 'point', position: [0, 0, 0], ...light, repeat: { count, scatter: { position: [5, 0.8, 5] } } }];
}

const rangedLights = (pipeline) => ({
  unit: 'lights',
  usual: 100,
  scene: (count) =>
    stage({ lights: scatteredLights(count, { range: 1.2, intensity: 20 / count }), render: { pipeline } }),
});

/** Upright panes, the farthest first. */
function panes(count, size, material) {
  const repeat = { count, step: { position: [0, 0, 1 / count] } };
  return stage({ nodes: [{ mesh: { shape: 'plane', size }, material, rotation: [80, 0, 0], repeat }] });
}

async function withMaps(slots, texels, save) {
  const picture = save('map.jpg', await pictureFile('jpg', texels));
  return stage({ material: Object.fromEntries(slots.map((slot) => [slot, picture])) });
}

const withModel = async (document, save, changes) =>
  stage({ nodes: [{ mesh: save('model.glb', await glbOf(document)) }], ...changes });

/** A ball whose top follows a joint that an animation turns. */
function skinned(triangles) {
  const mesh = ball({ triangles });
  const document = gltfOf([mesh]);
  const [scene] = document.getRoot().listScenes();
  const [node] = scene.listChildren();
  const [primitive] = node.getMesh().listPrimitives();
  const weights = new Float32Array(2 * mesh.uvs.length);
  const joints = new Uint8Array(weights.length);
  for (let vertex = 0; vertex < weights.length / 4; vertex++) {
    const height = mesh.uvs[2 * vertex + 1];
    weights.set([1 - height, height], 4 * vertex);
    joints[4 * vertex + 1] = 1;
  }
  primitive.setAttribute('JOINTS_0', addAccessor(document, 'VEC4', joints));
  primitive.setAttribute('WEIGHTS_0', addAccessor(document, 'VEC4', weights));
  const [foot, head] = [document.createNode(), document.createNode()];
  scene.addChild(foot.addChild(head));
  node.setSkin(document.createSkin().addJoint(foot).addJoint(head));

  const sampler = document
    .createAnimationSampler()
    .setInput(addAccessor(document, 'SCALAR', Float32Array.of(0, 10)))
    .setOutput(addAccessor(document, 'VEC4', Float32Array.of(0, 0, 0, 1, 0, 0, 0.6, 0.8)));
  const channel = document.createAnimationChannel().setTargetNode(head).setTargetPath('rotation').setSampler(sampler);
  document.createAnimation().addSampler(sampler).addChannel(channel);
  return document;
}

/** No two share their vertices, so none can be instanced. */
function tinyMeshes(count) {
  const side = Math.ceil(Math.sqrt(count));
  const mesh = cube(2 / side);
  const shift = (i) => [(4 * (i % side)) / side - 2, 0, (4 * Math.floor(i / side)) / side - 2];
  const moved = (by) => ({ ...mesh, positions: mesh.positions.map((part, at) => part + by[at % 3]) });
  return gltfOf(Array.from({ length: count }, (_, i) => moved(shift(i))));
}

/** A ball has half as many vertices as triangles, and its vertices in order make a spiral. */
const vertices = (count, mode) => gltfOf([{ positions: ball({ triangles: 2 * count }).positions, mode }]);

export const DRAWN = {
  'plain surfaces': byTriangles(100_000, (triangles) => stage({ triangles })),
  'vertex shading': byTriangles(100_000, (triangles) => stage({ triangles, material: { shading: 'vertex' } })),
  'colour texture': { unit: 'texels', usual: 1e6, scene: (texels, save) => withMaps(['map'], texels, save) },
  'colour, normal and specular maps': {
    unit: 'texels',
    usual: 1e6,
    scene: (texels, save) => withMaps(['map', 'normalMap', 'specularMap'], texels, save),
  },
  'directional shadow': shadowsOf(SUN),
  'spot shadow': shadowsOf({ type: 'spot', ...LAMP, direction: [-1, -4, -2], angle: 40 }),
  'point shadow': shadowsOf({ type: 'point', ...LAMP }),
  transparency: { unit: 'layers', usual: 3, scene: (count) => panes(count, 1.5, { opacity: 0.3 }) },
  'heavy overdraw': { unit: 'layers', usual: 5, scene: (count) => panes(count, 4, {}) },
  'procedural sky': byTriangles(10_000, (triangles) => stage({ triangles, sky: {}, material: { reflectivity: 0.8 } })),
  'panorama sky': {
    unit: 'texels',
    usual: 500_000,
    scene: async (texels, save) =>
      stage({ sky: { picture: save('sky.hdr', await pictureFile('hdr', texels)) }, material: { reflectivity: 0.8 } }),
  },
  ggx: {
    unit: 'lights',
    usual: 2,
    scene: (count) =>
      stage({
        lights: scatteredLights(count, { position: [0, 3, 0], intensity: 20 / count }),
        material: { model: 'ggx' },
      }),
  },
  'ranged lights, forward': rangedLights('forward'),
  'ranged lights, deferred': rangedLights('deferred'),
  skinning: byTriangles(30_000, (triangles, save) => withModel(skinned(triangles), save)),
  points: {
    unit: 'points',
    usual: 30_000,
    scene: (count, save) => withModel(vertices(count, Primitive.Mode.POINTS), save),
  },
  lines: {
    unit: 'lines',
    usual: 30_000,
    scene: (count, save) => withModel(vertices(count, Primitive.Mode.LINE_STRIP), save),
  },
  'tiny meshes': { unit: 'meshes', usual: 1000, scene: (count, save) => withModel(tinyMeshes(count), save) },
  'camera inside the model': byTriangles(100_000, (triangles) =>
    stage({ nodes: [{ mesh: sphere(triangles, 5) }, FLOOR], lights: [{ type: 'point', ...LAMP }] }),
  ),
};
