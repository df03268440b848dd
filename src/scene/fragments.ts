// A rough count of the work that grows with a picture's pixels: overdraw, and lights.
import { boundsOfPoints, radiusOf } from './bounds.ts';
import type { Camera } from './camera.ts';
import type { Vector2, Vector3 } from './checks.ts';
import { Light } from './light.ts';
import { DEFAULT_MATERIAL } from './material.ts';
import { RADIANS_PER_DEGREE, transformPoint } from './matrix.ts';
import { hasMesh, type MeshNode, visibleNodes } from './measure.ts';
import { areaVector, runningCounts, type SampledPrimitive, samplePrimitives } from './samples.ts';
import type { Scene } from './scene.ts';
import { lengthOf, minus } from './vector.ts';

/** What these cost, where testing a pixel's depth or lighting it by one light costs 1. */
const COST = { blendedPixel: 32, visiblePrimitive: 100, shadowPrimitive: 24 } as const;
const SAMPLES_PER_PIXEL = 4;
const CUBE_FACES = 6;
/** The costliest samples are outliers: one floor among a million small triangles must not count as thousands. */
const TRIMMED_SHARE = 1 / 32;

/** The pixels that a unit of length covers at a point. */
type Magnification = (point: Vector3) => number;

/** The pixels that would be shaded, counting each layer and each light. It is right to within a few times. */
export function estimateFragments(scene: Scene, camera: Camera | undefined, [width, height]: Vector2): number {
  const visible = visibleNodes(scene);
  const nodes = visible.filter(hasMesh);
  const counts = runningCounts(nodes);
  const samples = samplePrimitives(nodes, counts);
  if (samples.length === 0) return 0;
  const radius = radiusOf(boundsOfPoints(coordinatesOf(samples))) || 1;
  const lights = visible.filter((node) => node instanceof Light);
  const lightsAtPixel = lights.reduce((sum, { range = Infinity }) => sum + Math.min((range / radius) ** 2, 1), 0);
  const shadowMaps = lights.reduce((sum, light) => sum + (light.castShadow ? mapsOf(light) : 0), 0);

  const pixels = width * height;
  const magnify = camera ? magnificationOf(camera, height) : () => height / (2 * radius);
  const costs = samples.map((sample) =>
    costOf(sample.node, Math.min(coverage(sample, magnify), pixels), lightsAtPixel),
  );
  const typical = costs.sort((a, b) => a - b).slice(0, Math.ceil(costs.length * (1 - TRIMMED_SHARE)));
  const each = typical.reduce((sum, cost) => sum + cost, 0) / typical.length + shadowMaps * COST.shadowPrimitive;
  return pixels * lightsAtPixel + each * counts[counts.length - 1];
}

function coordinatesOf(samples: readonly SampledPrimitive[]): number[] {
  const coordinates: number[] = [];
  for (const { corners } of samples) for (const corner of corners) coordinates.push(corner[0], corner[1], corner[2]);
  return coordinates;
}

function mapsOf({ type }: Light): number {
  return type === 'point' || type === 'rectangle' ? CUBE_FACES : 1;
}

function magnificationOf(camera: Camera, height: number): Magnification {
  if (camera.projection === 'orthographic') return () => height / camera.height;
  const eye = transformPoint(camera.worldMatrix, [0, 0, 0]);
  const slope = Math.tan((camera.fov * RADIANS_PER_DEGREE) / 2);
  return (point) => height / (2 * slope * lengthOf(minus(point, eye)));
}

/** In pixels. Seen from any side, a triangle shows half its area on average. */
function coverage({ node, corners }: SampledPrimitive, magnify: Magnification): number {
  const { pointSize, lineWidth } = node.material ?? DEFAULT_MATERIAL;
  if (corners.length === 1) return pointSize ** 2;
  const scale = Math.max(...corners.map(magnify));
  if (corners.length === 2) return lengthOf(minus(corners[1], corners[0])) * scale * lineWidth || 0;
  return (lengthOf(areaVector(corners)) / 2) * scale ** 2 || 0;
}

/** An opaque pixel is lit once however many layers it has, but each see-through layer is lit and blended. */
function costOf({ material = DEFAULT_MATERIAL }: MeshNode, pixels: number, lights: number): number {
  const isSeeThrough = material.opacity < 1 || material.opacityMap || ['blend', 'mask'].includes(material.alphaMode);
  const atVertices = material.shading === 'vertex' ? lights : 0;
  // A primitive that is smaller than a sample is mostly culled before it is set up.
  const setUp = Math.min(pixels * SAMPLES_PER_PIXEL, 1) * COST.visiblePrimitive;
  return setUp + pixels * (isSeeThrough ? COST.blendedPixel + lights : 1) + atVertices;
}
