// What a scene file asks for beyond its own size: shapes, copies and a picture. The sizes are as measured in V8.
import type { LoadBudget } from '../../scene/budget.ts';
import { Keyframes, type Vector2 } from '../../scene/index.ts';
import { MAPPING_BYTES, modelVariants } from '../../scene/variants.ts';
import { printable } from '../faults.ts';
import { RGBA_BYTES } from '../pictures/admit.ts';
import type { NodeJson } from './schema.ts';
import type { MeshJson } from './schema-resources.ts';
import type { ModelSource } from './sources.ts';

type ShapeJson = Extract<MeshJson, { shape: string }>;

const TRIANGLE_BYTES = 40;
/** For each character of the JSON that every copy of a node reads again, such as its keyframes. */
const CHARACTER_BYTES = 16;
/** A model that cannot be shared is parsed again for each use. These stand for the time that takes. */
const READING = { bytes: 2 ** 18, bytesPerFileByte: 4 };
const ROUND_SEGMENTS = 64;

/** About how many triangles or lines a shape has. */
function primitivesOf(json: ShapeJson): number {
  const { segments, outline = [] } = json as { segments?: number; outline?: readonly Vector2[] };
  const around = segments ?? ROUND_SEGMENTS;
  const quads = (segments ?? 1) ** 2;
  const counts: Record<ShapeJson['shape'], number> = {
    arrow: 256,
    axes: 3,
    box: 12 * quads,
    capsule: around ** 2,
    cone: around ** 2 / 4,
    cylinder: 6 * around,
    grid: 2 * around,
    // A crease doubles a ring.
    lathe: 4 * around * outline.length,
    plane: 2 * quads,
    sphere: around ** 2,
    torus: around ** 2,
    'sine-wave': 2 * around ** 2,
  };
  return counts[json.shape];
}

export function spendOnShape(budget: LoadBudget, json: ShapeJson): void {
  budget.spend(primitivesOf(json) * TRIANGLE_BYTES, `the ${json.shape}`);
}

export function spendOnPicture(budget: LoadBudget, [width, height]: Vector2): void {
  budget.spend(width * height * RGBA_BYTES, `a picture of ${width}x${height} pixels`);
}

/** The bytes for what each copy of the entries holds, besides being a node. Meshes and materials are shared. */
export function bytesOfCopies(entries: readonly NodeJson[], outerCopies = 1): number {
  let total = 0;
  for (const { repeat, children = [], mesh, material, ...own } of entries as (NodeJson & { material?: unknown })[]) {
    const copies = outerCopies * (repeat?.count ?? 1);
    // An entry without copies is still visited.
    const visits = Math.max(copies, outerCopies);
    if (visits > 1) total += visits * JSON.stringify(own).length * CHARACTER_BYTES;
    if (copies > 0) total += bytesOfCopies(children, copies);
  }
  return total;
}

/** Pays for one more use of a model. One that is read again pays for its own nodes and meshes then. */
export function spendOnCopy(
  budget: LoadBudget,
  { file, model, snapshot }: ModelSource,
  { isShared, ownMaterials }: { isShared: boolean; ownMaterials: boolean },
): void {
  const what = `one more copy of ${printable(file.name)}`;
  if (isShared) {
    const { nodes, materials, textures, animations } = snapshot;
    const tracks = animations.reduce((sum, one) => sum + 1 + (one instanceof Keyframes ? one.tracks.length : 0), 0);
    const mappings = modelVariants.get(model.root)?.materials.length ?? 0;
    budget.spend(mappings * MAPPING_BYTES, what);
    // The model's root is the entry's own node, which has been paid for.
    budget.spendOnNodes(nodes.length - 1 + tracks + (ownMaterials ? materials.length + textures.length : 0), what);
  } else budget.spend(READING.bytes + file.size * READING.bytesPerFileByte, what);
}
