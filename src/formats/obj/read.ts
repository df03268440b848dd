import { type Material, Node, type Topology } from '../../scene/index.ts';
import { checkLimit } from '../../scene/limits.ts';
import { countUp } from '../../scene/mesh.ts';
import type { LoadContext, Model, SourceFile } from '../context.ts';
import { corrupt } from '../faults.ts';
import { decodeColors, fullScaleOf, paintedMaterial } from '../geometry/colors.ts';
import { Geometry, type Run } from '../geometry/geometry.ts';
import { normalize } from '../geometry/normals.ts';
import { place } from '../geometry/origin.ts';
import { BY_ANGLE, FLAT } from '../kernels/layouts.ts';
import { fileNode } from '../names.ts';
import { ObjParser, type Section } from './parse.ts';

/** All the corners of one kind that share an object, a group and a material. */
interface Part {
  readonly section: Section;
  readonly geometry: Geometry;
  readonly runs: Run[];
}

/** Reads a Wavefront OBJ file with its material libraries. Each object, group and material gets a node. */
export async function readObj(file: SourceFile, context: LoadContext): Promise<Model> {
  const parsed = new ObjParser(file, context);
  await parsed.parse();
  const parts = (await geometriesOf(parsed, file.name, context)).flatMap((geometry) => partsOf(geometry, parsed));
  checkLimit('nodes', parts.length, `the number of parts in ${file.name}`);
  const materials = await materialsOf(parts, parsed, file, context);
  const painted = parsed.colors.length > 0 ? paintedMaterial() : undefined;
  const root = fileNode(file);
  for (const { section, geometry, runs } of parts) {
    const name = section.group || section.object;
    root.add(
      new Node({ name, mesh: geometry.extract(name, runs), material: materials.get(section.material) ?? painted }),
    );
    await context.pause();
  }
  return { root, up: 'y' };
}

async function materialsOf(
  parts: Part[],
  { libraries, colors }: ObjParser,
  file: SourceFile,
  context: LoadContext,
): Promise<Map<string | undefined, Material>> {
  const used = new Set(parts.flatMap(({ section }) => section.material ?? []));
  if (libraries.size === 0) return new Map();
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
  if (isCloud) lists.points = countUp(parsed.positions.count);

  const kinds = (Object.entries(lists) as [Topology, Uint32Array][]).filter(([, indices]) => indices.length > 0);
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

  const runs = runsOf(geometry, parsed.sections);
  if (normals || runs.some(({ section }) => section.smoothing !== FLAT)) {
    await geometry.setNormals(normals, normalKeys, smoothingGroups(runs, geometry.indices.length / 3));
  }
  if (uvs && uvKeys) await geometry.setByCorner('uvs', uvs, uvKeys);
}

type SectionRun = Run & { readonly section: Section };

/** The sections that hold some of the geometry. */
function runsOf({ topology, indices }: Geometry, sections: Section[]): SectionRun[] {
  const endOf = (i: number): number => sections[i + 1]?.starts[topology] ?? indices.length;
  const runs = sections.map((section, i) => ({ section, from: section.starts[topology], to: endOf(i) }));
  return runs.filter(({ from, to }) => to > from);
}

function smoothingGroups(runs: SectionRun[], triangleCount: number): Int32Array | undefined {
  if (runs.every(({ section }) => section.smoothing === BY_ANGLE)) return undefined;
  const groups = new Int32Array(triangleCount);
  for (const { section, from, to } of runs) groups.fill(section.smoothing, from / 3, to / 3);
  return groups;
}

function partsOf(geometry: Geometry, { sections }: ObjParser): Part[] {
  const parts = new Map<string, Part>();
  for (const run of runsOf(geometry, sections)) {
    const { section } = run;
    const id = [section.object, section.group, section.material].join('\n');
    const part = parts.get(id) ?? { section, geometry, runs: [] };
    part.runs.push(run);
    parts.set(id, part);
  }
  return [...parts.values()];
}
