import type { Frame } from '../frame/frame.ts';
import { clock } from '../scene/tracked.ts';
import { FRAME, LIGHT } from '../shading/layouts.ts';
import { FRAME_BINDINGS, LIGHTING } from './bindings.ts';
import { Bundles } from './bundles.ts';
import { Scratch, type Target } from './device.ts';
import type { LightGrid } from './light-grid.ts';
import { withLoopKinds } from './light-loops.ts';
import { moreGpu } from './optional.ts';
import { DEPTH_FORMAT, Pipelines } from './pipelines.ts';
import { Uploads } from './uploads.ts';
import { BUFFER, TEXTURE } from './usage.ts';

/** A frame whose scene is on the device. */
export interface Loaded {
  readonly frame: Frame;
  readonly samples: number;
  readonly instances: GPUBuffer;
  readonly frameGroup: GPUBindGroup;
  /** The same without the shadow maps, and with uniforms of its own, for drawing into them. */
  readonly shadowGroup: GPUBindGroup;
  readonly shadowUniforms: GPUBuffer;
  readonly shadowViews: GPUBuffer;
  readonly shadowMaps: Target;
}

/** What the passes share: the device, the scene's copies on it, and the recorded draws. */
export class Context {
  readonly device: GPUDevice;
  readonly scratch: Scratch;
  readonly pipelines: Pipelines;
  readonly bundles: Bundles;
  readonly #uploads: Uploads;
  readonly #shadowSampler: GPUSampler;
  readonly #frameLayout: GPUBindGroupLayout;

  #last: { frame: Frame; loaded: Loaded } | undefined;
  #instances: { source: Frame['instances']; buffer: GPUBuffer; copiedAt: number } | undefined;

  constructor(device: GPUDevice) {
    this.device = device;
    this.scratch = new Scratch(device);
    this.pipelines = new Pipelines(device);
    this.#uploads = new Uploads(device, this.pipelines);
    this.bundles = new Bundles(device, this.pipelines, this.#uploads);
    this.#shadowSampler = device.createSampler();
    this.#frameLayout = this.pipelines.layout(FRAME_BINDINGS);
  }

  /** Copies what has changed of the scene. */
  load(frame: Frame): Loaded {
    if (this.#last?.frame !== frame) {
      this.#last = undefined;
      this.#last = { frame, loaded: this.#load(frame) };
    }
    return this.#last.loaded;
  }

  #load(frame: Frame): Loaded {
    const { scratch } = this;
    const { shadows, skyMap } = frame;
    this.bundles.follow(frame);
    const culled = frame.lights.groups.find(({ kind }) => kind.culled);
    const noGrid: LightGrid = {
      lights: frame.lights.data,
      masks: new Uint32Array(),
      maskWords: 0,
      planes: [],
      shared: [],
    };
    const grid = culled ? moreGpu.code.buildLightGrid(frame, culled) : noGrid;
    const uniforms = new Float32Array(FRAME.floats + LIGHTING.floats);
    const groups = frame.lights.groups.flatMap(({ first, count }) => [first, count]);
    const firstLights = grid.lights.subarray(0, LIGHTING.sizes.firstLights);
    uniforms.set(frame.uniforms);
    uniforms.set(
      LIGHTING.pack({
        typicalLight: grid.lights.subarray(-LIGHT.floats),
        firstLights,
        groups,
        maskWords: grid.maskWords,
        planes: grid.planes,
      }),
      FRAME.floats,
    );

    const depths = (name: string, size: number[]): Target =>
      scratch.texture(name, { size, format: DEPTH_FORMAT, usage: TEXTURE.sampled | TEXTURE.attachment }, '2d-array');

    const shadowMaps = depths('a shadow map', shadows.count ? [shadows.size, shadows.size, shadows.count] : [1, 1, 1]);
    const noSky = { size: [1, 1], format: 'rgba8unorm', usage: TEXTURE.sampled } satisfies GPUTextureDescriptor;
    const sky = [
      skyMap ? this.#uploads.sky(skyMap) : scratch.texture('no sky', noSky).view,
      this.#uploads.sampler('repeat', 'clamp'),
    ];
    const shadowViews = scratch.upload('the shadow views', shadows.views, BUFFER.storage | BUFFER.copyFrom);
    const buffers = [
      scratch.upload('the lights', grid.lights, BUFFER.storage),
      scratch.upload('the light grid', grid.masks, BUFFER.storage),
      shadowViews,
    ];
    const group = (name: string, own: GPUBuffer, maps: Target): GPUBindGroup =>
      scratch.group(name, this.#frameLayout, [own, ...buffers, maps.view, this.#shadowSampler, ...sky]);
    const frameUniforms = scratch.upload('the frame', uniforms, BUFFER.uniform);
    const frameGroup = group('frame', frameUniforms, shadowMaps);
    const shadowUniforms = shadows.count ? scratch.upload('the shadow frame', uniforms, BUFFER.uniform) : frameUniforms;
    const shadowGroup = shadows.count
      ? group('shadow', shadowUniforms, depths('no shadow maps', [1, 1, 1]))
      : frameGroup;
    return {
      frame: withLoopKinds(frame, grid.shared),
      instances: this.#uploadInstances(frame),
      samples: frame.antialias ? 4 : 1,
      frameGroup,
      shadowGroup,
      shadowUniforms,
      shadowViews,
      shadowMaps,
    };
  }

  /** A target of the picture's size that a later pass can read. */
  target({ frame, samples }: Loaded, name: string, format: GPUTextureFormat): GPUTextureView {
    const usage = TEXTURE.attachment | TEXTURE.sampled;
    return this.scratch.texture(name, { size: [frame.width, frame.height], format, sampleCount: samples, usage }).view;
  }

  #uploadInstances({ instances: source }: Frame): GPUBuffer {
    if (this.#instances?.source !== source) {
      this.#instances = {
        source,
        buffer: this.scratch.buffer('the instances', source.data.byteLength, BUFFER.vertex),
        copiedAt: -1,
      };
    }
    const { buffer, copiedAt } = this.#instances;
    const changes = source.changesSince(copiedAt);
    if (changes) this.device.queue.writeBuffer(buffer, changes.bytesBefore, changes.records);
    this.#instances.copiedAt = clock.now;
    return buffer;
  }
}
