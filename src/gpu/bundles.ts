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

/** Recorded draws. They outlast changes to the numbers in materials, meshes and instances. */
export class Bundles {
  readonly #device: GPUDevice;
  readonly #pipelines: Pipelines;
  readonly #uploads: Uploads;
  readonly #recorded = new Map<string, { inputs: unknown[]; bundle: GPURenderBundle }>();
  /** The last frame's draws, and for each one all that its recording depends on. */
  #uploaded: (Pick<Frame, 'draws' | 'skyMap'> & { bindings: unknown[][] }) | undefined;

  constructor(device: GPUDevice, pipelines: Pipelines, uploads: Uploads) {
    this.#device = device;
    this.#pipelines = pipelines;
    this.#uploads = uploads;
  }

  /** Uploads what has changed of a frame's draws, and forgets the recordings unless they still hold. */
  follow(frame: Frame): void {
    const { draws, skyMap, look } = frame;
    const last = this.#uploaded;
    if (last?.draws === draws && last.skyMap === skyMap) return;
    this.#uploaded = undefined;
    const upload = ({ mesh, style, first, count, mirrored, castsShadow }: Draw): unknown[] => [
      this.#uploads.mesh(mesh),
      this.#uploads.material(look, style),
      style.key,
      first,
      count,
      mirrored,
      castsShadow,
    ];
    const holds =
      last?.draws.length === draws.length &&
      last.skyMap === skyMap &&
      draws.every(
        (draw, i) =>
          draw === last.draws[i] || (draw.mesh === last.draws[i].mesh && sameItems(upload(draw), last.bindings[i])),
      );
    if (!holds) {
      this.#recorded.clear();
      this.#uploads.keepFor(frame);
    }
    this.#uploaded = { draws, skyMap, bindings: holds ? last.bindings : draws.map(upload) };
  }

  get(
    { frame, frameGroup, shadowGroup, instances }: Loaded,
    { name, stage, choose, version, group }: Recording,
  ): GPURenderBundle {
    const first = stage.shadows ? shadowGroup : frameGroup;
    const inputs = [frame.lookKey, frame.pipeline, stage.key, first, group, instances, version];
    const known = this.#recorded.get(name);
    if (known && sameItems(known.inputs, inputs)) return known.bundle;

    const encoder = this.#device.createRenderBundleEncoder({
      colorFormats: [...stage.targets],
      depthStencilFormat: DEPTH_FORMAT,
      depthReadOnly: stage.readsDepth,
      sampleCount: stage.samples,
    });
    encoder.setBindGroup(0, first);
    encoder.setVertexBuffer(0, instances);
    if (group) encoder.setBindGroup(2, group);
    let before: SidedDraw | undefined;
    for (const draw of choose(frame.draws)) {
      const { style, mirrored, culls } = draw;
      if (style.key !== before?.style.key || mirrored !== before.mirrored || culls !== before.culls) {
        const key = stage.key + frame.lookKey + style.key + mirrored + culls;
        encoder.setPipeline(this.#pipelines.get(key, () => drawRecipe(frame.look, stage, draw)));
      }
      if (style !== before?.style) encoder.setBindGroup(1, this.#uploads.material(frame.look, style));
      this.#drawMesh(encoder, draw);
      before = draw;
    }
    const bundle = encoder.finish();
    this.#recorded.set(name, { inputs, bundle });
    return bundle;
  }

  #drawMesh(encoder: GPURenderBundleEncoder, { mesh, style, first, count }: Draw): void {
    const { buffer, offsets, group } = this.#uploads.mesh(mesh);
    if (group) {
      encoder.setBindGroup(3, group);
      encoder.draw(mesh.primitiveCount * 6, count, 0, first);
      return;
    }
    for (const [slot, name] of attributesRead(style.features).entries())
      encoder.setVertexBuffer(1 + slot, buffer, offsets[name]);
    encoder.setIndexBuffer(buffer, 'uint32', INDEX_OFFSET, mesh.indices.byteLength);
    encoder.drawIndexed(mesh.indices.length, count, 0, 0, first);
  }
}
