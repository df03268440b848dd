// Traces the kernels that depend on a material. Shading is traced as one graph and then cut into kernels: whatever
// varies and crosses a cut is stored by the kernel before it and read by those after.

import { CatchlightError } from '../scene/index.ts';
import { present, toneMap } from '../shading/color.ts';
import { interpolate, setUp } from '../shading/interpolation.ts';
import { INSTANCE, LIGHT } from '../shading/layouts.ts';
import { addLight, blocksLight, finish, lightsPixels, type Sum, startSum } from '../shading/lighting.ts';
import type {
  Features,
  InstanceFields,
  LightFields,
  LightKind,
  Look,
  Shader,
  SurfacePoint,
} from '../shading/shader.ts';
import { skyBackground } from '../shading/sky.ts';
import { surface } from '../shading/surface.ts';
import { unpackInstance } from '../shading/vertex.ts';
import { finishVertex, vertexLighting } from '../shading/vertex-lighting.ts';
import { currentSerial, frontier, parameter, type Traced, type Value, variable } from '../trace/graph.ts';
import {
  add,
  addIndex,
  addInt,
  andBits,
  type Float,
  type Index,
  mul,
  shiftLeft,
  shiftRight,
  toFloat,
  toInt,
  type Vec2,
  type Vec3,
  type Vec4,
  where,
} from '../trace/index.ts';
import { forEach, type Loop, type Place, store, wasmFunction } from '../trace/wasm.ts';
import type { FunctionBody } from '../trace/wasm-encoding.ts';
import { loadIndex, loadLanes, loadUniform, mulIndex, transpose } from '../trace/wasm-memory.ts';
import { readCorners, readVertex, type Source, vertexLightStride } from './corners.ts';
import { frameShaderAt, shaderAt, uniformsAt } from './fetches.ts';
import { fission, type Output } from './fission.ts';
import { VECTOR_BYTES } from './struct.ts';
import { MOST_RECORD_BYTES, Setup, Shading, Slot, SPOT_COORDINATE_MASK, SPOT_Y_SHIFT, Workspace } from './structs.ts';

export interface Kernel {
  readonly body: FunctionBody;
  /** The room that it needs in each record. */
  readonly recordBytes: number;
}

/** The kernels of a `Program`. */
export interface TracedProgram {
  readonly setUp?: Kernel;
  readonly start: Kernel;
  readonly lights: readonly Kernel[];
  readonly finish?: Kernel;
}

/** Every kernel takes a workspace and a light, and sweeps `record` over what the workspace names. */
const workspace = /* @__PURE__ */ parameter('index');
const lightAddress = /* @__PURE__ */ parameter('index');
const record = /* @__PURE__ */ variable('index');

function sweeps(loops: readonly Loop[]): FunctionBody {
  const field = (offset: number): Index => loadIndex(workspace, offset);
  const { sweepStart, sweepEnd, sweepStep } = Workspace.at;
  const sweep = { address: record, start: field(sweepStart), end: field(sweepEnd), step: field(sweepStep) };
  return wasmFunction(
    [workspace, lightAddress],
    loops.map((loop) => forEach(sweep, loop)),
  );
}

/** Writes the outputs. From `spareAt` on, the record is its own to use. */
function kernel(outputs: readonly Output[], spareAt: number, known: ReadonlyMap<Traced, Place> = new Map()): Kernel {
  let recordBytes = spareAt;
  const loops = fission(outputs, known, (i) => {
    const offset = spareAt + i * VECTOR_BYTES;
    recordBytes = Math.max(recordBytes, offset + VECTOR_BYTES);
    return { address: record, offset };
  });
  if (recordBytes > MOST_RECORD_BYTES)
    throw new CatchlightError('limit', 'the material needs more values than a kernel holds');
  return { body: sweeps(loops), recordBytes };
}

function outputsAt(start: number, values: readonly Value[]): Output[] {
  return values.map((value, i) => ({ address: record, offset: start + i * VECTOR_BYTES, value }));
}

