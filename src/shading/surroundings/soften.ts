// Each direction leaves a hard shadow of its own. Blurring them by their penumbrae, along the surface, makes one soft one.
import {
  abs,
  add,
  div,
  dot,
  each,
  type Float,
  floor,
  greater,
  max,
  min,
  mix,
  mul,
  negate,
  square,
  sub,
  type Vec2,
  type Vec4,
  where,
  xyz,
} from '../../language/index.ts';
import type { ImageKernel, KernelInputs } from '../filters/kernel.ts';
import { toViewSpace } from '../vertex.ts';
import { atGuidePoint, COARSE, type GuidePoint, type GuideView } from './guide.ts';
import { opennessNearby } from './near.ts';
import { alignmentWith, meanOpenness, packOpenness } from './texels.ts';

/** A hexagon of samples: its radius, as a share of the penumbra, and its turn. */
interface Hexagon {
  readonly size: number;
  readonly turn: number;
}

/** Together these two sample 49 points of a hexagonal lattice. */
const WIDE: Hexagon = { size: 0.8, turn: 0 };
const NARROW: Hexagon = { size: WIDE.size / Math.sqrt(7), turn: Math.atan(Math.sqrt(3) / 5) };
/** The widest penumbra, in coarse texels. */
const WIDEST = 24;
/** The sine of the angle off a point's plane at which a sample counts half. */
const OFF_PLANE = 0.15;
/** No weight is quite 0, so that some texel always stands for a point. */
const FAINT = 1e-4;

interface Sample {
  readonly texel: Vec4;
  readonly weight: Float;
}

/** Reads the coarse image, and weighs its texels by how well they suit a point that is about `apart` from them. */
function samplerFor(
  { images: [guide, coarse] }: KernelInputs,
  { position, normal }: GuidePoint,
  apart: Float,
): (at: Vec2) => Sample {
  const tolerance = div(1 / OFF_PLANE, apart);
  const alignment = alignmentWith(normal);
  const last = sub(coarse.size, 1);
  return (wanted) => {
    const at = min(max(wanted, 0), last);
    const texel = coarse.load(at);
    const offPlane = mul(dot(sub(xyz(guide.load(mul(at, COARSE))), position), normal), tolerance);
    const weight = div(add(alignment(texel[1]), FAINT), add(square(square(offPlane)), 1));
    return { texel, weight: where(greater(texel[1], 0), weight, 0) };
  };
}

function meanOf(samples: readonly Sample[]): ReturnType<typeof meanOpenness> {
  return meanOpenness(
    samples.map(({ texel }) => [texel[2], texel[3]]),
    samples.map(({ weight }) => weight),
  );
}

/** In coarse texels. A circle on a slanted surface is foreshortened along the way that its normal leans. */
function cornersOf(view: GuideView, { normal, toEye }: GuidePoint, radius: Float, turn: number): Vec2[] {
  const cosEye = dot(normal, toEye);
  const [right, up] = toViewSpace(view, sub(normal, mul(toEye, cosEye)));
  const lean: Vec2 = [right, negate(up)];
  const shortening = div(lean, add(abs(cosEye), 1));
  return [0, 1, 2].flatMap((corner) => {
    const angle = turn + (corner * Math.PI) / 3;
    const way: Vec2 = [Math.cos(angle), Math.sin(angle)];
    const offset = each(add(mul(sub(way, mul(shortening, dot(lean, way))), radius), 0.5), floor);
    return [offset, mul(offset, -1)];
  });
}

/** Reads the guide and a coarse image, and gives another. */
function softenKernel({ size, turn }: Hexagon): ImageKernel {
  return {
    key: `soften ${size}`,
    run: (inputs) =>
      atGuidePoint(inputs, COARSE, (point, view) => {
        const own = inputs.images[1].load(inputs.pixel);
        const texelWidth = mul(point.texelWidth, COARSE);
        const radius = mul(min(div(own[0], texelWidth), WIDEST), size);
        const sample = samplerFor(inputs, point, mul(max(radius, 1), texelWidth));
        const around = cornersOf(view, point, radius, turn).map((offset) => sample(add(inputs.pixel, offset)));
        return [own[0], own[1], ...packOpenness(meanOf([{ texel: own, weight: 1 }, ...around]))];
      }),
  };
}

export const SOFTEN: readonly ImageKernel[] = [WIDE, NARROW].map(softenKernel);

/** Enlarges the coarse image, adds what is too fine for the maps, and gives the depth, the normal and the openness. */
export const FINISH_OCCLUSION: ImageKernel = {
  key: 'finish occlusion',
  run: (inputs) =>
    atGuidePoint(inputs, 1, (point, view) => {
      const sample = samplerFor(inputs, point, mul(point.texelWidth, COARSE * 2));
      const place = mul(inputs.pixel, 1 / COARSE);
      const corner = each(place, floor);
      // A little of each neighbour is taken, since the nearest may be on another surface.
      const [across, down] = mix(sub(place, corner), 0.5, 0.1);
      const samples = [sub(1, down), down].flatMap((ofRow, row) =>
        [sub(1, across), across].map((ofColumn, column) => {
          const { texel, weight } = sample(add(corner, [column, row]));
          return { texel, weight: mul(weight, ofRow, ofColumn) };
        }),
      );
      const far = meanOf(samples);
      const near = opennessNearby(inputs, view, point);
      // On the floor the maps have seen what is near too.
      const both = (share: Float): Float => mix(min(share, near), mul(share, near), point.offFloor);
      const openness = { matt: both(far.matt), glossy: both(far.glossy), all: both(far.all), below: both(far.below) };
      return [point.depth, point.packedNormal, ...packOpenness(openness)];
    }),
};
