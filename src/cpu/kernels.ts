// Traces the kernels that depend on a material. Shading is traced as one graph and then cut into kernels: whatever
// varies and crosses a cut is stored by the kernel before it and read by those after.
import { CatchlightError } from '../scene/index.ts';
import { present, toneMap } from '../shading/color.ts';
import { interpolate, setUp } from '../shading/interpolation.ts';
import { INSTANCE, LIGHT } from '../shading/layouts.ts';
import { addLight, blocksLight, finish, lightsPixels, type Sum, startSum } from '../shading/lighting.ts';
import type { Features, LightFields, LightKind, Look, Shader, SurfacePoint } from '../shading/shader.ts';
import { skyBackground } from '../shading/sky.ts';
import { surface } from '../shading/surface.ts';
import { finishVertex, vertexLighting } from '../shading/vertex-lighting.ts';
import { currentSerial, frontier, isTraced, parameter, type Traced, variable } from '../trace/graph.ts';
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
import { forEach, ifAny, restore, type Statement, store, wasmFunction } from '../trace/wasm.ts';
import type { FunctionBody } from '../trace/wasm-encoding.ts';
import { loadIndex, loadLanes, loadUniform, mulIndex, transpose, unequalInts } from '../trace/wasm-memory.ts';
import { readCorners, readVertex, type Source, vertexLightStride } from './corners.ts';
import { frameShaderAt, shaderAt, uniformsAt } from './fetches.ts';
import { VECTOR_BYTES } from './struct.ts';
import { MOST_RECORD_BYTES, Shading, Slot, SPOT_COORDINATE_MASK, SPOT_Y_SHIFT, Workspace } from './structs.ts';

/** The kernels of a `Program`. */
export interface TracedProgram {
  readonly recordBytes: number;
  readonly start: FunctionBody;
  readonly lights: readonly FunctionBody[];
  readonly finish?: FunctionBody;
}

/** Every kernel takes a workspace and a light, and sweeps `record` over what the workspace names. */
const workspace = /* @__PURE__ */ parameter('index');
const lightAddress = /* @__PURE__ */ parameter('index');
const record = /* @__PURE__ */ variable('index');

function kernel(statements: readonly Statement[]): FunctionBody {
  const field = (offset: number): Index => loadIndex(workspace, offset);
  const { sweepStart, sweepEnd, sweepStep } = Workspace.at;
  const sweep = { address: record, start: field(sweepStart), end: field(sweepEnd), step: field(sweepStep) };
  return wasmFunction([workspace, lightAddress], [forEach(sweep, statements)]);
}

function storeAll(offset: number, values: readonly Float[], address: Index = record): Statement[] {
  return values.map((value, i) => store(address, offset + i * VECTOR_BYTES, value));
}

function loadAll(offset: number, count: number): Traced<'float'>[] {
  return Array.from({ length: count }, (_, i) => loadLanes('float', record, offset + i * VECTOR_BYTES));
}

/** The varying values from before a cut that the statements after it need. */
function crossing(statements: readonly Statement[], cut: number): Traced[] {
  const older = frontier(
    statements.flatMap(({ needs }) => needs),
    ({ serial }) => serial < cut,
  );
  return older.filter((value) => value.varying && value !== record);
}

function checkRoom(bytes: number): number {
  if (bytes > MOST_RECORD_BYTES)
    throw new CatchlightError('limit', 'the material needs more values than a kernel holds');
  return bytes;
}

