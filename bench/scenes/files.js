// Writes a mesh as each kind of model file.
import { writeFileSync } from 'node:fs';
import { Document, NodeIO } from '@gltf-transform/core';
import { EXTMeshoptCompression, KHRDracoMeshCompression, KHRTextureBasisu } from '@gltf-transform/extensions';
import draco from 'draco3dgltf';
import { MeshoptEncoder } from 'meshoptimizer';

const STL = { header: 80, start: 84, record: 50, normal: 12 };

/** A line of text for each run of `size` numbers. */
function rows(numbers, size, format) {
  const lines = [];
  for (let at = 0; at < numbers.length; at += size) lines.push(format(numbers.subarray(at, at + size), at));
  return `${lines.join('\n')}\n`;
}

const decimals = (numbers) => Array.from(numbers, (number) => number.toFixed(6)).join(' ');
const vertexOf = (numbers, index) => numbers.subarray(3 * index, 3 * index + 3);

function obj({ positions, normals, indices }) {
  const corner = (index) => (normals ? `${index + 1}//${index + 1}` : index + 1);
  return [
    rows(positions, 3, (position) => `v ${decimals(position)}`),
    normals ? rows(normals, 3, (normal) => `vn ${decimals(normal)}`) : '',
    rows(indices, 3, (face) => `f ${Array.from(face, corner).join(' ')}`),
  ].join('');
}

function plyHeader(format, { positions, indices }) {
  const properties = ['x', 'y', 'z', 'nx', 'ny', 'nz'].map((name) => `property float ${name}`);
  const faces = [`element face ${indices.length / 3}`, 'property list uchar int vertex_indices'];
  const vertices = [`element vertex ${positions.length / 3}`, ...properties];
  return ['ply', `format ${format} 1.0`, ...vertices, ...faces, 'end_header\n'].join('\n');
}

function textPly(mesh) {
  const vertex = (position, at) => `${decimals(position)} ${decimals(vertexOf(mesh.normals, at / 3))}`;
  const face = (corners) => `3 ${corners.join(' ')}`;
  return plyHeader('ascii', mesh) + rows(mesh.positions, 3, vertex) + rows(mesh.indices, 3, face);
}

function binaryPly(mesh) {
  const { positions, normals, indices } = mesh;
  const body = Buffer.alloc(2 * positions.byteLength + indices.byteLength + indices.length / 3);
  let at = 0;
  for (let vertex = 0; vertex < positions.length / 3; vertex++) {
    for (const part of [...vertexOf(positions, vertex), ...vertexOf(normals, vertex)]) at = body.writeFloatLE(part, at);
  }
  for (let corner = 0; corner < indices.length; corner++) {
    if (corner % 3 === 0) at = body.writeUInt8(3, at);
    at = body.writeInt32LE(indices[corner], at);
  }
  return Buffer.concat([Buffer.from(plyHeader('binary_little_endian', mesh)), body]);
}

function textStl({ positions, normals, indices }) {
  const facet = (face) => {
    const corners = Array.from(face, (index) => `vertex ${decimals(vertexOf(positions, index))}\n`).join('');
    return `facet normal ${decimals(vertexOf(normals, face[0]))}\nouter loop\n${corners}endloop\nendfacet`;
  };
  return `solid ball\n${rows(indices, 3, facet)}endsolid ball\n`;
}

/** Its facets have zero normals, which readers then work out. */
function binaryStl({ positions, indices }) {
  const count = indices.length / 3;
  const bytes = Buffer.alloc(STL.start + count * STL.record);
  bytes.writeUInt32LE(count, STL.header);
  for (let face = 0; face < count; face++) {
    let at = STL.start + face * STL.record + STL.normal;
    for (const index of vertexOf(indices, face)) {
      for (const part of vertexOf(positions, index)) at = bytes.writeFloatLE(part, at);
    }
  }
  return bytes;
}

export function addAccessor(document, type, array) {
  const buffer = document.getRoot().listBuffers()[0] ?? document.createBuffer();
  return document.createAccessor().setType(type).setArray(array).setBuffer(buffer);
}

/** A glTF document with a node for each of `meshes`. A mesh may name a glTF primitive `mode`. */
export function gltfOf(meshes) {
  const document = new Document();
  const scene = document.createScene();
  const material = document.createMaterial().setBaseColorFactor([0.8, 0.5, 0.3, 1]).setMetallicFactor(0);
  for (const { positions, normals, uvs, indices, mode } of meshes) {
    const primitive = document.createPrimitive().setMaterial(material);
    primitive.setAttribute('POSITION', addAccessor(document, 'VEC3', positions));
    if (normals) primitive.setAttribute('NORMAL', addAccessor(document, 'VEC3', normals));
    if (uvs) primitive.setAttribute('TEXCOORD_0', addAccessor(document, 'VEC2', uvs));
    if (indices) primitive.setIndices(addAccessor(document, 'SCALAR', indices));
    if (mode !== undefined) primitive.setMode(mode);
    scene.addChild(document.createNode().setMesh(document.createMesh().addPrimitive(primitive)));
  }
  document.getRoot().setDefaultScene(scene);
  return document;
}

export const glbOf = (document) => new NodeIO().writeBinary(document);

/** A mesh whose colours come from the bytes of a KTX2 file. */
export function ktx2Glb(mesh, bytes) {
  const document = gltfOf([mesh]);
  document.createExtension(KHRTextureBasisu).setRequired(true);
  const [material] = document.getRoot().listMaterials();
  material.setBaseColorTexture(document.createTexture().setImage(bytes).setMimeType('image/ktx2'));
  return new NodeIO().registerExtensions([KHRTextureBasisu]).writeBinary(document);
}

async function compressedGlb(mesh, extension, dependencies) {
  const document = gltfOf([mesh]);
  document.createExtension(extension).setRequired(true);
  return new NodeIO().registerExtensions([extension]).registerDependencies(dependencies).writeBinary(document);
}

/** By the end of a file's name. */
export const WRITERS = {
  obj,
  stl: binaryStl,
  'text.stl': textStl,
  ply: binaryPly,
  'text.ply': textPly,
  glb: (mesh) => glbOf(gltfOf([mesh])),
  'draco.glb': async (mesh) =>
    compressedGlb(mesh, KHRDracoMeshCompression, { 'draco3d.encoder': await draco.createEncoderModule() }),
  'meshopt.glb': async (mesh) => {
    await MeshoptEncoder.ready;
    return compressedGlb(mesh, EXTMeshoptCompression, { 'meshopt.encoder': MeshoptEncoder });
  },
};

/** Writes `stem`.`kind`, and gives its path. */
export async function writeModel(stem, kind, mesh) {
  const path = `${stem}.${kind}`;
  writeFileSync(path, await WRITERS[kind]({ ...mesh, uvs: undefined }));
  return path;
}
