import { type Material, Node, type Topology } from '../../scene/index.ts';
import { checkLimit } from '../../scene/limits.ts';
import { DEFAULT_MATERIAL } from '../../scene/material.ts';
import { CORNERS, countUp } from '../../scene/mesh.ts';
import type { LoadContext, Model, SourceFile } from '../context.ts';
import { corrupt } from '../faults.ts';
import { decodeColors, fullScaleOf, paintedMaterial } from '../geometry/colors.ts';
import { Geometry } from '../geometry/geometry.ts';
import { normalize } from '../geometry/normals.ts';
import { place } from '../geometry/origin.ts';
import { BY_ANGLE, FLAT } from '../kernels/layouts.ts';
import { fileNode } from '../names.ts';
import { signOfCutCloud, signOfCutFaces } from './damage.ts';
import { ObjParser } from './parse.ts';
import type { Section, Sections } from './sections.ts';
import { type Division, divideByTwins } from './two-sided.ts';

/** All the corners of one kind that share an object, a group and a material. */
interface Part {
  readonly section: Section;
  readonly geometry: Geometry;
  /** Its runs lie in `runs` from `start` to `end`. */
  runs: Uint32Array;
  start: number;
  end: number;
}

const NO_RUNS = new Uint32Array();

/** Reads a Wavefront OBJ file with its material libraries. Each object, group and material gets a node. */
export async function readObj(file: SourceFile, context: LoadContext): Promise<Model> {
  const parsed = new ObjParser(file, context);
  await parsed.parse();
  const parts = (await geometriesOf(parsed, file.name, context)).flatMap((geometry) => partsOf(geometry, parsed));
  checkLimit('nodes', parts.length, `the number of parts in ${file.name}`);
  context.budget.spendOnNodes(parts.length, `the parts of ${file.name}`);
  const materials = await materialsOf(parts, parsed, file, context);
  const painted = parsed.colors.length > 0 ? paintedMaterial() : undefined;
  const divisions = await divisionsOf(parts, parsed);
  const oneSided = new Map<Material | undefined, Material>();
  const root = fileNode(file);
  for (const part of parts) {
    const { section, geometry } = part;
    const name = section.group || section.object;
    const material = materials.get(section.material) ?? painted;
    const { single, twinned } = divisions.get(part) ?? { single: runsOf(part), twinned: NO_RUNS };
    if (single.length > 0) root.add(new Node({ name, mesh: geometry.extract(name, single), material }));
    if (twinned.length > 0) {
      if (!oneSided.has(material)) oneSided.set(material, (material ?? DEFAULT_MATERIAL).clone({ doubleSided: false }));
      root.add(new Node({ name, mesh: geometry.extract(name, twinned), material: oneSided.get(material) }));
    }
    await context.pause();
  }
  return { root, up: 'y' };
}

function runsOf({ runs, start, end }: Part): Uint32Array {
  return runs.subarray(start, end);
}

/** With one material, the two sides of a face look alike whichever is drawn, and no part is divided. */
async function divisionsOf(parts: Part[], { polygons, sections }: ObjParser): Promise<Map<Part, Division | undefined>> {
  const faces = parts.filter(({ geometry }) => geometry.topology === 'triangles');
  if (faces.every(({ section }) => section.material === faces[0].section.material)) return new Map();
  const divisions = await divideByTwins(faces[0].geometry, polygons, sections, faces.map(runsOf));
  return new Map(divisions.map((division, i) => [faces[i], division]));
}

async function materialsOf(
  parts: Part[],
  { libraries, colors }: ObjParser,
  file: SourceFile,
  context: LoadContext,
): Promise<Map<string | undefined, Material>> {
  const used = new Set(parts.flatMap(({ section }) => section.material ?? []));
  if (libraries.size === 0 && used.size === 0) return new Map();
  const { readMaterials } = await import('./materials.ts');
  return readMaterials({ file, libraries, used, hasVertexColors: colors.length > 0 }, context);
}