function sourceOf(shader: Shader): Source {
  const slot = loadIndex(record, Shading.at.slot);
  const instance = uniformsAt(INSTANCE, loadIndex(slot, Slot.at.instance));
  return { shader, slot, instance, draw: loadIndex(workspace, Workspace.at.draw) };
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

interface Interpolated {
  readonly point: SurfacePoint;
  readonly pixel: Vec2;
  /** Makes the kernel that runs statements about the point. It sets triangles up only when they are not the last ones. */
  kernel(statements: readonly Statement[]): FunctionBody;
}

function interpolated(shader: Shader): Interpolated {
  const source = sourceOf(shader);
  const ids = loadLanes('int', record, Shading.at.ids);
  const setup = setUp(shader.frame, readCorners(source, ids), source.instance.handedness, pixelCenter());
  const cut = currentSerial();
  const pixel = pixelCenter();
  const point = interpolate(setup, shader.features.topology, pixel, source.instance.id);
  // The memory changes from turn to turn, so this load must not leave the loop.
  const lastIds = Object.assign(loadLanes('int', workspace, Workspace.at.setupIds), { varying: true });
  const withSetup = (statements: readonly Statement[]): FunctionBody => {
    const kept = crossing(statements, cut);
    checkRoom(kept.length * VECTOR_BYTES);
    return kernel([
      ifAny(unequalInts(ids, lastIds), [
        store(workspace, Workspace.at.setupIds, ids),
        ...storeAll(Workspace.at.setup, kept as Float[], workspace),
      ]),
      ...kept.map((value, i) => restore(value, workspace, Workspace.at.setup + i * VECTOR_BYTES)),
      ...statements,
    ]);
  };
  return { point, pixel, kernel: withSetup };
}

/** The steps of the lighting equation, on values that are all traced before it is cut. */
interface Lighting {
  readonly position: Vec3;
  readonly start: Sum;
  addLight(light: LightFields, kind: LightKind, sum: Sum): Sum;
  finish(sum: Sum): Statement[];
}

function cutByLights(look: Look, lighting: Lighting, makeStart: typeof kernel): TracedProgram {
  const cut = currentSerial();
  const sumAt = Shading.bytes;
  const sum = (): Sum => loadAll(sumAt, lighting.start.length);
  const light = uniformsAt(LIGHT, lightAddress);
  const later = [
    ...look.lights.map((kind) => storeAll(sumAt, lighting.addLight(light, kind, sum()))),
    lighting.finish(sum()),
  ];

  // The fixed stages cull lights by the positions, so these have a place of their own.
  const offsets = new Map(
    lighting.position.filter(isTraced).map((part, i) => [part as Traced, Shading.at.position + i * VECTOR_BYTES]),
  );
  let end = sumAt + lighting.start.length * VECTOR_BYTES;
  for (const value of crossing(later.flat(), cut)) {
    if (offsets.has(value)) continue;
    offsets.set(value, end);
    end += VECTOR_BYTES;
  }
  const handed = [...offsets];
  const restores = handed.map(([value, offset]) => restore(value, record, offset));
  const kernels = later.map((statements) => kernel([...restores, ...statements]));
  return {
    recordBytes: checkRoom(end),
    start: makeStart([
      ...handed.map(([value, offset]) => store(record, offset, value)),
      ...storeAll(sumAt, lighting.start),
    ]),
    lights: kernels.slice(0, -1),
    finish: kernels.at(-1),
  };
}

export function tracePixelProgram(look: Look, features: Features): TracedProgram {
  const shader = shaderAt(workspace, look, features);
  const { point, kernel: makeStart } = interpolated(shader);
  const lit = surface(shader, point);
  const lighting: Lighting = {
    position: lit.position,
    start: startSum(shader, lit),
    addLight: (light, kind, sum) => addLight(shader, lit, light, kind, sum),
    finish: (sum) => storeAll(Shading.at.color, finish(shader, lit, sum)),
  };
  if (lightsPixels(look, features)) return cutByLights(look, lighting, makeStart);
  return { recordBytes: Shading.bytes, start: makeStart(lighting.finish(lighting.start)), lights: [] };
}

/** A record's ids are vertices, and its first spot is the vertex at which its four results are stored. */
export function traceVertexProgram(look: Look, features: Features): TracedProgram {
  const shader = shaderAt(workspace, look, features);
  const vertex = readVertex(sourceOf(shader), loadLanes('int', record, Shading.at.ids));
  const stride = vertexLightStride(shader);
  const storeRows = (sum: Sum): Statement[] => {
    const light = loadIndex(loadIndex(record, Shading.at.slot), Slot.at.vertexLight);
    const first = addIndex(light, mulIndex(loadIndex(record, Shading.at.spots), stride * 4));
    const values = [...finishVertex(sum), 0, 0];
    return Array.from({ length: stride / 4 }, (_, row) =>
      transpose('float', values.slice(row * 4)).map((four, lane) => store(first, (lane * stride + row * 4) * 4, four)),
    ).flat();
  };
  return cutByLights(look, { ...vertexLighting(shader, vertex), position: vertex.position, finish: storeRows }, kernel);
}

export function traceCover(look: Look, features: Features): FunctionBody {
  const shader = shaderAt(workspace, look, features);
  const { point, pixel, kernel: withSetup } = interpolated(shader);
  const there = blocksLight(shader, surface(shader, point), pixel);
  return withSetup([store(record, Shading.at.color + 3 * VECTOR_BYTES, where(there, 1, 0))]);
}

export function traceSky(look: Look): TracedProgram {
  const start = kernel(storeAll(Shading.at.color, skyBackground(frameShaderAt(workspace, look), pixelCenter())));
  return { recordBytes: Shading.bytes, start, lights: [] };
}

/** In place, on colours of four samples each. */
export function traceToneMap(look: Look): FunctionBody {
  const [red, green, blue] = toneMap(look, loadAll(0, 4) as unknown as Vec4);
  return kernel(storeAll(0, [red, green, blue]));
}

/** From four pixels of r, g, b, a to their sixteen bytes, in place. */
export function tracePresent(look: Look): FunctionBody {
  const average = transpose('float', loadAll(0, 4)) as unknown as Vec4;
  const bytes = present(look, frameShaderAt(workspace, look).frame, average).map((channel, i) =>
    shiftLeft(toInt(mul(channel, 255)), i * 8),
  );
  return kernel([store(record, 0, bytes.reduce(addInt), 'int')]);
}
