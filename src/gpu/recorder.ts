import type { Draw } from '../frame/draws.ts';
import { type Frame, imagesOf, passesKey } from '../frame/frame.ts';
import { sameItems } from './device.ts';
import type { GpuImages } from './images.ts';
import { featuresIn, isTaken, type MeshPass, meshPipeline, pipelineKey, readsMaterial } from './mesh-pass.ts';
import { DEPTH_FORMAT, type PipelineCache } from './pipelines.ts';
import { INDEX_OFFSET, type MeshCopy, type Uploads } from './uploads.ts';
import { RECTANGLE_VERTICES } from './vertex-stage.ts';

/** What a pass binds for all of its draws. */
export interface PassBindings {
  readonly frameGroup: GPUBindGroup;
  readonly instances: GPUBuffer;
  /** For the pass's own `bindings`. */
  readonly group?: GPUBindGroup;
}

/** Draws some meshes into a render pass. */
export type Recording = (target: GPURenderPassEncoder) => void;

/** A draw, and its copies on the device. */
interface Uploaded {
  readonly draw: Draw;
  readonly mesh: MeshCopy;
  readonly material: GPUBindGroup;
}

type DrawEncoder = GPURenderPassEncoder | GPURenderBundleEncoder;

/** Records draws in bundles. They outlast changes to the numbers in materials, meshes and instances. */
export class Recorder {
  readonly #device: GPUDevice;
  readonly #pipelines: PipelineCache;
  readonly #uploads: Uploads;
  readonly #images: GpuImages;
  readonly #recordings = new Map<string, { inputs: unknown[]; recording: Promise<Recording> }>();
  #followed: { draws: Frame['draws']; key: string } | undefined;
  #uploaded: readonly Uploaded[] = [];

  constructor(device: GPUDevice, pipelines: PipelineCache, uploads: Uploads, images: GpuImages) {
    this.#device = device;
    this.#pipelines = pipelines;
    this.#uploads = uploads;
    this.#images = images;
  }

  /** Uploads what has changed of a frame's draws, and forgets the recordings unless they still hold. */
  follow(frame: Frame): void {
    const { draws } = frame;
    const [last, key] = [this.#followed, passesKey(frame)];
    if (last?.draws === draws && last.key === key) return;
    this.#followed = undefined;
    if (last?.key !== key || !this.#updatesInPlace(draws)) {
      this.#recordings.clear();
      this.#uploads.keepFor(frame);
      const images = imagesOf(frame);
      this.#images.keepOnly(images);
      // They are made now, so that the frame bakes the new ones before any pass reads them.
      for (const image of images) this.#images.get(image);
      this.#uploaded = draws.map((draw) => this.#upload(draw));
    }
    this.#followed = { draws, key };
  }

  /** `name` tells apart the passes of one frame. */
  get(name: string, pass: MeshPass, bindings: PassBindings): Promise<Recording> {
    const inputs = [pass.key, bindings.frameGroup, bindings.instances, bindings.group];
    const known = this.#recordings.get(name);
    if (known && sameItems(known.inputs, inputs)) return known.recording;
    const recording = this.#record(pass, bindings);
    this.#recordings.set(name, { inputs, recording });
    return recording;
  }

  /** Uploads the draws that have changed. False where one of them would now be recorded differently. */
  #updatesInPlace(draws: readonly Draw[]): boolean {
    const before = this.#uploaded;
    if (before.length !== draws.length || draws.some((draw, i) => draw.mesh !== before[i].draw.mesh)) return false;
    this.#uploaded = draws.map((draw, i) => (draw === before[i].draw ? before[i] : this.#upload(draw)));
    return this.#uploaded.every((now, i) => now === before[i] || sameItems(recordedOf(now), recordedOf(before[i])));
  }

  #upload(draw: Draw): Uploaded {
    return { draw, mesh: this.#uploads.mesh(draw.mesh), material: this.#uploads.material(draw.packed) };
  }

  async #record(pass: MeshPass, bindings: PassBindings): Promise<Recording> {
    const taken = this.#uploaded.filter(({ draw }) => isTaken(pass, draw));
    const keys = taken.map(({ draw }) => pipelineKey(pass, draw));
    const distinct = [...new Map(keys.map((key, i) => [key, taken[i].draw]))];
    const compiled = await Promise.all(
      distinct.map(([key, draw]) => this.#pipelines.render(key, () => meshPipeline(pass, draw))),
    );
    const byKey = new Map(distinct.map(([key], i) => [key, compiled[i]]));
    const pipelines = keys.map((key) => byKey.get(key) as GPURenderPipeline);
    const encode = (encoder: DrawEncoder): void => encodeDraws(encoder, pass, bindings, taken, pipelines);
    // Firefox drops a bundle's depthReadOnly, and then refuses the bundle.
    if (pass.depthReadOnly) return encode;
    const encoder = this.#device.createRenderBundleEncoder({
      colorFormats: [...pass.targets],
      depthStencilFormat: DEPTH_FORMAT,
      sampleCount: pass.samples,
    });
    encode(encoder);
    const bundle = encoder.finish();
    return (target) => target.executeBundles([bundle]);
  }
}

/** All that the recording of one draw depends on. */
function recordedOf({ draw, mesh, material }: Uploaded): unknown[] {
  const { packed, first, count, mirrored, castsShadow, castsFromFront, occludes, isFloor } = draw;
  return [mesh, material, packed.key, first, count, mirrored, castsShadow, castsFromFront, occludes, isFloor];
}

function encodeDraws(
  encoder: DrawEncoder,
  pass: MeshPass,
  { frameGroup, instances, group }: PassBindings,
  uploaded: readonly Uploaded[],
  pipelines: readonly GPURenderPipeline[],
): void {
  encoder.setBindGroup(0, frameGroup);
  encoder.setVertexBuffer(0, instances);
  if (group) encoder.setBindGroup(2, group);
  let boundMaterial: GPUBindGroup | undefined;
  for (const [i, { draw, mesh, material }] of uploaded.entries()) {
    if (pipelines[i] !== pipelines[i - 1]) encoder.setPipeline(pipelines[i]);
    if (material !== boundMaterial && readsMaterial(pass, draw)) {
      encoder.setBindGroup(1, material);
      boundMaterial = material;
    }
    if (mesh.group) {
      encoder.setBindGroup(group ? 3 : 2, mesh.group);
      encoder.draw(mesh.primitiveCount * RECTANGLE_VERTICES.length, draw.count, 0, draw.first);
      continue;
    }
    for (const [slot, name] of featuresIn(pass, draw).attributes.entries()) {
      encoder.setVertexBuffer(1 + slot, mesh.buffer, mesh.offsets[name]);
    }
    encoder.setIndexBuffer(mesh.buffer, 'uint32', INDEX_OFFSET, mesh.primitiveCount * 3 * 4);
    encoder.drawIndexed(mesh.primitiveCount * 3, draw.count, 0, 0, draw.first);
  }
}
