// Writes a frame's draws and lights as the structs that the fixed stages walk.
import type { Draw as FrameDraw } from '../frame/draws.ts';
import type { Frame } from '../frame/frame.ts';
import type { PackedMaterial } from '../frame/materials.ts';
import { CASTING } from '../frame/passes.ts';
import { CatchlightError } from '../scene/index.ts';
import { CORNERS } from '../scene/mesh.ts';
import { INSTANCE, LIGHT } from '../shading/layouts.ts';
import { rasterAlpha, variantIn } from '../shading/shader.ts';
import { vertexLightStride } from './corners.ts';
import type { Heap } from './heap.ts';
import type { CpuImages } from './images.ts';
import type { DrawingPass, Programs } from './programs.ts';
import { roundUp } from './struct.ts';
import {
  BLEND,
  CLUSTER_RUN,
  ClusterRun,
  Draw,
  ID_GROUP_SHIFT,
  LightGroup,
  LightSpheres,
  MASK,
  OPAQUE,
  Slot,
  VERTEX_RUN,
  VertexRun,
} from './structs.ts';
import type { Uploads } from './uploads.ts';

const ID_GROUP = 1 << ID_GROUP_SHIFT;
/** Ids are 32 bits, and a run of them must not wrap around. */
const MOST_IDS = 2 ** 32 - 2 ** 16;
const ALPHA_CODES = { opaque: OPAQUE, mask: MASK, blend: BLEND };

export interface PassDraws {
  readonly records: Uint8Array;
  /** How many primitives it takes. */
  readonly primitives: number;
}

export interface DrawTables {
  /** Where the Draw records go, and those of each pass that draws. */
  readonly drawsAt: number;
  readonly drawsByPass: readonly (PassDraws | undefined)[];
  readonly owners: number;
  readonly idCount: number;
  /** The Slot of id 0. */
  readonly background: number;
  readonly vertexRuns: Uint8Array;
  /** Of the clusters that were unmeasured when the tables were written. */
  readonly clusterRuns: Uint8Array;
}

export interface TableContext {
  readonly heap: Heap;
  readonly uploads: Uploads;
  readonly images: CpuImages;
  readonly programs: Programs;
  /** The address of the INSTANCE records. */
  readonly instances: number;
}

export function writeDrawTables(frame: Frame, context: TableContext): DrawTables {
  const { heap, uploads, instances } = context;
  uploads.keepFor(frame);
  const drawsAt = heap.reserve('draws', (1 + frame.draws.length) * Draw.bytes);
  const drawsByPass = frame.passes.map((pass) => {
    if (pass.kind === 'image') return undefined;
    return packDraws(
      frame,
      pass.kind === 'raster' ? pass : { features: CASTING, key: 'shadow', takes: pass.takes },
      context,
    );
  });
  const unmeasured = new Set(uploads.unmeasured);
  const runs = frame.draws.flatMap(({ mesh }, index) => {
    const isDue = unmeasured.size > 0 && unmeasured.delete(uploads.mesh(mesh).clusters);
    return Array.from({ length: isDue ? Math.ceil(mesh.primitiveCount / CLUSTER_RUN) : 0 }, (_, run) => ({
      draw: drawsAt + (index + 1) * Draw.bytes,
      firstTriangle: run * CLUSTER_RUN,
    }));
  });
  return {
    ...writeSlots(frame.draws, heap, drawsAt, instances),
    drawsAt,
    drawsByPass,
    clusterRuns: ClusterRun.pack(runs),
  };
}

function packDraws(frame: Frame, pass: DrawingPass, { uploads, images, programs }: TableContext): PassDraws {
  const fieldsOf = (packed: PackedMaterial) => {
    const features = variantIn(pass.features, packed.features);
    return (
      features && {
        material: uploads.material(packed),
        mipmaps: Uint32Array.from(packed.images, (image) => images.get(image).address),
        alpha: ALPHA_CODES[rasterAlpha(features)],
        ...programs.forMaterial(pass, features, packed.key),
      }
    );
  };
  const taken = frame.draws.filter((draw) => draw[pass.takes]);
  const materials = new Map(
    [...new Set(taken.map(({ packed }) => packed))].map((packed) => [packed, fieldsOf(packed)]),
  );
  const records = frame.draws.map(({ mesh, packed, mirrored, castsFromFront, [pass.takes]: isInSet }) => ({
    boundsMin: mesh.bounds.min,
    boundsMax: mesh.bounds.max,
    corners: CORNERS[mesh.topology],
    primitiveCount: mesh.primitiveCount,
    vertexCount: mesh.vertexCount,
    culledSign: (
      pass.features.glass === 'casting'
        ? castsFromFront
        : !packed.features.doubleSided && mesh.topology === 'triangles'
    )
      ? mirrored
        ? -1
        : 1
      : 0,
    isTaken: Number(isInSet && !!materials.get(packed)),
    // Spread first, they would give every record a hidden class of its own.
    ...uploads.mesh(mesh),
    ...materials.get(packed),
  }));
  return {
    records: Draw.pack([{ primitiveCount: 1, pixelProgram: pass.showsSky ? programs.forSky(pass) : 0 }, ...records]),
    primitives: taken.reduce((sum, { mesh, count }) => sum + roundUp(mesh.primitiveCount, ID_GROUP) * count, ID_GROUP),
  };
}

