import type { Frame } from '../frame/frame.ts';
import type { InstancesCopy } from '../frame/instances.ts';
import { FRAME } from '../shading/layouts.ts';
import { FRAME_BINDINGS, LIGHTING } from './bindings.ts';
import { Scratch, type Target } from './device.ts';
import { FragmentPool } from './fragment-pool.ts';
import { GpuImages } from './images.ts';
import { buildLightGrid, type LightGrid } from './light-grid.ts';
import { DEPTH_FORMAT, PipelineCache } from './pipelines.ts';
import { type PassBindings, Recorder } from './recorder.ts';
import { Uploads } from './uploads.ts';
import { BUFFER, TEXTURE } from './usage.ts';

/** A frame whose scene is on the device. */
export interface Loaded extends PassBindings {
  readonly frame: Frame;
  readonly samples: number;
  /** The frame's group without the shadow maps, and with uniforms of its own, for drawing into them. */
  readonly shadowGroup: GPUBindGroup;
  readonly shadowUniforms: GPUBuffer;
  readonly shadowViews: GPUBuffer;
  readonly shadowMaps: Target;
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

  /** A target of the raster passes' size that a later pass can read. */
  target({ frame, samples }: Loaded, name: string, format: GPUTextureFormat): GPUTextureView {
    const usage = TEXTURE.attachment | TEXTURE.sampled;
    return this.scratch.texture(name, { size: [frame.width, frame.height], format, sampleCount: samples, usage }).view;
  }

  #load(frame: Frame): Loaded {
    const { scratch } = this;
    const { shadows } = frame;
    this.recorder.follow(frame);
    const grid = buildLightGrid(frame);
    const shadowMaps = this.#depths(
      'a shadow map',
      shadows.count ? [shadows.size, shadows.size, shadows.count] : [1, 1, 1],
    );
    const shadowViews = scratch.upload('the shadow views', shadows.views, BUFFER.storage | BUFFER.copyFrom);
    const buffers = [
      scratch.upload('the lights', grid.lights, BUFFER.storage),
      scratch.upload('the light grid', grid.masks, BUFFER.storage),
      shadowViews,
    ];
    const sky = [this.#skyView(frame), this.#uploads.sampler(['repeat', 'clamp'])];
    const group = (name: string, own: GPUBuffer, maps: Target): GPUBindGroup =>
      scratch.group(name, this.pipelines.layout(FRAME_BINDINGS), [
        own,
        ...buffers,
        maps.view,
        this.#shadowSampler,
        ...sky,
      ]);

    const uniforms = uniformsOf(frame, grid);
    const frameUniforms = scratch.upload('the frame', uniforms, BUFFER.uniform);
    const frameGroup = group('frame', frameUniforms, shadowMaps);
    const shadowUniforms = shadows.count ? scratch.upload('the shadow frame', uniforms, BUFFER.uniform) : frameUniforms;
    const shadowGroup = shadows.count
      ? group('shadow', shadowUniforms, this.#depths('no shadow maps', [1, 1, 1]))
      : frameGroup;
    const samples = frame.antialias ? 4 : 1;
    const instances = this.#uploadInstances(frame);
    return { frame, instances, samples, frameGroup, shadowGroup, shadowUniforms, shadowViews, shadowMaps };
  }

  #depths(name: string, size: number[]): Target {
    return this.scratch.texture(
      name,
      { size, format: DEPTH_FORMAT, usage: TEXTURE.sampled | TEXTURE.attachment },
      '2d-array',
    );
  }

  #skyView({ skyMap }: Frame): GPUTextureView {
    if (skyMap) return this.images.get(skyMap).view;
    return this.scratch.texture('no sky', { size: [1, 1], format: 'rgba8unorm', usage: TEXTURE.sampled }).view;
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