function loadAll(offset: number, count: number): Traced<'float'>[] {
  return Array.from({ length: count }, (_, i) => loadLanes('float', record, offset + i * VECTOR_BYTES));
}

/** The varying values from before a cut that the outputs after it need. */
function crossing(outputs: readonly Output[], cut: number): Traced[] {
  const older = frontier(
    outputs.map(({ value }) => value),
    ({ serial }) => serial < cut,
  );
  return older.filter((value) => value.varying && value !== record);
}

function placesOf(outputs: readonly Output[], address: Index): Map<Traced, Place> {
  return new Map(outputs.map(({ value, offset }) => [value as Traced, { address, offset }]));
}

function instanceOf(slot: Index): InstanceFields {
  return unpackInstance(uniformsAt(INSTANCE, loadIndex(slot, Slot.at.instance)));
}

/** A sweep that reads vertices stays within one instance, so that the work on its transform leaves the loop. */
function sourceOf(shader: Shader): Source {
  const slot = loadIndex(workspace, Workspace.at.slot);
  return { shader, slot, instance: instanceOf(slot), draw: loadIndex(workspace, Workspace.at.draw) };
}

function laneIds(): Index[] {
  return [0, 1, 2, 3].map((lane) => loadIndex(record, Shading.at.ids + lane * 4));
}

function pixelCenter(): Vec2 {
  const spots = loadLanes('int', record, Shading.at.spots);
  const coordinate = (shift: number, origin: number): Float =>
    add(
      toFloat(andBits(shiftRight(spots, shift), SPOT_COORDINATE_MASK)),
      add(loadUniform('float', workspace, origin), 0.5),
    );
  return [coordinate(0, Workspace.at.tileX), coordinate(SPOT_Y_SHIFT, Workspace.at.tileY)];
}

/** Makes the kernels that come before the lights. */
type Begin = (outputs: readonly Output[], spareAt: number) => Pick<TracedProgram, 'setUp' | 'start'>;

const beginPlainly: Begin = (outputs, spareAt) => ({ start: kernel(outputs, spareAt) });

function interpolated(shader: Shader): { point: SurfacePoint; pixel: Vec2; begin: Begin } {
  const source = sourceOf(shader);
  const corners = readCorners(source, laneIds());
  const setup = setUp(shader.frame, corners, source.instance.handedness, pixelCenter());
  const cut = currentSerial();
  const pixel = pixelCenter();
  const begin: Begin = (outputs, spareAt) => {
    const kept = outputsAt(Setup.bytes, crossing(outputs, cut));
    return {
      setUp: kernel(kept, Setup.bytes + kept.length * VECTOR_BYTES),
      start: kernel(outputs, spareAt, placesOf(kept, loadIndex(record, Shading.at.setup))),
    };
  };
  const { id } = instanceOf(loadIndex(record, Shading.at.slot));
  return { point: interpolate(setup, shader.features.topology, pixel, id), pixel, begin };
}

/** The steps of the lighting equation, on values that are all traced before it is cut. */
interface Lighting {
  readonly position: Vec3;
  readonly start: Sum;
  addLight(light: LightFields, kind: LightKind, sum: Sum): Sum;
  finish(sum: Sum): Output[];
}

function cutByLights(look: Look, lighting: Lighting, begin: Begin): TracedProgram {
  const cut = currentSerial();
  const sumAt = Shading.bytes;
  const sum = loadAll(sumAt, lighting.start.length);
  const light = uniformsAt(LIGHT, lightAddress);
  const lights = look.lights.map((kind) => outputsAt(sumAt, lighting.addLight(light, kind, sum)));
  const finished = lighting.finish(sum);

  // The fixed stages cull lights by the positions, so these have a place of their own.
  const others = crossing([...lights.flat(), ...finished], cut).filter(
    (value) => !lighting.position.includes(value as Float),
  );
  const othersAt = sumAt + lighting.start.length * VECTOR_BYTES;
  const handed = [...outputsAt(Shading.at.position, lighting.position), ...outputsAt(othersAt, others)];
  const spareAt = othersAt + others.length * VECTOR_BYTES;
  const known = placesOf([...handed, ...outputsAt(sumAt, sum)], record);
  return {
    ...begin([...handed, ...outputsAt(sumAt, lighting.start)], spareAt),
    lights: lights.map((outputs) => kernel(outputs, spareAt, known)),
    finish: kernel(finished, spareAt, known),
  };
}

