// Compiles the kernels that depend on a material. Shading is one graph, in stages that are marked: for each triangle,
// for each pixel, and for each light. Each stage becomes a kernel, and stores in the record what later ones read of it.
import { type Expression, Scope } from '../language/expression.ts';
import {
  add,
  addIndex,
  andBits,
  type Float,
  type Index,
  mul,
  shiftRight,
  toFloat,
  type Vec2,
  type Vec3,
  type Vec4,
} from '../language/index.ts';
import type { Place } from '../language/wasm.ts';
import type { FunctionBody } from '../language/wasm-encoding.ts';
import { loadIndex, loadLanes, loadUniform, mulIndex, transpose } from '../language/wasm-memory.ts';
import { CatchlightError } from '../scene/index.ts';
import { samplesCovered } from '../shading/coverage.ts';
import { interpolate, setUp } from '../shading/interpolation.ts';
import { INSTANCE, LIGHT } from '../shading/layouts.ts';
import { addLight, finish, lightsPixels, type Sum, startSum } from '../shading/lighting.ts';
import { pointOfFragment } from '../shading/raster-point.ts';
import type {
  InstanceFields,
  LightFields,
  LightKind,
  MaterialFeatures,
  PassFeatures,
  Shader,
} from '../shading/shader.ts';
import { skyBackground } from '../shading/sky.ts';
import { type Surface, surfaceAt } from '../shading/surface.ts';
import { unpackInstance } from '../shading/vertex.ts';
import { finishVertex, vertexLighting } from '../shading/vertex-lighting.ts';
import { RECTANGLE, widenLine } from '../shading/wide-lines.ts';
import { readCorners, readVertex, type Source, vertexLightStride } from './corners.ts';
import { frameShaderAt, shaderAt, uniformsAt } from './fetches.ts';
import { fission, type Output } from './fission.ts';
import { VECTOR_BYTES } from './struct.ts';
import {
  LOCATION_COORDINATE_MASK,
  LOCATION_Y_SHIFT,
  MOST_RECORD_BYTES,
  Setup,
  ShadeRecord,
  Slot,
  SUBPIXEL_BITS,
  TileGrid,
  WideLines,
  Workspace,
} from './structs.ts';
import { argument, loadAll, outputsAt, plainSweep, record, sweeps, workspace } from './sweeps.ts';

export interface Kernel {
  readonly body: FunctionBody;
  /** The room that it needs in each record. */
  readonly recordBytes: number;
}

/** The kernels of a `Program`. */
export interface CompiledProgram {
  readonly setUp?: Kernel;
  readonly start: Kernel;
  readonly lights: readonly Kernel[];
  readonly finish?: Kernel;
}

