// The integrator's stages as functions from a record's words to its new ones, which each backend compiles.
import { codecOf } from '../cpu/texels.ts';
import type { PackedMaterial } from '../frame/materials.ts';
import { addInt, floatOf, type Int, mul, mulInt, shiftLeft, toFloat, toInt } from '../language/index.ts';
import type { ImageReader } from '../shading/filters/kernel.ts';
import { FRAME } from '../shading/layouts.ts';
import { startPath } from '../shading/paths/camera.ts';
import type { PathContext, TraceFeatures } from '../shading/paths/context.ts';
import { scatter } from '../shading/paths/integrator.ts';
import { PATH, SHADOW_RAY, SOURCES, TRACE } from '../shading/paths/records.ts';
import { glow, veil } from '../shading/paths/shadow-rays.ts';
import { escapePath } from '../shading/paths/surroundings.ts';
import type { WordMemory } from '../shading/paths/words.ts';
import { sampleTrilinear } from '../shading/sampler.ts';
import type { MaterialFeatures } from '../shading/shader.ts';

/** A PATH, and then its shadow rays. */
export const PATH_WORDS = PATH.words + SOURCES.length * SHADOW_RAY.words;

export interface Stage {
  /** Equal for stages that compute the same under the same features. */
  readonly key: string;
  /** PATH_WORDS for a path's stage, or the words of one SHADOW_RAY. */
  readonly words: number;
  /** A word that stays as it is comes back as `undefined`. */
  run(context: PathContext, words: readonly Int[]): readonly (Int | undefined)[];
}

export const START: Stage = {
  key: 'start',
  words: PATH_WORDS,
  run: (context, words) => PATH.wordsOf(startPath(context, PATH.fieldsOf(words))),
};

export const ESCAPE: Stage = {
  key: 'escape',
  words: PATH_WORDS,
  run: (context, words) => PATH.wordsOf(escapePath(context, PATH.fieldsOf(words))),
};

/** Rays read the first mip level alone, and light each point on its own. */
function tracedFeatures(features: MaterialFeatures): MaterialFeatures {
  const maps = Object.entries(features.maps).map(([slot, map]) => [
    slot,
    { ...map, mipmaps: false, anisotropic: false, holdsCoverage: false },
  ]);
  return { ...features, shading: 'pixel', maps: Object.fromEntries(maps) };
}

/** `sourceBits` has a bit for each of SOURCES whose shadow ray any material uses. */
export function materialStages(packed: PackedMaterial, sourceBits: number): Record<'scatter' | 'veil' | 'glow', Stage> {
  const features = tracedFeatures(packed.features);
  const ofShadowRay = (name: string, stage: typeof veil): Stage => ({
    key: `${name} ${packed.key}`,
    words: SHADOW_RAY.words,
    run: (context, words) => SHADOW_RAY.wordsOf(stage(context, features, SHADOW_RAY.fieldsOf(words))),
  });
  const run: Stage['run'] = (context, words) => {
    const { path, shadowRays } = scatter(context, features, PATH.fieldsOf(words));
    const rays = SOURCES.map((source, i) => shadowRays[source] ?? (sourceBits & (1 << i) ? { kind: 0 } : {}));
    return [...PATH.wordsOf(path), ...rays.flatMap((ray) => SHADOW_RAY.wordsOf(ray))];
  };
  return {
    scatter: { key: `scatter ${sourceBits} ${packed.key}`, words: PATH_WORDS, run },
    veil: ofShadowRay('veil', veil),
    glow: ofShadowRay('glow', glow),
  };
}

export const UNIFORM_WORDS = TRACE.words + FRAME.floats;

/** `uniform` gives a word of the TRACE record, or of the FRAME that follows it. */
export function contextFor(features: TraceFeatures, memory: WordMemory, uniform: (word: number) => Int): PathContext {
  return {
    ...features,
    memory,
    trace: TRACE.fieldsOf(Array.from({ length: TRACE.words }, (_, word) => uniform(word))),
    frame: FRAME.read((offset) => floatOf(uniform(TRACE.words + offset))),
    sampleMap({ texels, width, height }, { isSrgb, wrap }, at) {
      const { unpack, scale } = codecOf(isSrgb ? 'rgba8unorm-srgb' : 'rgba8unorm');
      const reader: ImageReader = {
        size: [toFloat(width), toFloat(height)],
        load: ([column, row]) =>
          unpack([memory.word(addInt(texels, shiftLeft(addInt(mulInt(toInt(row), width), toInt(column)), 2)))]),
      };
      return mul(sampleTrilinear({ lastLevel: 0, level: () => reader }, wrap, at, 0), scale);
    },
  };
}
