import sharp from 'sharp';

/** Pictures are compared this small, which forgives another pattern of samples along an edge. */
const WIDTH = 160;
/** Of 255. The peers' falloff curves and highlights differ from ours by less than this. */
const VISIBLE_DIFFERENCE = 24;
const MOST_APART = 0.02;
/** A picture with less than this share of its pixels unlike its corner shows nothing. */
const LEAST_COVERED = 0.02;

const shrink = (picture) => sharp(picture).removeAlpha().toColorspace('srgb').resize(WIDTH).raw().toBuffer();

function share(pixels, holds) {
  let count = 0;
  for (let at = 0; at < pixels.length; at += 3) if (holds(at)) count++;
  return count / (pixels.length / 3);
}

const differ = (a, atA, b, atB) => [0, 1, 2].some((i) => Math.abs(a[atA + i] - b[atB + i]) > VISIBLE_DIFFERENCE);

const coverage = (pixels) => share(pixels, (at) => differ(pixels, at, pixels, 0));

const percent = (part) => `${Math.round(100 * part)}%`;

/** Why a picture file shows nothing, if it does not. */
export async function blankness(picture) {
  return coverage(await shrink(picture)) < LEAST_COVERED ? 'its picture is blank' : undefined;
}

/** Why two picture files do not show the same thing, if they do not. */
export async function mismatch(ours, theirs) {
  const [a, b] = await Promise.all([ours, theirs].map(shrink));
  if (a.length !== b.length) return 'its picture has another shape';
  const apart = share(a, (at) => differ(a, at, b, at));
  return apart > MOST_APART ? `${percent(apart)} of its picture differs` : undefined;
}

/** For a peer that chooses its own lights: why the two do not show the same outline, if they do not. */
export async function outlineMismatch(ours, theirs) {
  const [a, b] = await Promise.all([ours, theirs].map(shrink));
  const apart = share(a, (at) => differ(a, at, a, 0) !== differ(b, at, b, 0));
  return apart > 4 * MOST_APART ? `${percent(apart)} of its outline differs` : undefined;
}
