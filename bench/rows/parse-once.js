// `node parse-once.js READER FILE` parses a file that is already in memory, and prints the time and the triangles.
import { readFileSync } from 'node:fs';

const [reader, path] = process.argv.slice(2);

const trianglesIn = ({ index, attributes }) => (index ?? attributes.position).count / 3;

/** Each loads its code, and gives a function that parses and another that counts. */
const READERS = {
  async catchlight() {
    const { loadScene, summarize } = await import('../../dist/node/index.js');
    return [(bytes) => loadScene(bytes, { name: path }), (scene) => summarize(scene).triangles];
  },
  async 'three.obj'() {
    const { OBJLoader } = await import('three/addons/loaders/OBJLoader.js');
    return [(bytes) => new OBJLoader().parse(bytes.toString()), (group) => trianglesIn(group.children[0].geometry)];
  },
  async 'three.text.ply'() {
    const { PLYLoader } = await import('three/addons/loaders/PLYLoader.js');
    return [(bytes) => new PLYLoader().parse(bytes.buffer), trianglesIn];
  },
};

const [parse, count] = await READERS[reader]();
const bytes = readFileSync(path);
const start = performance.now();
const parsed = await parse(bytes);
console.log(JSON.stringify({ ms: performance.now() - start, triangles: count(parsed) }));
