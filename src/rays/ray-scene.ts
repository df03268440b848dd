// Puts all that rays read of a frame into a computer's memory. The CPU traces it there, and the GPU a copy of it.
import type { Computer } from '../cpu/computer.ts';
import { CpuImages } from '../cpu/images.ts';
import { roundUp } from '../cpu/struct.ts';
import type { Draw } from '../frame/draws.ts';
import type { Frame } from '../frame/frame.ts';
import { type Image, type ImagePass, levelOf } from '../frame/images.ts';
import type { PackedMaterial } from '../frame/materials.ts';
import { Memo } from '../frame/memo.ts';
import type { TraceFeatures } from '../shading/paths/context.ts';
import { isSolid } from '../shading/paths/media.ts';
import {
  BOUNCE_RAY,
  CAMERA_RAY,
  FAR_AWAY,
  GLOW_RAY,
  LAMP_RAY,
  RAY_DRAW,
  RAY_IMAGE,
  SOURCES,
  TRACE,
} from '../shading/paths/records.ts';
import { ROW_WORDS, type WordValues } from '../shading/paths/words.ts';
import { isGlass } from '../shading/shader.ts';
import { finishInTime } from './computer.ts';
import { writeEmitters } from './emitters.ts';
import { type Exposure, skyMapOf } from './exposure.ts';
import { Hierarchy, type RayBatch } from './hierarchy.ts';
import { writeLamps } from './lamps.ts';
import { lightTree, type TreeLight } from './light-trees.ts';
import { type SkySamples, sampleSkyMap } from './sky-samples.ts';
import { materialStages, type Stage, UNIFORM_WORDS } from './stages.ts';

/** Solid glass that stands on something would share a plane with it. So it is lifted by a hair, and has air beneath. */
const AIR_GAP = 2e-5;

/** A frame that is ready to be traced. */
export interface LoadedScene {
  readonly features: TraceFeatures;
  /** A TRACE record, and a FRAME after it. */
  readonly uniforms: Float32Array;
  readonly root: number;
  /** A bit for each of SOURCES whose shadow ray is in use. */
  readonly sourceBits: number;
}

/** Gives a stage the number by which a backend calls it, which is above 0. */
export type NumberStage = (stage: Stage, features: TraceFeatures) => number;

export class RayScene {
  readonly images: CpuImages;
  readonly #computer: Computer;
  readonly #hierarchy: Hierarchy;
  readonly #firstLevels = new Memo<Image, Image>();
  #sky: { name: string; samples: SkySamples } | undefined;

  constructor(computer: Computer) {
    this.#computer = computer;
    this.#hierarchy = new Hierarchy(computer);
    this.images = new CpuImages(computer.heap, computer.kernels);
  }

  /** It copies the scene before it first waits. `kept` are further images that are not to be freed. */
  async load(exposure: Exposure, numberStage: NumberStage, kept: readonly Image[] = []): Promise<LoadedScene> {
    const { frame, signal } = exposure;
    const { heap } = this.#computer;
    const draws = frame.draws.filter(({ mesh }) => mesh.topology === 'triangles');
    const sky = skyMapOf(exposure);
    const maps = draws.flatMap(({ packed }) => packed.images);
    this.images.keepOnly([...maps, ...(sky ? [sky] : []), ...kept]);
    this.#hierarchy.keepOnly(draws.map(({ mesh }) => mesh));

    const lamps = writeLamps(frame, heap);
    const emitters = writeEmitters(frame, draws, this.#hierarchy.reserveInstances(draws), heap);
    const drawAddresses = this.#writeDraws(draws, emitters.densities);
    const skyTexels = sky && this.#texelsOf(sky);
    const present = { sky: !!sky, lamps: lamps.length > 0, emitters: emitters.lights.length > 0 };
    const features = featuresOf(exposure, draws, present);
    const sourceBits = sourceBitsOf(features, draws);
    const batches = draws.map((draw, i) => {
      const stages = materialStages(draw.packed, sourceBits);
      return batchOf(draw, drawAddresses[i], (name) => numberStage(stages[name], features), emitters.densities[i] > 0);
    });
    const root = await finishInTime(this.#hierarchy.build(batches, frame.instances, frame.cameraView, signal));
    await this.runImagePasses(this.images.unbaked, signal);
    this.images.markBaked();

    const [lampTree, lampLevels] = this.#writeTree('lamps', lamps);
    const [emitterTree, emitterLevels] = this.#writeTree('emitters', emitters.lights);
    const skyFields = sky && (await this.#sampleSky(sky, skyTexels as number));
    const fields = { root, lampTree, lampLevels, emitterTree, emitterLevels, ...skyFields, ...opticsOf(exposure) };
    return { features, uniforms: uniformsOf(fields, frame), root, sourceBits };
  }

  async runImagePasses(passes: readonly ImagePass[], signal?: AbortSignal): Promise<void> {
    for (const { address, kernels } of this.images.batchesOf(passes)) {
      await this.#computer.runSpans(address, kernels.length, signal);
    }
  }

  #texelsOf(image: Image): number {
    return this.images.texelsOf(levelOf(this.#firstLevels.get(image, 0, () => firstLevelOf(image))));
  }

  /** Gives the address of each one's RAY_DRAW. */
  #writeDraws(draws: readonly Draw[], densities: readonly number[]): number[] {
    const materials = [...new Set(draws.map(({ packed }) => packed))];
    const addresses = this.#writeAll(
      'ray materials',
      materials.map(({ uniforms }) => [uniforms]),
    );
    const materialAt = new Map(materials.map((packed, i) => [packed, addresses[i]]));
    const imagesOf = ({ images }: PackedMaterial): Float32Array =>
      RAY_IMAGE.pack(images.length, (i) => ({
        texels: this.#texelsOf(images[i]),
        width: images[i].width,
        height: images[i].height,
      }));
    const records = draws.map(({ mesh, packed }, i) => {
      const fields = {
        ...this.#hierarchy.arraysOf(mesh),
        material: materialAt.get(packed),
        emitterDensity: densities[i],
      };
      return [RAY_DRAW.pack(1, () => fields), imagesOf(packed)];
    });
    return this.#writeAll('ray draws', records);
  }

  /** Writes records that each come in parts, and gives their addresses. */
  #writeAll(name: string, records: readonly (readonly Float32Array[])[]): number[] {
    const wordsOf = (part: Float32Array): number => roundUp(part.length, ROW_WORDS);
    const words = new Uint32Array(records.flat().reduce((sum, part) => sum + wordsOf(part), 0));
    let end = 0;
    const starts = records.map((parts) => {
      const start = end;
      for (const part of parts) {
        words.set(new Uint32Array(part.buffer, part.byteOffset, part.length), end);
        end += wordsOf(part);
      }
      return start;
    });
    const address = this.#computer.heap.put(name, words);
    return starts.map((start) => address + start * 4);
  }

  #writeTree(name: string, lights: readonly TreeLight[]): [address: number, levels: number] {
    const { nodes, levels } = lights.length > 0 ? lightTree(lights) : { nodes: new Float32Array(), levels: 0 };
    return [this.#computer.heap.put(`tree of ${name}`, nodes), levels];
  }

  async #sampleSky({ name, width, height }: Image, skyTexels: number): Promise<WordValues<typeof TRACE>> {
    const computer = this.#computer;
    if (this.#sky?.name !== name) {
      const { buffer, byteOffset } = await computer.read(skyTexels, width * height * 4);
      this.#sky = { name, samples: sampleSkyMap(new Int32Array(buffer, byteOffset, width * height), width) };
    }
    const { records, ...densities } = this.#sky.samples;
    return { ...densities, skyTexels, skyWidth: width, skySamples: computer.heap.put('sky samples', records) };
  }
}

