// Gives each node that names a model file a hierarchy of its own, over meshes that are loaded once.
import {
  type Animation,
  Camera,
  CatchlightError,
  Keyframes,
  Light,
  MAP_SLOTS,
  Material,
  Node,
  Texture,
} from '../../scene/index.ts';
import { checkLimit } from '../../scene/limits.ts';
import type { Tracked } from '../../scene/tracked.ts';
import { type MaterialChoices, MaterialVariants, modelVariants } from '../../scene/variants.ts';
import type { LoadContext, SourceFile } from '../context.ts';
import { readModel } from '../read-model.ts';
import { spendOnCopy } from './cost.ts';
import { type LoadedModel, load, located, once, type Reading } from './reading.ts';
import { SHAPES } from './schema-resources.ts';
import { suggestion } from './schema-values.ts';
import { stateOf } from './snapshot.ts';
import { type ModelSource, modelSources, rememberModel } from './sources.ts';

/** What a node asks of its model. */
interface ModelUse {
  /** Whether it is going to edit the materials. */
  readonly ownMaterials: boolean;
  /** As for the whole load, unless it is given. */
  readonly physicalLights: boolean | undefined;
}

export function loadModelOnce(
  reading: Reading,
  path: string,
  physicalLights = reading.source?.context.physicalLights,
): Promise<LoadedModel> {
  return load(reading, path, physicalLights ? reading.physicalModels : reading.models, async (file, context) => ({
    ...(await readAfresh(file, { ...context, physicalLights })),
    uses: 0,
  }));
}

/** Uses of a model share its materials too, unless one of them or an animation is going to change them. */
export async function useModel(reading: Reading, path: string, use: ModelUse, place: string): Promise<ModelSource> {
  try {
    const loaded = await loadModelOnce(reading, path, use.physicalLights);
    loaded.uses++;
    checkLimit('nodes', loaded.uses * loaded.snapshot.nodes.length, `the number of nodes in the copies of ${path}`);
    const { animations = [], deformers = [] } = loaded.model;
    const isShared = deformers.length === 0 && animations.every((animation) => animation instanceof Keyframes);
    const ownMaterials = use.ownMaterials || animations.some(animatesMaterials);
    if (loaded.uses > 1) spendOnCopy(reading.budget, loaded, { isShared, ownMaterials });
    if (isShared) return copyOf(loaded, ownMaterials);
    // A skinned or morphed mesh takes the pose of its own use, so it cannot be shared.
    return loaded.uses === 1 ? loaded : await readAfresh(loaded.file, quiet(loaded.context));
  } catch (error) {
    const missing = error instanceof CatchlightError && error.code === 'not-found';
    throw located(
      reading,
      place,
      missing ? new CatchlightError(error.code, error.message + hint(reading, path)) : error,
    );
  }
}

function animatesMaterials(animation: Animation): boolean {
  const tracks = animation instanceof Keyframes ? animation.tracks : [];
  return tracks.some(({ target }) => target instanceof Material || target instanceof Texture);
}

/** What a path that leads nowhere may have been meant as. */
function hint({ library }: Reading, path: string): string {
  if (Object.hasOwn(SHAPES, path)) return `. For the shape, write { "shape": "${path}" }.`;
  const words = suggestion(path, [...library.meshes.keys()]);
  return words && `.${words}`;
}

/** For reading a file again, whose warnings have been given. */
export function quiet(context: LoadContext): LoadContext {
  return { ...context, warn: () => {} };
}

async function readAfresh(file: SourceFile, context: LoadContext): Promise<ModelSource> {
  return modelSources.get((await readModel(file, context)).root) as ModelSource;
}

function copyOf({ file, context, model, snapshot }: ModelSource, ownMaterials: boolean): ModelSource {
  const copies = new Map<Tracked | undefined, Tracked>();
  const copyTexture = (texture: Texture): Texture =>
    once(copies, texture, () => new Texture(texture.picture, stateOf(texture)));
  const copyMaterial = (material: Material): Material => {
    const maps = MAP_SLOTS.filter((slot) => material[slot]).map((slot) => [
      slot,
      copyTexture(material[slot] as Texture),
    ]);
    return material.clone(Object.fromEntries(maps));
  };
  if (ownMaterials) for (const material of snapshot.materials) copies.set(material, copyMaterial(material));

  for (const node of snapshot.nodes) {
    const Kind = node instanceof Light ? Light : node instanceof Camera ? Camera : Node;
    const material = (copies.get(node.material) as Material | undefined) ?? node.material;
    const copy = new Kind({ ...stateOf(node), material });
    copies.set(node, copy);
    (copies.get(node.parent) as Node | undefined)?.add(copy);
  }
  const animations = (model.animations as Keyframes[] | undefined)?.map((animation) => {
    const tracks = animation.tracks.map((track) => ({ ...track, target: copies.get(track.target) ?? track.target }));
    return new Keyframes({ ...animation, tracks, duration: animation.duration || undefined });
  });
  const root = copies.get(model.root) as Node;
  const variants = modelVariants.get(model.root);
  if (variants) modelVariants.set(root, copyVariants(variants, copies));
  return modelSources.get(rememberModel({ ...model, root, animations }, file, context).root) as ModelSource;
}

/** `copies` has each node, and the materials too unless they are shared. */
function copyVariants(variants: MaterialVariants, copies: ReadonlyMap<Tracked | undefined, Tracked>): MaterialVariants {
  const made = new Map<MaterialChoices, MaterialChoices>();
  const copyChoices = (choices: MaterialChoices): MaterialChoices =>
    new Map([...choices].map(([name, material]) => [name, (copies.get(material) as Material | undefined) ?? material]));
  const choices = new Map<Node, MaterialChoices>();
  for (const [node, own] of variants.choices) {
    choices.set(
      copies.get(node) as Node,
      once(made, own, () => copyChoices(own)),
    );
  }
  return new MaterialVariants({ ...variants, choices });
}