async function geometriesOf(parsed: ObjParser, name: string, context: LoadContext): Promise<Geometry[]> {
  const lists: Record<Topology, Uint32Array> = {
    triangles: parsed.positions.keys.view(),
    lines: parsed.lines.view(),
    points: parsed.points.view(),
  };
  const isCloud = Object.values(lists).every((indices) => indices.length === 0);
  if (isCloud && parsed.positions.count === 0) throw corrupt(name, undefined, 'the file has no vertices');
  if (isCloud && parsed.uvs.count > 0) throw corrupt(name, undefined, 'the file ends before its first face');
  const sign = isCloud ? signOfCutCloud(parsed) : signOfCutFaces(parsed);
  if (sign) context.warn(`${name}: the file may be cut short: ${sign}`);
  if (isCloud) lists.points = countUp(parsed.positions.count);

  const kinds = (Object.entries(lists) as [Topology, Uint32Array][]).filter(([, indices]) => indices.length > 0);
  const primitives = kinds.reduce((sum, [topology, indices]) => sum + indices.length / CORNERS[topology], 0);
  context.budget.check('triangles', primitives, `${name}: its meshes`);
  const placed = place(parsed.positions.values.view(), kinds[0][1]);
  const colors = colorsOf(parsed);
  const geometries = kinds.map(([topology, indices]) => new Geometry(placed, indices, topology, context));
  for (const geometry of geometries) {
    geometry.arrays.colors = colors;
    if (geometry.topology === 'triangles') await finishFaces(geometry, parsed, context);
  }
  const normals = parsed.normals.values.view();
  if (isCloud && normals.length === placed.positions.length && normalize(normals).includes(1))
    geometries[0].arrays.normals = normals;
  return geometries;
}

/** A vertex without a colour, among others that have one, is white. */
function colorsOf({ colors }: ObjParser): Float32Array | undefined {
  if (colors.length === 0) return undefined;
  const values = colors.view();
  const full = fullScaleOf(values, 1);
  for (let at = 0; at < values.length; at += 4) if (Number.isNaN(values[at])) values.fill(full, at, at + 3);
  return decodeColors(values, full);
}

async function finishFaces(geometry: Geometry, parsed: ObjParser, context: LoadContext): Promise<void> {
  const pools = [parsed.uvs, parsed.normals];
  const [uvs, normals] = pools.map((pool) => (pool.finish(parsed.positions) ? pool.values.view() : undefined));
  const [uvKeys, normalKeys] = pools.map(({ keys }) => (keys.length > 0 ? keys.view() : undefined));
  const keyLists = [uvKeys, normalKeys].filter((keys) => keys !== undefined);
  await parsed.polygons.recut(geometry.arrays.positions, geometry.indices, keyLists, context);
  if (!uvKeys) geometry.arrays.uvs = uvs;

  const groups = smoothingGroups(geometry, parsed.sections);
  if (normals || !groups || groups.some((group) => group !== FLAT)) {
    await geometry.setNormals(normals, normalKeys, groups);
  }
  if (uvs && uvKeys) await geometry.setByCorner('uvs', uvs, uvKeys);
}

function smoothingGroups({ indices }: Geometry, sections: Sections): Int32Array | undefined {
  let groups: Int32Array | undefined;
  sections.forEachRun('triangles', indices.length, ({ smoothing }, from, to) => {
    if (smoothing !== BY_ANGLE) groups ??= new Int32Array(indices.length / 3).fill(BY_ANGLE);
    groups?.fill(smoothing, from / 3, to / 3);
  });
  return groups;
}

/** Runs are counted before they are stored, since there may be one for every face. */
function partsOf(geometry: Geometry, { sections }: ObjParser): Part[] {
  const { topology, indices } = geometry;
  const parts = new Map<string, Part>();
  let total = 0;
  sections.forEachRun(topology, indices.length, (section) => {
    const part = parts.get(section.part) ?? { section, geometry, runs: NO_RUNS, start: 0, end: 0 };
    parts.set(section.part, part);
    part.end += 2;
    total += 2;
  });
  const runs = new Uint32Array(total);
  for (const part of parts.values()) {
    total -= part.end;
    Object.assign(part, { runs, start: total, end: total });
  }
  sections.forEachRun(topology, indices.length, (section, from, to) => {
    const part = parts.get(section.part) as Part;
    runs[part.end++] = from;
    runs[part.end++] = to;
  });
  return [...parts.values()];
}
