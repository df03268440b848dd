// What the integrator is specialised by, and what a backend hands to it.
import type { Vec2, Vec4 } from '../../language/index.ts';
import type { FrameFields, MapFeatures, PassFeatures } from '../shader.ts';
import type { RAY_IMAGE, Source, TRACE } from './records.ts';
import type { WordFields, WordMemory } from './words.ts';

export interface TraceFeatures {
  readonly pass: PassFeatures;
  readonly perspective: boolean;
  readonly hasLens: boolean;
  readonly hasSky: boolean;
  /** Whether the sky is the background. */
  readonly showsSky: boolean;
  /** Whether any glass is solid, so that a path may be inside it. */
  readonly hasMedia: boolean;
  /** Whether no lamp has a size, or none is a rectangle. */
  readonly lampShapes: 'points' | 'round' | 'any';
  /** The lights that shadow rays are sent to. */
  readonly sources: readonly Source[];
}

export interface PathContext extends TraceFeatures {
  readonly frame: FrameFields;
  readonly trace: WordFields<typeof TRACE>;
  readonly memory: WordMemory;
  /** A bilinear sample in linear light. */
  sampleMap(image: WordFields<typeof RAY_IMAGE>, map: MapFeatures, at: Vec2): Vec4;
}
