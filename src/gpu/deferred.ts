// The deferred pipeline: a geometry pass writes each surface into a G-buffer, and a lighting pass reads it.
import type { RasterPass } from '../frame/passes.ts';
import { add, dot, equalInt, min, mul, negate, sqrt, when } from '../language/index.ts';
import { WgslBody, wgsl } from '../language/wgsl.ts';
import { BRIGHTEST } from '../shading/color.ts';
import { addLight, type Sum, unlitColor } from '../shading/lighting.ts';
import { widenedAlpha } from '../shading/lobes/microfacets.ts';
import { lobesOf } from '../shading/models/index.ts';
import { PHYSICAL_MODEL } from '../shading/models/physical.ts';
import { materialOf } from '../shading/parameters.ts';
import { directionToEye } from '../shading/raster-point.ts';
import type { MaterialFeatures, PassFeatures } from '../shading/shader.ts';
import { positionAt } from '../shading/vertex.ts';
import { type Binding, FRAME_BINDINGS, loadedTexture } from './bindings.ts';
import type { Bound, Context, Encode } from './context.ts';
import { frameShader, parts, shaderFor } from './fetches.ts';
import { clearing, depthAttachment, FULL_SCREEN, fillTarget } from './full-screen.ts';
import { G_BUFFER_TARGETS, packGBuffer, unpackGBuffer } from './g-buffer.ts';
import { sumLights } from './light-loops.ts';
import type { MeshPass } from './mesh-pass.ts';
import type { PipelineDescriptor } from './pipelines.ts';

/** The G-buffer holds a model's place in this list, plus one. */
const MODELS = ['blinn-phong', 'phong', 'lambert', 'ggx'] as const;
type DeferredModel = (typeof MODELS)[number];

/** 32-bit formats cannot be multisampled, so each target holds two words as four halves. */
const FORMAT = 'rgba16uint';
const HALVES = `
fn halves(words: vec2i) -> vec4u { return (bitcast<vec2u>(words).xxyy >> vec4u(0, 16, 0, 16)) & vec4u(0xffff); }
fn words(halves: vec4u) -> vec2i { return bitcast<vec2i>(halves.xz | (halves.yw << vec2u(16))); }`;

/** Vertex-lit, custom, layered, see-through and unlit materials are drawn forward, as are lines and points. */
export function isDeferred({ model, shading, topology, mixesMap, layers, alpha }: MaterialFeatures): boolean {
  const fits = MODELS.includes(model as never) && layers.length === 0 && !mixesMap;
  return fits && shading === 'pixel' && topology === 'triangles' && alpha !== 'blend';
}

function geometryPass({ features, key, takes }: RasterPass, samples: number): MeshPass {
  return {
    key: `geometry${samples}${key}`,
    features,
    targets: Array(G_BUFFER_TARGETS).fill(FORMAT),
    samples,
    declarations: HALVES,
    set: takes,
    takes: isDeferred,
    shade(body, { frame, features: { model } }, surface) {
      const { diffuse, specular, shininess, metallic, roughness } = surface.parameters;
      const words = packGBuffer({
        ...surface,
        model: MODELS.indexOf(model as DeferredModel) + 1,
        depth: negate(dot(surface.position, frame.back)),
        diffuse,
        specular: model === 'ggx' ? [metallic, 0, 0] : specular,
        gloss: model === 'ggx' ? sqrt(widenedAlpha(roughness, surface.normalVariance ?? 0)) : shininess,
        unlit: mul(unlitColor(surface), frame.exposure),
      });
      body.emitInOrder(words.flat());
      return words.map((pair) => `halves(vec2i(${pair.map((word) => body.value(word, 'int'))}))`);
    },
  };
}

function gBufferBindings(samples: number): Binding[] {
  return Array.from({ length: G_BUFFER_TARGETS }, (_, i) => loadedTexture(`gBuffer${i}`, 'u32', samples > 1));
}

