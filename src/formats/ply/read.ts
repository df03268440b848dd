import { type Material, Node, Texture, type Topology } from '../../scene/index.ts';
import { CORNERS, countUp } from '../../scene/mesh.ts';
import { readable } from '../byte-text.ts';
import type { LoadContext, Model, SourceFile } from '../context.ts';
import { corrupt } from '../faults.ts';
import { paintedMaterial } from '../geometry/colors.ts';
import { warnOfZeroes } from '../geometry/damage.ts';
import { ABSENT, Geometry, type Runs } from '../geometry/geometry.ts';
import { normalize } from '../geometry/normals.ts';
import { BAD_COORDINATE, firstBadVertex, isBadVertex, place } from '../geometry/origin.ts';
import { numberTriples } from '../geometry/triples.ts';
import { fileNode } from '../names.ts';
import { PictureCache } from '../pictures/cache.ts';
import { type Body, readBody } from './body.ts';
import { readHeader } from './header.ts';
import type { Faces } from './primitives.ts';

/** Reads a PLY file, text or binary. One without faces or edges is a cloud of points. */
export async function readPly(file: SourceFile, context: LoadContext): Promise<Model> {
  const header = await readHeader(file);
  for (const path of header.textures) file.mentions?.(path);
  const body = await readBody(file, header, context);
  const { vertices, faces } = body;
  const hasUvs = vertices.uvs !== undefined || Boolean(faces?.uvs.length);
  const textured = hasUvs ? await readTextures(file, header.textures, context) : [];
  // MeshLab saves colours beside a texture, and means the texture.
  const colors = textured.some(Boolean) ? undefined : vertices.colors?.decode();
  const primitives = primitivesOf(body, file.name);
  const count = primitives.reduce((sum, [topology, indices]) => sum + indices.length / CORNERS[topology], 0);
  context.budget.check('triangles', count, `${file.name}: its meshes`);
  const placed = place(vertices.positions.values, primitives[0][1]);

  const root = fileNode(file);
  for (const [topology, indices] of primitives) {
    if (topology === 'triangles' && header.encoding !== 'ascii')
      warnOfZeroes(vertices.positions.values, indices, file.name, context);
    const geometry = new Geometry(placed, indices, topology, context);
    const ownFaces = indices.buffer === faces?.indices.array.buffer ? faces : undefined;
    Object.assign(geometry.arrays, { colors, uvs: vertices.uvs?.values });
    if (ownFaces) await recut(ownFaces, geometry, context);
    await setNormals(geometry, vertices.normals?.values);
    if (ownFaces) await setFaceValues(ownFaces, geometry, textured.some(Boolean));
    const plain = geometry.arrays.colors && paintedMaterial();
    const byTexture: Iterable<[number, Runs]> = ownFaces?.runs.size ? ownFaces.runs : [[0, [0, indices.length]]];
    context.budget.spendOnNodes(ownFaces?.runs.size || 1, `the parts of ${file.name}`);
    for (const [texture, runs] of byTexture) {
      root.add(
        new Node({ name: root.name, mesh: geometry.extract(root.name, runs), material: textured[texture] ?? plain }),
      );
    }
  }
  return { root, up: 'y' };
}

/** A material for each texture that can be had. */
function readTextures(file: SourceFile, paths: string[], context: LoadContext): Promise<(Material | undefined)[]> {
  const pictures = new PictureCache(context);
  const read = async (path: string): Promise<Material | undefined> => {
    const picture = await pictures.get(file.sibling(path));
    const name = readable(path);
    return picture && paintedMaterial().set({ name, map: new Texture(picture, { name }) });
  };
  return Promise.all(paths.map(read));
}

function primitivesOf({ vertices, faces, strips, edges }: Body, name: string): [Topology, Uint32Array][] {
  const points = vertices.positions.values;
  const hasBadVertex = firstBadVertex(points) >= 0;
  const primitives: [Topology, Uint32Array][] = [];
  for (const source of [faces, strips, edges]) {
    const indices = source?.indices.view();
    const bad = hasBadVertex ? indices?.find((vertex) => isBadVertex(points, vertex)) : undefined;
    if (bad !== undefined) throw corrupt(name, `vertex ${bad}`, BAD_COORDINATE);
    if (indices?.length) primitives.push([source === edges ? 'lines' : 'triangles', indices]);
  }
  if (primitives.length > 0) return primitives;
  // A depth camera writes NaN where it saw nothing.
  const all = countUp(points.length / 3);
  const seen = hasBadVertex ? all.filter((vertex) => !isBadVertex(points, vertex)) : all;
  if (seen.length === 0) throw corrupt(name, 'vertex 0', BAD_COORDINATE);
  return [['points', seen]];
}

function recut(faces: Faces, { arrays, indices }: Geometry, context: LoadContext): Promise<void> {
  return faces.polygons.recut(arrays.positions, indices, faces.uvKeys.length > 0 ? [faces.uvKeys.view()] : [], context);
}

async function setNormals(geometry: Geometry, normals: Float32Array | undefined): Promise<void> {
  if (geometry.topology === 'triangles') await geometry.setNormals(normals);
  else if (geometry.topology === 'points' && normals && normalize(normals).includes(1))
    geometry.arrays.normals = normals;
}

/** In a regular mesh of triangles. */
const VERTICES_PER_CORNER = 1 / 6;

/**
 * Each face repeats its values, here of 2 or 4 numbers each. Pointing the keys of equal ones at one entry means that
 * only the vertices on seams are copied.
 */
function sharedKeys(values: Float32Array, size: number, keys: Uint32Array): Uint32Array {
  const bits = new Int32Array(values.buffer, values.byteOffset, values.length);
  const count = values.length / size;
  let numbers: Uint32Array = new Uint32Array(count);
  for (let part = 0; part < size; part += 2) {
    const soFar = numbers;
    numbers = numberTriples(count, VERTICES_PER_CORNER, (entry, triple, at) => {
      triple[at] = soFar[entry];
      triple[at + 1] = bits[entry * size + part];
      triple[at + 2] = bits[entry * size + part + 1];
    });
  }
  const entries = new Uint32Array(count);
  for (let entry = 0; entry < count; entry++) entries[numbers[entry]] = entry;
  for (let i = 0; i < keys.length; i++) if (keys[i] !== ABSENT) keys[i] = entries[numbers[keys[i]]];
  return keys;
}

async function setFaceValues(faces: Faces, geometry: Geometry, isTextured: boolean): Promise<void> {
  const uvs = faces.uvs.view();
  if (uvs.length > 0) await geometry.setByCorner('uvs', uvs, sharedKeys(uvs, 2, faces.uvKeys.view()));
  // Where vertices and faces both have colours, one set is usually a blank default.
  const vertexColors = geometry.arrays.colors;
  if (faces.colors && !isTextured && !vertexColors?.some((value, i) => value !== vertexColors[i % 4])) {
    const colors = faces.colors.decode();
    await geometry.setByCorner('colors', colors, sharedKeys(colors, 4, faces.colorKeys.view()));
  }
}
