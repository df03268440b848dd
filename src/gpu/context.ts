import type { Frame } from '../frame/frame.ts';
import type { Image } from '../frame/images.ts';
import type { InstancesCopy } from '../frame/instances.ts';
import { type Drawing, type PassInputs, rasterPassesOf } from '../frame/passes.ts';
import { FRAME } from '../shading/layouts.ts';
import { PASS_INPUT_NAMES } from '../shading/pass-inputs.ts';
import { FRAME_BINDINGS, INPUT_WRAPS, LIGHTING } from './bindings.ts';
import { Scratch, type Target } from './device.ts';
import { FragmentPool } from './fragment-pool.ts';
import { GpuImages } from './images.ts';
import { buildLightGrid, type LightGrid } from './light-grid.ts';
import { DEPTH_FORMAT, PipelineCache } from './pipelines.ts';
import { type PassBindings, Recorder } from './recorder.ts';
import { Uploads } from './uploads.ts';
import { BUFFER, TEXTURE } from './usage.ts';

/** A frame whose scene is on the device. */
export interface Loaded {
  readonly frame: Frame;
  readonly instances: GPUBuffer;
  /** The FRAME and LIGHTING records. */
  readonly uniforms: Float32Array;
  /** What the frame's group starts with: those records, the lights, their grid and the shadow views. */
  readonly buffers: readonly GPUBuffer[];
  readonly shadowMaps: Target;
}

/** The same, with what one of its passes binds. */
export interface Bound extends Loaded, PassBindings {
  readonly samples: number;
  /** Of the pass's output. */
  readonly size: Image;
}

/** Adds some of a frame's passes to its commands. Whatever it needs has been compiled. */
export type Encode = (encoder: GPUCommandEncoder) => void;

/** What the passes share: the device, the scene's copies on it, and the recorded draws. */
export class Context {
  readonly device: GPUDevice;
  readonly scratch: Scratch;
  readonly pipelines: PipelineCache;
  readonly images: GpuImages;
  readonly recorder: Recorder;
  readonly fragments: FragmentPool;
  readonly #uploads: Uploads;
  readonly #shadowSampler: GPUSampler;
  readonly #instances: InstancesCopy = { copiedAt: -1 };
  #last: Loaded | undefined;