/** Gives each instance its ids, and its room for vertex light. The first draw and the first slot are the sky's. */
function writeSlots(
  draws: readonly FrameDraw[],
  heap: Heap,
  drawsAt: number,
  instancesAt: number,
): Omit<DrawTables, 'clusterRuns' | 'drawsAt' | 'drawsByPass'> {
  const total = (each: (draw: FrameDraw) => number): number =>
    draws.reduce((sum, draw) => sum + each(draw) * draw.count, 0);
  const idsOf = ({ mesh }: FrameDraw): number => roundUp(mesh.primitiveCount, ID_GROUP);
  const lightBytesOf = ({ mesh, packed }: FrameDraw): number =>
    roundUp(mesh.vertexCount, 4) * vertexLightStride(packed) * 4;
  const idCount = ID_GROUP + total(idsOf);
  if (idCount > MOST_IDS)
    throw new CatchlightError('limit', `the scene draws over ${MOST_IDS} triangles, the CPU's limit`);

  const slots: Record<keyof typeof Slot.fields, number>[] = [
    { draw: drawsAt, firstId: 0, instance: 0, vertexLight: 0 },
  ];
  const slotsAt = heap.reserve('slots', (1 + total(() => 1)) * Slot.bytes);
  const owners = new Uint32Array(idCount / ID_GROUP).fill(slotsAt, 0, 1);
  const runs: { slot: number; firstVertex: number }[] = [];
  let firstId = ID_GROUP;
  let vertexLight = heap.reserve('vertex light', total(lightBytesOf));
  for (const [index, draw] of draws.entries()) {
    const [ids, lightBytes] = [idsOf(draw), lightBytesOf(draw)];
    for (let i = draw.first; i < draw.first + draw.count; i++, firstId += ids, vertexLight += lightBytes) {
      const slot = slotsAt + slots.length * Slot.bytes;
      slots.push({
        draw: drawsAt + (index + 1) * Draw.bytes,
        firstId,
        instance: instancesAt + i * INSTANCE.floats * 4,
        vertexLight,
      });
      owners.fill(slot, firstId / ID_GROUP, (firstId + ids) / ID_GROUP);
      if (lightBytes === 0) continue;
      for (let firstVertex = 0; firstVertex < draw.mesh.vertexCount; firstVertex += VERTEX_RUN)
        runs.push({ slot, firstVertex });
    }
  }
  heap.put('slots', Slot.pack(slots));
  return { owners: heap.put('owners', owners), idCount, background: slotsAt, vertexRuns: VertexRun.pack(runs) };
}

export function writeLights(
  { lights }: Frame,
  heap: Heap,
): { lightGroups: number; lightGroupCount: number; spheres: number } {
  const records = heap.put('lights', lights.data);
  const groups = lights.groups.map(({ kind, first, count }) => ({
    first: records + first * LIGHT.floats * 4,
    count,
    culled: Number(kind.culled),
  }));
  const { first = 0, count = 0 } = lights.groups.find(({ kind }) => kind.culled) ?? {};
  const floatsPerFour = LightSpheres.bytes / 4;
  const spheres = new Float32Array(Math.ceil(count / 4) * floatsPerFour);
  for (let i = 0; i < count; i++) {
    const light = (first + i) * LIGHT.floats;
    const lane = (i >> 2) * floatsPerFour + (i & 3);
    for (let axis = 0; axis < 3; axis++) spheres[lane + axis * 4] = lights.data[light + LIGHT.at.position + axis];
    spheres[lane + LightSpheres.at.rangeSquared / 4] = 1 / lights.data[light + LIGHT.at.inverseRangeSquared];
  }
  return {
    lightGroups: heap.put('light groups', LightGroup.pack(groups)),
    lightGroupCount: groups.length,
    spheres: heap.put('light spheres', spheres),
  };
}
