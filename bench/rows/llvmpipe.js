// Steady frames of the CPU backend against Mesa's llvmpipe, which osmesa.py drives.
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { mat4 } from 'gl-matrix';
import sharp from 'sharp';
import * as library from '../../dist/node/index.js';
import { buildScene } from '../scenes/build.js';
import { unit } from '../scenes/geometry.js';
import { AMBIENT, FADE, LENS, manyLights, SCENES, SHININESS, SPECULAR } from '../scenes/scenes.js';
import { contest } from '../support/contest.js';
import { execute } from '../support/processes.js';
import { BENCH, findProgram, Missing, remembered } from '../support/system.js';
import { elapsed, median, steady } from '../support/timing.js';

const [WIDTH, HEIGHT] = [1920, 1080];
const OSMESA = 'libOSMesa.so.8';

/** From this version on, llvmpipe is several times as fast with many lights. */
const FASTER_MESA = 25;
const CASES = [
  { name: 'lights-4', create: SCENES['lights-4'], target: () => 2 },
  { name: 'dense', create: SCENES.dense, target: () => 5 },
  { name: 'lights-256', create: () => manyLights(256, 1024), target: (mesa) => (mesa < FASTER_MESA ? 50 : 15) },
];

const BUILDS = {
  "the system's Mesa": {
    folders: () => ['/usr/lib', '/usr/lib64', ...readdirSync('/usr/lib').map((name) => join('/usr/lib', name))],
    install: 'sudo apt-get install libosmesa6',
  },
  'Mesa 25': {
    folders: () => [join(BENCH, 'mesa/lib')],
    install: 'micromamba create -y -p bench/mesa -c conda-forge mesalib=25.0',
  },
};

const VERTEX_SHADER = `#version 330
  layout(location = 0) in vec3 vertexPosition;
  layout(location = 1) in vec3 vertexNormal;
  uniform vec4 clip[4];
  out vec3 position, normal;
  void main() {
    position = vertexPosition;
    normal = vertexNormal;
    gl_Position = mat4(clip[0], clip[1], clip[2], clip[3]) * vec4(position, 1);
  }`;

/** Specialised for the scene's kind of light. A light's place has 1 / range^2 as its w. */
function fragmentShader(lights) {
  const [{ direction, range }] = lights;
  const fade = `
      float reachSquared = dot(l, l) * places[i].w;
      if (reachSquared >= 1.0) continue;
      float window = 1.0 - reachSquared * reachSquared;
      light *= window * window / (1.0 + ${FADE} * sqrt(reachSquared));`;
  return `#version 330
  uniform vec4 places[${lights.length}], colors[${lights.length}], eye, diffuse;
  in vec3 position, normal;
  out vec4 pixel;
  void main() {
    vec3 n = normalize(normal), v = normalize(eye.xyz - position), sum = ${AMBIENT} * diffuse.rgb;
    for (int i = 0; i < ${lights.length}; i++) {
      vec3 light = colors[i].rgb, l = places[i].xyz ${direction ? '' : '- position'};
      ${range ? fade : ''}
      ${direction ? '' : 'l = normalize(l);'}
      float facing = dot(n, l);
      if (facing <= 0.0) continue;
      sum += light * (facing * diffuse.rgb + ${SPECULAR} * pow(max(dot(n, normalize(l + v)), 0.0), ${SHININESS}.0));
    }
    pixel = vec4(mix(1.055 * pow(sum, vec3(1.0 / 2.4)) - 0.055, 12.92 * sum, lessThan(sum, vec3(0.0031308))), 1);
  }`;
}

/** Every object in world space, in one buffer, with one draw for each material. */
function flatten(groups) {
  const [vertices, indices, draws] = [[], [], []];
  for (const { mesh, places, color } of groups) {
    draws.push({ color, first: indices.length, count: places.length * mesh.indices.length });
    for (const place of places) {
      const base = vertices.length / 6;
      for (const index of mesh.indices) indices.push(base + index);
      for (let at = 0; at < mesh.positions.length; at += 3) {
        vertices.push(
          ...place.map((part, axis) => part + mesh.positions[at + axis]),
          ...mesh.normals.subarray(at, at + 3),
        );
      }
    }
  }
  return { vertices: Float32Array.from(vertices), indices: Uint32Array.from(indices), draws };
}

function writeJob(folder, { eye, lights, groups }, { timed }) {
  const { vertices, indices, draws } = flatten(groups);
  const projection = mat4.perspective([], (LENS.fov * Math.PI) / 180, WIDTH / HEIGHT, LENS.near, LENS.far);
  const placeOf = ({ position, direction, range }) => [
    ...(position ?? unit(direction).map((part) => -part)),
    range ? range ** -2 : 0,
  ];
  const uniforms = {
    clip: mat4.multiply([], projection, mat4.lookAt([], eye, [0, 0, 0], [0, 1, 0])),
    eye: [...eye, 1],
    places: lights.flatMap(placeOf),
    colors: lights.flatMap(({ color }) => [...color, 0]),
  };
  const shaders = { vertexShader: VERTEX_SHADER, fragmentShader: fragmentShader(lights) };
  const job = JSON.stringify({ size: [WIDTH, HEIGHT], ...shaders, uniforms, draws, timed });
  for (const [name, data] of Object.entries({ 'job.json': job, vertices, indices }))
    writeFileSync(join(folder, name), data);
}

async function timeMesa(build, folder) {
  const { folders, install } = BUILDS[build];
  const path = folders()
    .map((place) => join(place, OSMESA))
    .find(existsSync);
  if (!path) throw new Missing(build, install);
  const { stdout } = await execute([findProgram(['python3'], 'python3'), join(BENCH, 'rows/osmesa.py'), path, folder]);
  const { version, times } = JSON.parse(stdout);
  const raw = { width: WIDTH, height: HEIGHT, channels: 4 };
  const picture = await sharp(readFileSync(join(folder, 'pixels')), { raw })
    .flip()
    .removeAlpha()
    .png()
    .toBuffer();
  return { value: median(times), picture, version };
}

async function timeOurs(description, effort) {
  const renderer = await library.createRenderer({ backend: 'cpu', blocking: true });
  const { scene, setEye } = buildScene(library, description, { size: [WIDTH, HEIGHT], colorSpace: 'srgb' });
  const picture = await renderer.render(scene);
  const value = await steady(effort, () => {
    setEye(...description.eye);
    return elapsed(() => renderer.render(scene, { into: picture.data }));
  });
  renderer.dispose();
  return { value, picture: await library.encodePng(picture) };
}

export const llvmpipe = {
  title: 'Steady 1080p frames with 4x anti-aliasing on the CPU',
  async *lines(run) {
    for (const { name, create, target } of CASES.filter(({ name }) => run.wants(name))) {
      const description = create();
      const ours = remembered(() => timeOurs(description, run.effort));
      if (run.peers) writeJob(run.scratch, description, run.effort);
      for (const build of Object.keys(BUILDS)) {
        const theirs = remembered(() => timeMesa(build, run.scratch));
        // The target depends on the version. `contest` reports a failure.
        const { version } = run.peers ? await theirs().catch(() => ({})) : {};
        const peers = { [`llvmpipe ${version ?? ''}`]: theirs };
        yield contest(run, { name: `${name}, ${build}`, target: target(Number.parseInt(version, 10)), ours, peers });
      }
    }
  },
};