  constructor(device: GPUDevice) {
    this.device = device;
    this.scratch = new Scratch(device);
    this.pipelines = new PipelineCache(device);
    this.images = new GpuImages(device);
    this.fragments = new FragmentPool(device, this.scratch);
    this.#uploads = new Uploads(device, this.pipelines, this.images);
    this.recorder = new Recorder(device, this.pipelines, this.#uploads, this.images);
    this.#shadowSampler = device.createSampler();
  }

  /** Copies what has changed of the scene. */
  load(frame: Frame): Loaded {
    if (this.#last?.frame !== frame) {
      this.#last = undefined;
      this.#last = this.#load(frame);
    }
    return this.#last;
  }

  forPass(loaded: Loaded, { output, inputs, antialias, uniforms }: Partial<Drawing> & { output: Image }): Bound {
    const own = uniforms && this.#uploadFrame(output.name, loaded, uniforms);
    const buffers = own ? loaded.buffers.with(0, own) : loaded.buffers;
    const frameGroup = this.#frameGroup(output.name, buffers, loaded.shadowMaps, inputs);
    return { ...loaded, frameGroup, samples: antialias ? 4 : 1, size: output };
  }

  /** The frame's group without the shadow maps, and with uniforms of its own, for drawing into them. */
  forShadowMaps(loaded: Loaded): { uniforms: GPUBuffer; frameGroup: GPUBindGroup } {
    const uniforms = this.#uploadFrame('shadow maps', loaded, loaded.frame.uniforms);
    const noMaps = this.depths('no shadow maps', [1, 1, 1]);
    return { uniforms, frameGroup: this.#frameGroup('shadow maps', loaded.buffers.with(0, uniforms), noMaps) };
  }

  /** An array of depth maps. */
  depths(name: string, size: number[]): Target {
    const usage = TEXTURE.sampled | TEXTURE.attachment | TEXTURE.copyFrom;
    return this.scratch.texture(name, { size, format: DEPTH_FORMAT, usage }, '2d-array');
  }

  /** A target of a pass's size that a later pass can read. Passes that are as large as the frame share theirs. */
  target({ frame, samples, size }: Bound, name: string, format: GPUTextureFormat): GPUTextureView {
    const usage = TEXTURE.attachment | TEXTURE.sampled;
    const owner = size.width === frame.width && size.height === frame.height ? 'the frame' : size.name;
    const options = { size: [size.width, size.height], format, sampleCount: samples, usage };
    return this.scratch.texture(`${name}, for ${owner} in ${samples} of ${format}`, options).view;
  }

  #load(frame: Frame): Loaded {
    const { scratch } = this;
    const { shadows } = frame;
    this.recorder.follow(frame);
    // The new ones are then due to be baked before any pass.
    for (const { inputs } of rasterPassesOf(frame)) for (const image of Object.values(inputs)) this.images.get(image);
    const grid = buildLightGrid(frame);
    const shadowMaps = this.depths(
      'a shadow map',
      shadows.count ? [shadows.size, shadows.size, shadows.count] : [1, 1, 1],
    );
    const shadowViews = scratch.upload('the shadow views', shadows.views, BUFFER.storage);
    const uniforms = uniformsOf(frame, grid);
    const buffers = [
      scratch.upload('the frame', uniforms, BUFFER.uniform),
      scratch.upload('the lights', grid.lights, BUFFER.storage),
      scratch.upload('the light grid', grid.masks, BUFFER.storage),
      shadowViews,
    ];
    return { frame, instances: this.#uploadInstances(frame), uniforms, buffers, shadowMaps };
  }

  #uploadFrame(name: string, { uniforms }: Loaded, record: Float32Array): GPUBuffer {
    const own = uniforms.slice();
    own.set(record);
    return this.scratch.upload(`the frame for ${name}`, own, BUFFER.uniform);
  }

  #frameGroup(name: string, buffers: readonly GPUBuffer[], shadowMaps: Target, inputs: PassInputs = {}): GPUBindGroup {
    const samplers = INPUT_WRAPS.map((wrap) => this.#uploads.sampler(wrap));
    const images = PASS_INPUT_NAMES.map((input) => this.#viewOf(inputs[input]));
    const resources = [...buffers, shadowMaps.view, this.#shadowSampler, ...samplers, ...images];
    return this.scratch.group(`frame for ${name}`, this.pipelines.layout(FRAME_BINDINGS), resources);
  }

  #viewOf(image: Image | undefined): GPUTextureView {
    if (image) return this.images.get(image).view;
    return this.scratch.texture('no image', { size: [1, 1], format: 'rgba8unorm', usage: TEXTURE.sampled }).view;
  }

  #uploadInstances({ instances }: Frame): GPUBuffer {
    // The old buffer is gone even if the device refuses the new one.
    if (this.#instances.source !== instances) this.#instances.source = undefined;
    const buffer = this.scratch.buffer('the instances', instances.data.byteLength, BUFFER.vertex);
    instances.copyInto(this.#instances, (bytesBefore, records) =>
      this.device.queue.writeBuffer(buffer, bytesBefore, records),
    );
    return buffer;
  }
}

/** A FRAME record, and then a LIGHTING one. */
function uniformsOf({ uniforms, lights }: Frame, { maskWords, planes }: LightGrid): Float32Array {
  const both = new Float32Array(FRAME.floats + LIGHTING.floats);
  const groups = lights.groups.flatMap(({ first, count }) => [first, count]);
  both.set(uniforms);
  both.set(LIGHTING.pack({ groups, maskWords, planes }), FRAME.floats);
  return both;
}