export function tracePixelProgram(look: Look, features: Features): TracedProgram {
  const shader = shaderAt(workspace, look, features);
  const { point, begin } = interpolated(shader);
  const lit = surface(shader, point);
  const lighting: Lighting = {
    position: lit.position,
    start: startSum(shader, lit),
    addLight: (light, kind, sum) => addLight(shader, lit, light, kind, sum),
    finish: (sum) => outputsAt(Shading.at.color, finish(shader, lit, sum)),
  };
  if (lightsPixels(look, features)) return cutByLights(look, lighting, begin);
  return { ...begin(lighting.finish(lighting.start), Shading.bytes), lights: [] };
}

/** A record's ids are vertices, and its first spot is the vertex at which its four results are stored. */
export function traceVertexProgram(look: Look, features: Features): TracedProgram {
  const shader = shaderAt(workspace, look, features);
  const vertex = readVertex(sourceOf(shader), laneIds());
  const stride = vertexLightStride(shader);
  const inRows = (sum: Sum): Output[] => {
    const light = loadIndex(loadIndex(record, Shading.at.slot), Slot.at.vertexLight);
    const address = addIndex(light, mulIndex(loadIndex(record, Shading.at.spots), stride * 4));
    const values = [...finishVertex(sum), 0, 0];
    return Array.from({ length: stride / 4 }, (_, row) =>
      transpose('float', values.slice(row * 4)).map((value, lane) => ({
        address,
        offset: (lane * stride + row * 4) * 4,
        value,
      })),
    ).flat();
  };
  return cutByLights(
    look,
    { ...vertexLighting(shader, vertex), position: vertex.position, finish: inRows },
    beginPlainly,
  );
}

export function traceCover(look: Look, features: Features): TracedProgram {
  const shader = shaderAt(workspace, look, features);
  const { point, pixel, begin } = interpolated(shader);
  const there = where(blocksLight(shader, surface(shader, point), pixel), 1, 0);
  return { ...begin(outputsAt(Shading.at.color + 3 * VECTOR_BYTES, [there]), Shading.bytes), lights: [] };
}

export function traceSky(look: Look): TracedProgram {
  const color = skyBackground(frameShaderAt(workspace, look), pixelCenter());
  return { ...beginPlainly(outputsAt(Shading.at.color, color), Shading.bytes), lights: [] };
}

/** In place, on colours of four samples each. */
export function traceToneMap(look: Look): FunctionBody {
  const mapped = toneMap(look, loadAll(0, 4) as unknown as Vec4).slice(0, 3);
  const statements = outputsAt(0, mapped).map((output) => store(output, output.value));
  return sweeps([{ stored: new Map(), statements }]);
}

/** From four of a block's pixels, each as r, g, b, a, to their sixteen bytes, in place. */
export function tracePresent(look: Look): FunctionBody {
  const average = transpose('float', loadAll(0, 4)) as unknown as Vec4;
  const color = present(look, frameShaderAt(workspace, look).frame, average);
  const bytes = color.map((channel, i) => shiftLeft(toInt(mul(channel, 255)), i * 8)).reduce(addInt);
  // The samples are done with, and have room for several more blocks of pixels.
  const spare = (i: number): Place => ({
    address: record,
    offset: (1 + (i >> 2)) * Workspace.fields.pixels + (i & 3) * VECTOR_BYTES,
  });
  return sweeps(fission(outputsAt(0, [bytes]), new Map(), spare));
}
