// The deferred pipeline: a geometry pass writes each surface into a G-buffer, and a lighting pass reads it.
import type { Draw } from '../frame/draws.ts';
import { BRIGHTEST } from '../shading/color.ts';
import { addLight, unlitColor } from '../shading/lighting.ts';
import { REFLECTION_MODELS } from '../shading/models/index.ts';
import type { ReflectionModel } from '../shading/models/reflection.ts';
import { unpackSharedExponent } from '../shading/sampler.ts';
import type { Features, Look } from '../shading/shader.ts';
import { directionToEye, type LitSurface, type Surface } from '../shading/surface.ts';
import { positionAt } from '../shading/vertex.ts';
import { fromOctahedron, toOctahedron } from '../shading/views.ts';
import { dot, equal, type Float, min, mul, negate, normalize, type Vec3, when, xyz } from '../trace/index.ts';
import { WgslBody, wgsl, wgslRead } from '../trace/wgsl.ts';
import { type Binding, FRAME_BINDINGS, loadedTexture } from './bindings.ts';
import type { Context, Loaded } from './context.ts';
import { parts, shaderFor } from './fetches.ts';
import { sumLights } from './light-loops.ts';
import { blends, depthAttachment } from './passes.ts';
import { FULL_SCREEN, type Recipe } from './pipelines.ts';
import type { Stage } from './stages.ts';

/** The G-buffer holds a model's place in this list, plus one. */
const MODELS = ['blinn-phong', 'phong', 'lambert', 'ggx'] as const;

/**
 * 32 bytes for each sample, which is what WebGPU guarantees. 32-bit formats cannot be multisampled, so each target
 * holds two words as four halves:
 *
 *   geometry   depth at the pixel's centre       normal, on an octahedron
 *   diffuse    red, green                        blue, shininess or roughness
 *   specular   red, green                        blue, face normal and model
 *   rest       ambient colour                    the light that comes from no lamp
 */
const TARGETS = ['geometry', 'diffuse', 'specular', 'rest'];
const FORMAT = 'rgba16uint';

const PACK = `
struct GBuffer { ${TARGETS.map((name, i) => `@location(${i}) ${name}: vec4u`)} }
fn halves(a: u32, b: u32) -> vec4u { return vec4u(a, a >> 16, b, b >> 16) & vec4u(0xffff); }
fn packSharedExponent(color: vec3f) -> u32 {
  let exponent = clamp(frexp(max(max(color.r, color.g), max(color.b, 1e-9)) * 1.002).exp + 15, 0, 31);
  let mantissas = vec3u(clamp(ldexp(color, vec3i(24 - exponent)) + 0.5, vec3f(), vec3f(511)));
  return mantissas.r | (mantissas.g << 9) | (mantissas.b << 18) | (u32(exponent) << 27);
}
fn packFace(octahedron: vec2f, model: u32) -> u32 {
  let steps = vec2u(octahedron * vec2f(63, 31) + vec2f(63.5, 31.5));
  return (steps.x | (steps.y << 7) | (model << 13)) << 16;
}`;

const UNPACK = `
fn words(halves: vec4u) -> vec2u { return halves.xz | (halves.yw << vec2u(16)); }
fn unpackFace(bits: u32) -> vec2f { return vec2f(vec2u(bits & 127, (bits >> 7) & 63)) / vec2f(63, 31) - 1; }`;

/** Vertex-lit, custom, see-through and unlit materials are drawn forward, as are lines and points. */
export function isDeferred(draw: Draw): boolean {
  const { model, shading, topology, mixesMap } = draw.style.features;
  return (
    MODELS.includes(model as never) && shading === 'pixel' && topology === 'triangles' && !mixesMap && !blends(draw)
  );
}

function geometryStage(samples: number): Stage {
  return {
    key: `geometry${samples}`,
    targets: TARGETS.map(() => FORMAT),
    samples,
    declarations: PACK,
    returns: '-> GBuffer',
    writeFragment(body, { frame, features }, lit: Surface) {
      const pair = (a: Float, b: Float): string => `pack2x16float(${body.vector(min([a, b], BRIGHTEST))})`;
      const gloss = features.model === 'ggx' ? lit.roughness : lit.shininess;
      const face = `packFace(${body.vector(toOctahedron(lit.faceNormal))}, ${MODELS.indexOf(features.model as never) + 1})`;
      const targets = [
        [
          `bitcast<u32>(${body.value(negate(dot(lit.position, frame.back)))})`,
          `pack2x16snorm(${body.vector(toOctahedron(lit.normal))})`,
        ],
        [pair(lit.diffuse[0], lit.diffuse[1]), pair(lit.diffuse[2], gloss)],
        [pair(lit.specular[0], lit.specular[1]), `${pair(lit.specular[2], 0)} | ${face}`],
        [lit.ambient, mul(unlitColor(lit), frame.exposure)].map((color) => `packSharedExponent(${body.vector(color)})`),
      ];
      body.line(`return GBuffer(${targets.map((two) => `halves(${two})`)});`);
    },
  };
}

