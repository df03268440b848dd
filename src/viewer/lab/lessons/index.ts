import type { Scene } from '../../../browser/index.ts';
import type { Lesson } from '../lab.ts';
import { capsule } from './capsule.tsx';
import { deferredHighlights } from './deferred-highlights.ts';
import { fourTerms } from './four-terms.tsx';
import { night, shelf } from './showcases.ts';
import { sineWave } from './sine-wave.ts';
import { windmill } from './windmill.ts';

export const LESSONS: readonly Lesson[] = [sineWave, capsule, fourTerms, deferredHighlights, windmill, night, shelf];

/** Matches by the scene's name, so that a saved copy of an example keeps its guide. */
export function lessonFor(scene: Scene): Lesson | undefined {
  return LESSONS.find(({ title }) => title === scene.name);
}
