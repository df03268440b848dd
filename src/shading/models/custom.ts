// A user's reflection model. It is recorded once, and the backends and the probe all play that recording back.
import { expectType } from '../../language/expression.ts';
import { type Float, normalize, type Vec3 } from '../../language/index.ts';
import { Layout } from '../../language/layout.ts';
import { record } from '../../language/record.ts';
import { CatchlightError } from '../../scene/errors.ts';
import { dotProduct } from '../../scene/vector.ts';
import { onSphere } from '../lobes/directions.ts';
import { incomingFrom } from '../lobes/lobe.ts';
import type { Incidence, Reflection, ReflectionModel } from './incidence.ts';

// biome-ignore format: one line for the directions, and one for the material
const INCIDENCE = /* @__PURE__ */ new Layout({
  normal: 3, toLight: 3, toEye: 3, cosLight: 1, cosEye: 1, cosBetween: 1,
  diffuse: 3, specular: 3, shininess: 1, roughness: 1,
});

/** A model is compared with its recording on this many incidences. */
const TRIALS = 96;
/** The two take the same steps, but for products with 0 and 1. */
const ROUNDING = 1e-6;

const recordings = new WeakMap<ReflectionModel, ReflectionModel>();

/** Names a mistake in the model, which would otherwise be a wrong surface or a shader that does not compile. */
export function recordingOf(model: ReflectionModel): ReflectionModel {
  try {
    const recording = recordings.get(model) ?? checked(model, recordModel(model));
    recordings.set(model, recording);
    return recording;
  } catch (cause) {
    throw new CatchlightError('invalid-argument', `a material's model failed: ${(cause as Error).message}`, { cause });
  }
}

function recordModel(model: ReflectionModel): ReflectionModel {
  let diffuseParts = 0;
  const playBack = record(INCIDENCE.floats, (floats) => {
    const [diffuse, specular] = termsOf(model(INCIDENCE.read((offset) => floats[offset])));
    for (const part of [...diffuse, ...specular]) expectType(part, 'float');
    diffuseParts = diffuse.length;
    return [...diffuse, ...specular];
  });
  const term = (parts: readonly Float[]): Float | Vec3 => (parts.length === 1 ? parts[0] : (parts as Vec3));
  return (incidence) => {
    const parts = playBack(Object.keys(INCIDENCE.sizes).flatMap((name) => incidence[name as keyof Incidence]));
    return { diffuse: term(parts.slice(0, diffuseParts)), specular: term(parts.slice(diffuseParts)) };
  };
}

function termsOf(reflection: Reflection | undefined): Float[][] {
  const terms = [reflection?.diffuse, reflection?.specular].map((term) => [term ?? []].flat());
  if (terms.every(({ length }) => length === 1 || length === 3)) return terms;
  throw new TypeError('it must return { diffuse, specular }, each one value or three');
}

/**
 * JavaScript takes any object for true, so `less(a, b) ? x : y` records x alone, and no hook can see it happen. On
 * plain numbers it does take both branches. A model that differs from its recording is therefore certainly mistaken.
 */
function checked(model: ReflectionModel, recording: ReflectionModel): ReflectionModel {
  for (let trial = 1; trial <= TRIALS; trial++) {
    const incidence = trialIncidence(trial);
    const [direct, played] = [model, recording].map((run) => termsOf(run(incidence)).flat() as number[]);
    const differs = (part: number, i: number): boolean => Math.abs(part - played[i]) > ROUNDING * (1 + Math.abs(part));
    if (direct.length === played.length && !direct.some(differs)) continue;
    throw new TypeError(
      'it chooses by if, ?:, && or ||, or by chance, which a shader cannot follow: write where(less(a, b), x, y)',
    );
  }
  return recording;
}

/** Spread evenly by Weyl sequences. Every third has its light close to the mirror direction, where highlights are. */
function trialIncidence(trial: number): Incidence {
  const share = (prime: number): number => (trial * Math.sqrt(prime)) % 1;
  const direction = (cosine: number, turn: number): [number, number, number] => onSphere(cosine, turn) as never;
  const [normal, toEye] = [direction(1, 0), direction(share(2), share(3))];
  const mirrored = normalize([-toEye[0], -toEye[1], toEye[2] + share(5) ** 4]);
  const outgoing = { normal, toEye, cosEye: dotProduct(normal, toEye) };
  return {
    ...outgoing,
    ...incomingFrom(outgoing, trial % 3 ? direction(share(5) * 2 - 1, share(7)) : mirrored),
    diffuse: [share(11), share(13), share(17)],
    specular: [share(19), share(23), share(29)],
    shininess: 1024 ** share(31),
    roughness: share(37),
  };
}