/** The colour of the sample `in.instance`, under the lights and the one of `models` that it names. */
function lightSample(pass: PassFeatures, models: readonly DeferredModel[], perspective: boolean): Sum {
  const stored = unpackGBuffer(
    Array.from({ length: G_BUFFER_TARGETS }, (_, i) => {
      const pair = wgsl('opaque', `words(textureLoad(gBuffer${i}, pixel, in.instance))`);
      return [wgsl('int', '$0.x', ['opaque', pair]), wgsl('int', '$0.y', ['opaque', pair])];
    }),
  );
  const { diffuse, specular, gloss, normal } = stored;
  const common = frameShader(pass);
  const pixel = parts('in.pixel', 2);
  const position = positionAt(common.frame, pixel, stored.depth, perspective);
  const toEye = directionToEye(common, position);
  const geometry = { position, normal, faceNormal: stored.faceNormal, toEye, cosEye: dot(normal, toEye) };
  const kept = { diffuse, specular, shininess: gloss, metallic: specular[0], roughness: gloss };
  const lamps = models.reduce(
    (others: Sum, model) => {
      const shader = shaderFor(pass, { model, physical: PHYSICAL_MODEL, layers: [] } as unknown as MaterialFeatures);
      const parameters = { ...materialOf(shader), ...kept };
      return when(models.length === 1 || equalInt(stored.model, MODELS.indexOf(model) + 1), others, () => {
        const surface = { ...geometry, ambient: stored.ambient, lobes: lobesOf(shader, geometry, parameters) };
        return sumLights(shader, [0, 0, 0], (light, kind, sum) => addLight(shader, surface, light, kind, sum), {
          pixel,
          position,
        });
      });
    },
    [0, 0, 0],
  );
  return min(add(mul(lamps, common.frame.exposure), stored.unlit), BRIGHTEST);
}

/**
 * The screen is covered once for each sample. Samples of one pixel that hold the same surface are lit together, by the
 * first of them, which writes to all through the sample mask.
 */
function lightingPipeline(
  pass: PassFeatures,
  models: readonly DeferredModel[],
  samples: number,
  perspective: boolean,
): PipelineDescriptor {
  const body = new WgslBody();
  const color = body.vector([...lightSample(pass, models, perspective), 1]);
  const code = `${FULL_SCREEN}${HALVES}
struct Lit { @location(0) color: vec4f, @builtin(sample_mask) samples: u32 }
@fragment fn fragment(in: Screen) -> Lit {
let pixel = vec2u(in.pixel.xy);
let own = textureLoad(gBuffer0, pixel, in.instance);
var same = 0u;
for (var sample = 0u; sample < ${samples}; sample++) { same |= u32(all(textureLoad(gBuffer0, pixel, sample) == own)) << sample; }
if (firstTrailingBit(same) != in.instance || all(own == vec4u())) { return Lit(); }
${body.text()}
return Lit(${color}, same);
}`;
  return { groups: [FRAME_BINDINGS, gBufferBindings(samples)], code, targets: ['rgba16float'], samples };
}

/** Clears `light` and `depth`, and draws the surfaces that can be deferred into them. */
export async function prepareDeferred(
  context: Context,
  bound: Bound,
  pass: RasterPass,
  { light, depth }: Record<'light' | 'depth', GPUTextureView>,
): Promise<Encode> {
  const { pipelines, scratch, recorder } = context;
  const { frame, samples, frameGroup } = bound;
  const targets = Array.from({ length: G_BUFFER_TARGETS }, (_, i) =>
    context.target(bound, `the G-buffer's target ${i}`, FORMAT),
  );
  const models = MODELS.filter((name) => frame.draws.some(({ packed }) => packed.features.model === name));
  const { perspective } = frame.cameraView.frustum;
  const [drawGeometry, lighting] = await Promise.all([
    recorder.get(`geometry of ${pass.output.name}`, geometryPass(pass, samples), bound),
    pipelines.render(`lighting${[models, samples, perspective]}${pass.key}`, () =>
      lightingPipeline(pass.features, models, samples, perspective),
    ),
  ]);
  return (encoder) => {
    const geometry = encoder.beginRenderPass({
      colorAttachments: targets.map(clearing),
      depthStencilAttachment: depthAttachment(depth, 'clear'),
    });
    drawGeometry(geometry);
    geometry.end();
    const group = scratch.group('G-buffer', pipelines.layout(gBufferBindings(samples)), targets);
    fillTarget(encoder, light, lighting, [frameGroup, group], samples);
  };
}
