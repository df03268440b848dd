import type { Draw } from '../frame/draws.ts';
import type { Frame } from '../frame/frame.ts';
import type { Loaded } from './context.ts';
import { sameItems } from './device.ts';
import { DEPTH_FORMAT, type Pipelines } from './pipelines.ts';
import { drawRecipe, type SidedDraw, type Stage } from './stages.ts';
import { INDEX_OFFSET, type Uploads } from './uploads.ts';
import { attributesRead } from './vertex-stage.ts';

/** Which draws a bundle holds, and how. */
export interface Recording {
  readonly name: string;
  readonly stage: Stage;
  choose(draws: readonly Draw[]): SidedDraw[];
  /** Changes when `choose` would give something else of the same draws. */
  readonly version?: string;
  /** For the stage's own bindings. */
  readonly group?: GPUBindGroup;
}

/** All that the recording of one draw depends on. */
type Bindings = readonly unknown[];

interface Uploaded extends Pick<Frame, 'draws' | 'skyMap'> {
  readonly bindings: readonly Bindings[];
}

/** A line or a point is drawn as two triangles. */
const WIDE_VERTICES = 6;

/** Recorded draws. They outlast changes to the numbers in materials, meshes and instances. */
export class Bundles {
  readonly #device: GPUDevice;
  readonly #pipelines: Pipelines;
  readonly #uploads: Uploads;
  readonly #recorded = new Map<string, { inputs: unknown[]; bundle: GPURenderBundle }>();
  #uploaded: Uploaded | undefined;

  constructor(device: GPUDevice, pipelines: Pipelines, uploads: Uploads) {
    this.#device = device;
    this.#pipelines = pipelines;
    this.#uploads = uploads;
  }

  /** Uploads what has changed of a frame's draws, and forgets the recordings unless they still hold. */
  follow(frame: Frame): void {
    const { draws, skyMap } = frame;
    const last = this.#uploaded;
    if (last?.draws === draws && last.skyMap === skyMap) return;
    this.#uploaded = undefined;
    if (last && this.#updatesInPlace(frame, last)) {
      this.#uploaded = { ...last, draws };
      return;
    }
    this.#recorded.clear();
    this.#uploads.keepFor(frame);
    this.#uploaded = { draws, skyMap, bindings: draws.map((draw) => this.#upload(frame, draw)) };
  }

  get(loaded: Loaded, { name, stage, choose, version, group }: Recording): GPURenderBundle {
    const { frame, instances } = loaded;
    const frameGroup = stage.shadows ? loaded.shadowGroup : loaded.frameGroup;
    const inputs = [frame.lookKey, frame.pipeline, stage.key, frameGroup, group, instances, version];
    const known = this.#recorded.get(name);
    if (known && sameItems(known.inputs, inputs)) return known.bundle;

    const encoder = this.#device.createRenderBundleEncoder({
      colorFormats: [...stage.targets],
      depthStencilFormat: DEPTH_FORMAT,
      depthReadOnly: stage.readsDepth,
      sampleCount: stage.samples,
    });
    encoder.setBindGroup(0, frameGroup);
    encoder.setVertexBuffer(0, instances);
    if (group) encoder.setBindGroup(2, group);
    this.#record(encoder, frame, stage, choose(frame.draws));
    const bundle = encoder.finish();
    this.#recorded.set(name, { inputs, bundle });
    return bundle;
  }

  /** Uploads the draws that have changed. False where one of them would now be recorded differently. */
  #updatesInPlace(frame: Frame, last: Uploaded): boolean {
    if (last.draws.length !== frame.draws.length || last.skyMap !== frame.skyMap) return false;
    return frame.draws.every((draw, i) => {
      if (draw === last.draws[i]) return true;
      return draw.mesh === last.draws[i].mesh && sameItems(this.#upload(frame, draw), last.bindings[i]);
    });
  }

  #upload({ look }: Frame, { mesh, style, first, count, mirrored, castsShadow }: Draw): Bindings {
    const copies = [this.#uploads.mesh(mesh), this.#uploads.material(look, style)];
    return [...copies, style.key, first, count, mirrored, castsShadow];
  }

  #record(encoder: GPURenderBundleEncoder, frame: Frame, stage: Stage, draws: readonly SidedDraw[]): void {
    let before: SidedDraw | undefined;
    for (const draw of draws) {
      const { style, mirrored, culls } = draw;
      if (style.key !== before?.style.key || mirrored !== before.mirrored || culls !== before.culls) {
        const key = stage.key + frame.lookKey + style.key + mirrored + culls;
        encoder.setPipeline(this.#pipelines.get(key, () => drawRecipe(frame.look, stage, draw)));
      }
      if (style !== before?.style) encoder.setBindGroup(1, this.#uploads.material(frame.look, style));
      this.#drawMesh(encoder, draw);
      before = draw;
    }
  }

  #drawMesh(encoder: GPURenderBundleEncoder, { mesh, style, first, count }: Draw): void {
    const { buffer, offsets, group } = this.#uploads.mesh(mesh);
    if (group) {
      encoder.setBindGroup(3, group);
      encoder.draw(mesh.primitiveCount * WIDE_VERTICES, count, 0, first);
      return;
    }
    for (const [slot, name] of attributesRead(style.features).entries())
      encoder.setVertexBuffer(1 + slot, buffer, offsets[name]);
    encoder.setIndexBuffer(buffer, 'uint32', INDEX_OFFSET, mesh.indices.byteLength);
    encoder.drawIndexed(mesh.indices.length, count, 0, 0, first);
  }
}
