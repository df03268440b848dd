// What the statements of a material library mean, as exporters use them.
import { Material, type Picture, Texture, type Vector2, type Vector3 } from '../../scene/index.ts';
import { decodeText, readable } from '../byte-text.ts';
import type { LoadContext, SourceFile } from '../context.ts';
import { corrupt, quote } from '../faults.ts';
import { decodeColors } from '../geometry/colors.ts';
import { unescapeName } from '../name-bytes.ts';
import { stemOf } from '../names.ts';
import { orWarn, PictureCache } from '../pictures/cache.ts';
import { type MtlStatements, parseColor, parseMap, parseMtl, parseNumbers, toNumber } from './mtl.ts';
import { PHYSICAL_KEYWORDS, readPhysical, share } from './physical.ts';
import { BROADEST_HIGHLIGHT, DerivedMaps, MIRROR_SHININESS, type TextureChannel } from './roughness.ts';

const WHITE: Vector3 = [1, 1, 1];
const BLACK: Vector3 = [0, 0, 0];
/** What Blender and others call having no material. */
const NO_MATERIAL = /^(\(null\)|none|default)$/i;
const LEAST_BRIGHT_BYTE = 16;
const NORMAL_MAP_SAMPLES = 1000;
const LARGEST_LIBRARY = 2 ** 28;

export interface MaterialRequest {
  readonly file: SourceFile;
  /** Their paths. */
  readonly libraries: ReadonlySet<string>;
  readonly used: ReadonlySet<string>;
  readonly hasVertexColors: boolean;
}

interface Definition {
  readonly library: SourceFile;
  readonly statements: MtlStatements;
  /** Blender writes its roughness picture as `map_Ns`. */
  readonly isFromBlender: boolean;
}

/** The materials in use, by name, and under `undefined` that of faces which name none. A missing one is a warning. */
export async function readMaterials(
  request: MaterialRequest,
  context: LoadContext,
): Promise<Map<string | undefined, Material>> {
  const { definitions, isComplete } = await readLibraries(request, context);
  const inAnyCase = new Map([...definitions].map(([name, definition]) => [name.toLowerCase(), definition]));
  const pictures = new PictureCache(context);
  const derived = new DerivedMaps(context.budget);
  const read = (name: string, definition: Definition): Promise<Material> =>
    new MaterialReader(definition, pictures, derived, context).read(name, request);
  // Scanners leave `usemtl` out where there is nothing to choose from.
  if (request.used.size === 0 && definitions.size === 1)
    return new Map([[undefined, await read(...[...definitions][0])]]);
  const materials = [...request.used].map(async (name): Promise<[string, Material][]> => {
    const definition = definitions.get(name) ?? inAnyCase.get(name.toLowerCase());
    if (definition) return [[name, await read(name, definition)]];
    if (isComplete && !NO_MATERIAL.test(name)) {
      context.warn(`${request.file.name}: the material ${quote(name)} is not in its material library`);
    }
    return [];
  });
  const byName = new Map((await Promise.all(materials)).flat());
  // Some exporters write `d` as a transparency. Nobody means a whole model to be invisible.
  const isInvisible = [...request.used].every((name) => byName.get(name)?.opacity === 0);
  if (isInvisible) for (const material of byName.values()) material.opacity = 1;
  return byName;
}

async function readLibraries(
  { file, libraries }: MaterialRequest,
  context: LoadContext,
): Promise<{ definitions: Map<string, Definition>; isComplete: boolean }> {
  const read = async (path: string): Promise<[string, Definition][]> => readLibrary(await file.sibling(path));
  const found: ([string, Definition][] | undefined)[] = [];
  for (const path of libraries) found.push(await orWarn(read(path), context));
  // People rename a model and its library together, and leave the old name inside, or none.
  if (!found.some(Boolean)) found.push(await read(`${stemOf(file)}.mtl`).catch(() => []));
  // The first library that defines a name holds.
  return {
    definitions: new Map(found.toReversed().flatMap((entries) => entries ?? [])),
    isComplete: libraries.size > 0 && found.every(Boolean),
  };
}

async function readLibrary(library: SourceFile): Promise<[string, Definition][]> {
  if (library.size > LARGEST_LIBRARY)
    throw corrupt(library.name, undefined, 'this is too large to be a material library');
  const text = decodeText(await library.bytes());
  if (text.slice(0, -1).includes('\0'))
    throw corrupt(library.name, undefined, 'this is binary data or UTF-16, not UTF-8');
  const materials = parseMtl(text, (path) => {
    for (const spelling of spellingsOf(path)) library.mentions?.(spelling);
  });
  const isFromBlender = /^# Blender\b/.test(text);
  return materials.map(([name, statements]) => [name, { library, statements, isFromBlender }]);
}