/** The model that the G-buffer names, among those that the frame has. */
function modelFromGBuffer(present: readonly string[]): ReflectionModel {
  const stored = wgslRead('float', 'f32(model)');
  return (incidence) => {
    const colors = MODELS.reduce(
      (others: readonly Float[], name, i) => {
        if (!present.includes(name)) return others;
        return when(present.length === 1 || equal(stored, i + 1), others, () => {
          const { diffuse, specular } = REFLECTION_MODELS[name](incidence);
          const colored = (term: Float | Vec3, color: Vec3): Vec3 =>
            Array.isArray(term) ? (term as Vec3) : mul(color, term as Float);
          return [...colored(diffuse, incidence.diffuse), ...colored(specular, incidence.specular)];
        });
      },
      [0, 0, 0, 0, 0, 0],
    );
    return { diffuse: [colors[0], colors[1], colors[2]], specular: [colors[3], colors[4], colors[5]] };
  };
}

function gBufferBindings(samples: number): Binding[] {
  return TARGETS.map((name) => loadedTexture(`${name}Target`, 'u32', samples > 1));
}

/** It is drawn once for each sample. A turn lights its sample if no earlier one has the same, and writes to all that do. */
function lightingRecipe(look: Look, models: readonly string[], samples: number, perspective: boolean): Recipe {
  const shader = shaderFor(look, { model: modelFromGBuffer(models) } as Features);
  const { frame } = shader;
  const unpacked = (call: string): ReturnType<typeof wgsl> => wgsl('opaque', call);
  const direction = (call: string): Vec3 => normalize(fromOctahedron(parts(unpacked(call), 2)));
  const fourHalves = (name: string): readonly Float[] =>
    parts(unpacked(`vec4f(unpack2x16float(${name}.x), unpack2x16float(${name}.y))`), 4);
  const sharedExponent = (word: string): Vec3 => xyz(unpackSharedExponent(wgsl('int', `bitcast<i32>(${word})`)));

  const pixel = parts('in.pixel', 2);
  const position = positionAt(frame, pixel, wgsl('float', 'bitcast<f32>(geometry.x)'), perspective);
  const [normal, toEye] = [direction('unpack2x16snorm(geometry.y)'), directionToEye(shader, position)];
  const [red, green, blue, gloss] = fourHalves('diffuse');
  const [specularRed, specularGreen, specularBlue] = fourHalves('specular');
  const lit: LitSurface = {
    ...{ position, normal, toEye, cosEye: dot(normal, toEye), shininess: gloss, roughness: gloss },
    faceNormal: direction('unpackFace(specular.y >> 16)'),
    diffuse: [red, green, blue],
    specular: [specularRed, specularGreen, specularBlue],
    ambient: sharedExponent('rest.x'),
  };
  const body = new WgslBody();
  const lamps = sumLights(body, shader, [0, 0, 0], (light, kind, sum) => addLight(shader, lit, light, kind, sum), {
    pixel,
    position,
  });
  const color = `${body.vector(mul(lamps, frame.exposure))} + ${body.vector(sharedExponent('rest.y'))}`;
  const code = `${FULL_SCREEN}${UNPACK}
struct Lit { @location(0) color: vec4f, @builtin(sample_mask) samples: u32 }
@fragment fn fragment(in: Screen) -> Lit {
let pixel = vec2u(in.pixel.xy);
let own = textureLoad(geometryTarget, pixel, in.turn);
var same = 0u;
for (var sample = 0u; sample < ${samples}; sample++) { same |= u32(all(textureLoad(geometryTarget, pixel, sample) == own)) << sample; }
if (firstTrailingBit(same) != in.turn) { return Lit(); }
${TARGETS.map((name) => `let ${name} = words(textureLoad(${name}Target, pixel, in.turn));`).join('\n')}
let model = specular.y >> 29;
if (model == 0) { return Lit(); }
${body.text()}
return Lit(vec4f(min(${color}, vec3f(${BRIGHTEST})), 1), same);
}`;
  return { groups: [FRAME_BINDINGS, gBufferBindings(samples)], code, targets: ['rgba16float'], samples };
}

/** Clears `light` and `depth`, and draws the surfaces that can be deferred into them. */
export function drawDeferred(
  context: Context,
  loaded: Loaded,
  encoder: GPUCommandEncoder,
  { light, depth }: Record<'light' | 'depth', GPUTextureView>,
): void {
  const { pipelines, scratch } = context;
  const { frame, samples } = loaded;
  const cleared = (view: GPUTextureView): GPURenderPassColorAttachment => ({ view, loadOp: 'clear', storeOp: 'store' });
  const targets = TARGETS.map((name) => context.target(loaded, `the G-buffer's ${name}`, FORMAT));
  const geometry = encoder.beginRenderPass({
    colorAttachments: targets.map(cleared),
    depthStencilAttachment: depthAttachment(depth, 'clear'),
  });
  geometry.executeBundles([
    context.bundles.get(loaded, {
      name: 'geometry',
      stage: geometryStage(samples),
      choose: (draws) => draws.filter(isDeferred),
    }),
  ]);
  geometry.end();

  const models = MODELS.filter((name) => frame.draws.some(({ style }) => style.features.model === name));
  const { perspective } = frame.viewpoint.lens;
  const key = `lighting${models}${samples}${perspective}${frame.lookKey}`;
  const lighting = encoder.beginRenderPass({ colorAttachments: [cleared(light)] });
  lighting.setPipeline(pipelines.get(key, () => lightingRecipe(frame.look, models, samples, perspective)));
  lighting.setBindGroup(0, loaded.frameGroup);
  lighting.setBindGroup(1, scratch.group('G-buffer', pipelines.layout(gBufferBindings(samples)), targets));
  lighting.draw(3, samples);
  lighting.end();
}
