import { type Material, Node, type Topology } from '../../scene/index.ts';
import { checkLimit } from '../../scene/limits.ts';
import { countUp } from '../../scene/mesh.ts';
import type { LoadContext, Model, SourceFile } from '../context.ts';
import { corrupt } from '../faults.ts';
import { decodeColors, fullScaleOf, paintedMaterial } from '../geometry/colors.ts';
import { BY_ANGLE, FLAT } from '../geometry/fans.ts';
import { Geometry, type Run } from '../geometry/geometry.ts';
import { normalize } from '../geometry/normals.ts';
import { type Placed, place } from '../geometry/origin.ts';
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
    if (geometry.topology === 'triangles') await finishFaces(geometry, placed, parsed, context);
  }
  const normals = parsed.normals.values.view();
  if (isCloud && normals.length === placed.positions.length && normalize(normals) > 0)
    geometries[0].arrays.normals = normals;
  return geometries;
}

function colorsOf({ colors, positions }: ObjParser): Float32Array | undefined {
  if (colors.length === 0) return undefined;
  colors.extend(positions.count * 4 - colors.length);
  const values = decodeColors(colors.view(), fullScaleOf(colors.view(), 1));
  for (let at = 0; at < values.length; at += 4) if (values[at + 3] === 0) values.fill(1, at, at + 4);
  return values;
}

async function finishFaces(geometry: Geometry, placed: Placed, parsed: ObjParser, context: LoadContext): Promise<void> {
  const [uvKeys, normalKeys] = [parsed.uvs.keys.view(), parsed.normals.keys.view()];
  const keyLists = [uvKeys, normalKeys].filter((keys) => keys.length > 0);
  await parsed.polygons.recut(placed.positions, geometry.indices, keyLists, context);

  const runs = runsOf(geometry, parsed.sections);
  const hasNormals = normalKeys.length > 0;
  if (hasNormals || runs.some(({ section }) => section.smoothing !== FLAT)) {
    const given = hasNormals ? parsed.normals.values.view() : new Float32Array();
    await geometry.setNormals(given, normalKeys, smoothingGroups(runs, geometry.indices.length / 3));
  }
  if (uvKeys.length > 0) await geometry.setByCorner('uvs', parsed.uvs.values.view(), uvKeys);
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