/** Some exporters write a path as a URL, with `%20` for a blank. */
function spellingsOf(path: string): string[] {
  return [...new Set([path, unescapeName(path)])];
}

function isBlack(color: Vector3 | undefined): boolean {
  return !color?.some(Boolean);
}

function product(a: Vector3, b: Vector3): Vector3 {
  return [a[0] * b[0], a[1] * b[1], a[2] * b[2]];
}

/** A factor that would black out its map was left at its default by the exporter. */
function underMap(color: Vector3 | undefined, map: Texture | undefined): Vector3 | undefined {
  return map && isBlack(color) ? WHITE : color;
}

/** Heights are grey, or at least not a field of unit vectors that point outwards. */
function looksLikeNormals({ data, width, height }: Picture): boolean {
  const step = Math.ceil((width * height) / NORMAL_MAP_SAMPLES) | 1;
  let votes = 0;
  for (let at = 0; at < data.length; at += step * 4) {
    const [x, y, z] = [data[at], data[at + 1], data[at + 2]].map((byte) => byte / 127.5 - 1);
    const isGrey = Math.abs(z - x) < 0.1 && Math.abs(z - y) < 0.1;
    votes += !isGrey && z > 0 && Math.abs(Math.hypot(x, y, z) - 1) < 0.3 ? 1 : -1;
  }
  return votes > 0;
}

class MaterialReader {
  readonly #definition: Definition;
  readonly #pictures: PictureCache;
  readonly #derived: DerivedMaps;
  readonly #context: LoadContext;

  constructor(definition: Definition, pictures: PictureCache, derived: DerivedMaps, context: LoadContext) {
    this.#definition = definition;
    this.#pictures = pictures;
    this.#derived = derived;
    this.#context = context;
  }