/** Writes the outputs. From `spareAt` on, the record is its own to use. */
function kernel(
  outputs: readonly Output[],
  spareAt: number,
  known: ReadonlyMap<Expression, Place> = new Map(),
): Kernel {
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

/** The varying values from earlier stages that a stage's outputs need. */
function handedTo(stage: Scope, outputs: readonly Output[]): Expression[] {
  return stage.inputsOf(outputs.map(({ value }) => value)).filter((value) => value.varying && value !== record);
}

function placesOf(outputs: readonly Output[], address: Index): Map<Expression, Place> {
  return new Map(outputs.map(({ value, offset }) => [value as Expression, { address, offset }]));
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
  return [0, 1, 2, 3].map((lane) => loadIndex(record, ShadeRecord.at.ids + lane * 4));
}

function pixelCenter(): Vec2 {
  const locations = loadLanes('int', record, ShadeRecord.at.locations);
  const coordinate = (shift: number, origin: number): Float =>
    add(
      toFloat(andBits(shiftRight(locations, shift), LOCATION_COORDINATE_MASK)),
      add(loadUniform('float', workspace, origin), 0.5),
    );
  return [coordinate(0, Workspace.at.tileX), coordinate(LOCATION_Y_SHIFT, Workspace.at.tileY)];
}

/** Makes the kernels that come before the lights. */
type Begin = (outputs: readonly Output[], spareAt: number) => Pick<CompiledProgram, 'setUp' | 'start'>;

const beginPlainly: Begin = (outputs, spareAt) => ({ start: kernel(outputs, spareAt) });

/** Sets up each triangle once, and marks what `perPixel` makes of its surface as the next stage. */
function forEachPixel(
  shader: Shader,
  perPixel: (surface: Surface, pixel: Vec2, begin: Begin) => CompiledProgram,
): CompiledProgram {
  const source = sourceOf(shader);
  const setup = setUp(shader.frame, readCorners(source, laneIds()), source.instance.handedness, pixelCenter());
  const pixelStage = new Scope();
  const begin: Begin = (outputs, spareAt) => {
    const kept = outputsAt(Setup.bytes, handedTo(pixelStage, outputs));
    return {
      setUp: kernel(kept, Setup.bytes + kept.length * VECTOR_BYTES),
      start: kernel(outputs, spareAt, placesOf(kept, loadIndex(record, ShadeRecord.at.setup))),
    };
  };
  return pixelStage.mark(() => {
    const pixel = pixelCenter();
    const instance = instanceOf(loadIndex(record, ShadeRecord.at.slot));
    return perPixel(surfaceAt(shader, pointOfFragment(shader, interpolate(setup, pixel, instance))), pixel, begin);
  });
}

/** The steps of the lighting equation. */
interface Lighting {
  readonly position: Vec3;
  readonly start: Sum;
  addLight(light: LightFields, kind: LightKind, sum: Sum): Sum;
  finish(sum: Sum): Output[];
}

function withLights(pass: PassFeatures, lighting: Lighting, begin: Begin): CompiledProgram {
  const sumAt = ShadeRecord.bytes;
  const lightStage = new Scope();
  const sum = lightStage.mark(() => loadAll(sumAt, lighting.start.length));
  const light = uniformsAt(LIGHT, argument);
  const lights = lightStage.mark(() =>
    pass.lights.map((kind) => outputsAt(sumAt, lighting.addLight(light, kind, sum))),
  );
  const finished = lightStage.mark(() => lighting.finish(sum));

  // The fixed stages cull lights by the positions, so these have a place of their own.
  const others = handedTo(lightStage, [...lights.flat(), ...finished]).filter(
    (value) => !lighting.position.includes(value as Float),
  );
  const othersAt = sumAt + lighting.start.length * VECTOR_BYTES;
  const handed = [...outputsAt(ShadeRecord.at.position, lighting.position), ...outputsAt(othersAt, others)];
  const spareAt = othersAt + others.length * VECTOR_BYTES;
  const known = placesOf([...handed, ...outputsAt(sumAt, sum)], record);
  return {
    ...begin([...handed, ...outputsAt(sumAt, lighting.start)], spareAt),
    lights: lights.map((outputs) => kernel(outputs, spareAt, known)),
    finish: kernel(finished, spareAt, known),
  };
}

export function compilePixelProgram(pass: PassFeatures, features: MaterialFeatures): CompiledProgram {
  const shader = shaderAt(workspace, pass, features);
  return forEachPixel(shader, (surface, _pixel, begin) => {
    const lighting: Lighting = {
      position: surface.position,
      start: startSum(shader, surface),
      addLight: (light, kind, sum) => addLight(shader, surface, light, kind, sum),
      finish: (sum) => outputsAt(ShadeRecord.at.color, finish(shader, surface, sum)),
    };
    if (lightsPixels(pass, features)) return withLights(pass, lighting, begin);
    return { ...begin(lighting.finish(lighting.start), ShadeRecord.bytes), lights: [] };
  });
}

/** A record's ids are vertices, and its first location is the vertex at which its four results are stored. */
export function compileVertexProgram(pass: PassFeatures, features: MaterialFeatures): CompiledProgram {
  const shader = shaderAt(workspace, pass, features);
  const vertex = readVertex(sourceOf(shader), laneIds());
  const stride = vertexLightStride(shader);
  const inRows = (sum: Sum): Output[] => {
    const light = loadIndex(loadIndex(record, ShadeRecord.at.slot), Slot.at.vertexLight);
    const address = addIndex(light, mulIndex(loadIndex(record, ShadeRecord.at.locations), stride * 4));
    const values = [...finishVertex(sum), 0, 0];
    return Array.from({ length: stride / 4 }, (_, row) =>
      transpose('float', values.slice(row * 4)).map((value, lane) => ({
        address,
        offset: (lane * stride + row * 4) * 4,
        value,
      })),
    ).flat();
  };
  return withLights(
    pass,
    { ...vertexLighting(shader, vertex), position: vertex.positions, finish: inRows },
    beginPlainly,
  );
}

/** Writes, as the alpha, how many of a pixel's samples a surface that is not opaque is drawn into. */
export function compileCoverage(pass: PassFeatures, features: MaterialFeatures): CompiledProgram {
  return forEachPixel(shaderAt(workspace, pass, features), ({ parameters }, pixel, begin) => {
    const antialias = toFloat(loadUniform('int', loadIndex(workspace, Workspace.at.grid), TileGrid.at.antialias));
    const covered = samplesCovered(parameters.coverage, pixel, add(mul(antialias, 3), 1));
    return { ...begin(outputsAt(ShadeRecord.at.color + 3 * VECTOR_BYTES, [covered]), ShadeRecord.bytes), lights: [] };
  });
}

export function compileSky(pass: PassFeatures): CompiledProgram {
  const color = skyBackground(frameShaderAt(workspace, pass), pixelCenter());
  return { ...beginPlainly(outputsAt(ShadeRecord.at.color, color), ShadeRecord.bytes), lights: [] };
}

/** Sweeps over WideLines, and fills in their corners. */
export function compileWidening(pass: PassFeatures, features: MaterialFeatures): FunctionBody {
  const [start, end] = [WideLines.at.starts, WideLines.at.ends].map(
    (at) => transpose('float', loadAll(at, 4)) as unknown as Vec4,
  );
  const pixelsPerUnit = 2 ** -SUBPIXEL_BITS;
  const cornerAt = widenLine(shaderAt(workspace, pass, features), start, end, [pixelsPerUnit, pixelsPerUnit]);
  const corners = RECTANGLE.flatMap((corner) => transpose('float', cornerAt(corner).position));
  return plainSweep(outputsAt(WideLines.at.corners, corners));
}