/** Rays read no mip levels, so none are made. */
function firstLevelOf(image: Image): Image {
  const fills = ({ output }: ImagePass): boolean => output.image.name === image.name && output.level === 0;
  const bake = (): ImagePass[] =>
    (image.bake?.() ?? []).filter(fills).map((pass) => ({ ...pass, output: levelOf(first) }));
  const first: Image = { ...image, levels: 1, bake };
  return first;
}

function featuresOf(
  { frame, drawing, options }: Exposure,
  draws: readonly Draw[],
  present: Record<(typeof SOURCES)[number], boolean>,
): TraceFeatures {
  const shapes = frame.lights.groups.map(({ kind }) => kind.shape);
  return {
    lampShapes: shapes.includes('rectangle') ? 'any' : shapes.includes('round') ? 'round' : 'points',
    pass: { ...drawing.features, lights: [] },
    perspective: frame.cameraView.frustum.perspective,
    hasLens: options.aperture > 0,
    hasSky: present.sky,
    showsSky: drawing.showsSky,
    hasMedia: draws.some(({ packed }) => isSolid(packed.features)),
    sources: SOURCES.filter((source) => present[source]),
  };
}

/** A shadow catcher borrows the emitters' ray. */
function sourceBitsOf({ sources }: TraceFeatures, draws: readonly Draw[]): number {
  const catches = draws.some(({ packed }) => packed.features.model === 'shadow-catcher');
  const used = new Set([...sources, ...(catches ? (['emitters'] as const) : [])]);
  return [...used].reduce((bits, source) => bits | (1 << SOURCES.indexOf(source)), 0);
}

function uniformsOf(fields: WordValues<typeof TRACE>, frame: Frame): Float32Array {
  const uniforms = new Float32Array(UNIFORM_WORDS);
  // As integers, since an address may have the bits of a NaN.
  new Uint32Array(uniforms.buffer).set(new Uint32Array(TRACE.pack(1, () => fields).buffer));
  uniforms.set(frame.uniforms, TRACE.words);
  return uniforms;
}

function opticsOf({ frame: { cameraView }, options, focus }: Exposure): WordValues<typeof TRACE> {
  const { near, far } = cameraView.frustum;
  const depths = [near, Math.min(far, FAR_AWAY)];
  return {
    seed: options.seed,
    mostBounces: options.bounces,
    depths,
    focus,
    lensRadius: (options.aperture * focus) / 2,
  };
}

function batchOf(
  { mesh, first, count, blocksLight, castsFromFront, packed: { features } }: Draw,
  draw: number,
  numberOf: (stage: 'scatter' | 'veil' | 'glow') => number,
  isEmitter: boolean,
): RayBatch {
  const catches = features.model === 'shadow-catcher';
  // A shell that is turned inside out is a backdrop, which lets the lamps outside it shine in.
  const shadesLamps = blocksLight && !castsFromFront;
  const metBy = catches ? CAMERA_RAY : CAMERA_RAY | BOUNCE_RAY | GLOW_RAY | (shadesLamps ? LAMP_RAY : 0);
  const stops = features.alpha !== 'opaque' ? 0 : GLOW_RAY | (isGlass(features) ? 0 : LAMP_RAY);
  const veils = metBy & ~stops & (GLOW_RAY | LAMP_RAY);
  const stages = {
    scatter: numberOf('scatter'),
    veil: veils && numberOf('veil'),
    glow: isEmitter ? numberOf('glow') : 0,
  };
  return { mesh, first, count, lift: isSolid(features) ? AIR_GAP : 0, shared: { draw, metBy, stops, ...stages } };
}