  async read(name: string, { hasVertexColors }: MaterialRequest): Promise<Material> {
    const material = new Material({ name: readable(name) });
    await this.#setMaps(material);
    const diffuse = this.#color('kd');
    const hasMap = this.#definition.statements.has('map_kd');
    // Without its texture, a black factor is better replaced by the default grey.
    const stated = hasMap && isBlack(diffuse) ? undefined : diffuse;
    material.diffuse = stated ?? (material.map || hasVertexColors ? WHITE : material.diffuse);
    const ambient = this.#color('ka');
    if (ambient && !isBlack(ambient)) material.ambient = product(ambient, material.diffuse as Vector3);
    material.emissive = underMap(this.#value('ke', parseColor), material.emissiveMap) ?? BLACK;
    material.opacity = this.#opacity(material);
    this.#setHighlight(material);
    const illumination = this.#number('illum');
    material.model = illumination === 0 ? 'unlit' : illumination === 1 ? 'lambert' : 'blinn-phong';
    // Scanners save colours beside a texture, and mean the texture.
    if (material.map && hasVertexColors) material.vertexColors = false;
    if (PHYSICAL_KEYWORDS.some((keyword) => this.#definition.statements.has(keyword)))
      await this.#setPhysical(material);
    else if (this.#definition.isFromBlender) this.#setRoughnessAsShininess(material);
    return material;
  }

  #setHighlight(material: Material): void {
    const specular = underMap(this.#color('ks'), material.specularMap) ?? BLACK;
    const shininess = Math.max(this.#number('ns') ?? material.shininess, 0);
    const fade = Math.min(shininess / BROADEST_HIGHLIGHT, 1);
    material.specular = product(specular, [fade, fade, fade]);
    material.shininess = Math.max(shininess, 1);
  }

  async #setPhysical(material: Material): Promise<void> {
    const statements = {
      isFromBlender: this.#definition.isFromBlender,
      shininess: Math.max(this.#number('ns') ?? material.shininess, 0),
      number: (keyword: string) => this.#number(keyword),
      channel: (keyword: string) => this.#channel(keyword),
    };
    material.set(await readPhysical(statements, this.#derived));
  }

  #setRoughnessAsShininess(material: Material): void {
    if (!material.shininessMap) return;
    const roughness = { texture: material.shininessMap, index: 0 };
    material.shininess = MIRROR_SHININESS;
    material.shininessMap = this.#derived.shininess(roughness);
    material.specular = underMap(this.#color('ks'), material.specularMap) ?? BLACK;
    material.specularMap ??= this.#derived.highlightFade(roughness);
  }

  async #channel(keyword: string): Promise<TextureChannel | undefined> {
    const texture = await this.#texture(keyword);
    const [letter = 'r'] = parseMap(this.#textOf([keyword])).options.get('imfchan') ?? [];
    return texture && { texture, index: Math.max('rgbm'.indexOf(letter.toLowerCase()), 0) };
  }

  /** Some exporters write `Tr` as an opacity, so `Tr 1` would hide a model that is meant to be solid. */
  #opacity({ opacityMap }: Material): number {
    const transparency = this.#number('tr') ?? 0;
    const opacity = this.#number('d') ?? (transparency < 1 ? 1 - transparency : 1);
    return opacityMap && opacity <= 0 ? 1 : share(opacity);
  }

  async #setMaps(material: Material): Promise<void> {
    const [map, specularMap, shininessMap, emissiveMap, opacityMap, normals, bump] = await Promise.all([
      this.#texture('map_kd', 'map_ka'),
      this.#texture('map_ks'),
      this.#texture('map_ns'),
      this.#texture('map_ke'),
      this.#texture('map_d'),
      this.#texture('norm', 'map_norm', 'map_kn'),
      this.#texture('map_bump', 'bump'),
    ]);
    material.set({ map, specularMap, shininessMap, emissiveMap });
    // Where both are one picture, its alpha is meant, and the colour map applies that already.
    if (opacityMap?.picture !== map?.picture) material.opacityMap = opacityMap;
    const [strength = 1] = this.#option(['map_bump', 'bump'], 'bm');
    if (normals) material.set({ normalMap: normals, normalScale: this.#option(['norm'], 'bm')[0] });
    if (bump && !looksLikeNormals(bump.picture)) material.set({ bumpMap: bump, bumpScale: strength });
    else if (bump && !normals) material.set({ normalMap: bump, normalScale: strength });
  }

  #open(path: string): Promise<SourceFile> {
    const { library } = this.#definition;
    const [, decoded] = spellingsOf(path);
    const opening = library.sibling(path);
    return decoded ? opening.catch(() => library.sibling(decoded)).catch(() => opening) : opening;
  }

  #textOf(keywords: string[]): string {
    return keywords.map((keyword) => this.#definition.statements.get(keyword)?.text).find(Boolean) ?? '';
  }

  #option(keywords: string[], name: string): number[] {
    return parseMap(this.#textOf(keywords)).options.get(name)?.map(toNumber).filter(Number.isFinite) ?? [];
  }

  async #texture(...keywords: string[]): Promise<Texture | undefined> {
    const { path, options } = parseMap(this.#textOf(keywords));
    // Blender writes a lone dot for a picture that was never saved.
    if (path === '' || path === '.') return undefined;
    const picture = await this.#pictures.get(this.#open(path));
    if (!picture) return undefined;
    const pair = (option: string, fallback: number): Vector2 => {
      const [u = fallback, v = fallback] = this.#option(keywords, option);
      return [u, v];
    };
    const wrap = options.get('clamp')?.[0]?.toLowerCase() === 'on' ? 'clamp' : 'repeat';
    return new Texture(picture, {
      name: readable(path),
      wrapU: wrap,
      wrapV: wrap,
      offset: pair('o', 0),
      scale: pair('s', 1),
    });
  }

  /** A surface cannot give back many times the light that falls on it, so such a colour was written in bytes. */
  #color(keyword: string): Vector3 | undefined {
    const color = this.#value(keyword, parseColor);
    if (!color?.every(Number.isInteger) || Math.max(...color) < LEAST_BRIGHT_BYTE) return color;
    const [red, green, blue] = decodeColors(Float32Array.from([...color, 0]), 255);
    return [red, green, blue];
  }

  #number(keyword: string): number | undefined {
    return this.#value(keyword, parseNumbers)?.[0];
  }

  #value<T>(keyword: string, parse: (text: string) => T | undefined): T | undefined {
    const { library, statements } = this.#definition;
    const statement = statements.get(keyword);
    const value = statement && parse(statement.text);
    if (statement && !value) {
      const cause = `the value ${quote(statement.text)} cannot be read and is ignored`;
      this.#context.warn(corrupt(library.name, `line ${statement.line}`, cause).message);
    }
    return value;
  }
}
